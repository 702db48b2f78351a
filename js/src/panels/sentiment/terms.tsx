import type { ScoredTerm, SummaryView } from "../../generated/sentiment";
import { usePanel } from "../../kernel/panel";
import { BASE_CELLS } from "../../ui/bases";
import { count, format, plural, score } from "../../ui/format";
import { Explained } from "../../ui/popover";
import { Table } from "../../ui/table";

type ScoredTerms = Pick<SummaryView, "terms" | "term" | "weighted">;

const explained = (name: "mean" | "total", weighted: boolean) => (row: ScoredTerm) => (
  <Explained
    lines={[
      `“${row.term}” starts from ${score(row.score)}.`,
      weighted
        ? `After negation, intensifiers and the other rules: the weighted ${name} of its ${plural(row.count, "use")}`
        : `After negation, intensifiers and the other rules: ${score(row.total)} ÷ ${count(row.count)} uses = ${format(row.mean, "score")}`,
    ]}
  >
    {format(row[name], "score")}
  </Explained>
);

/** The terms behind the scores. A click lists the documents that one has a part in. */
export function TermTable({ terms, term, weighted, search }: ScoredTerms & { search?: string }) {
  const { to } = usePanel();
  return (
    <Table
      data={terms}
      label="Sentiment terms"
      search={search}
      onPick={(row) => to("sentiment")("pick_term", { term: row.term })}
      isPicked={(row) => row.term === term}
      cells={{
        ...BASE_CELLS,
        mean: explained("mean", weighted),
        total: explained("total", weighted),
      }}
      empty="No sentiment term was found in these documents."
    />
  );
}
