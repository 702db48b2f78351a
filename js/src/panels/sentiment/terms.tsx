import { usePanel } from "../../kernel/panel";
import { count, score } from "../../ui/format";
import { Explained } from "../../ui/popover";
import { Table, type TableData } from "../../ui/table";

interface Term {
  term: string;
  score: number;
  count: number;
  mean: number;
  total: number;
}

export interface ScoredTerms {
  terms: TableData<Term>;
  term: string | null;
}

const explained = (row: Term, value: number) => (
  <Explained
    lines={[
      `“${row.term}” starts from ${score(row.score)}.`,
      `After negation, intensifiers and the other rules: ${score(row.total)} ÷ ${count(row.count)} uses = ${score(row.mean)}`,
    ]}
  >
    {score(value)}
  </Explained>
);

/** The terms behind the scores. A click lists the documents that one has a part in. */
export function TermTable({ terms, term, search }: ScoredTerms & { search?: string }) {
  const { to } = usePanel();
  return (
    <Table
      data={terms}
      label="Sentiment terms"
      search={search}
      onPick={(row) => to("sentiment")("pick_term", { term: row.term })}
      isPicked={(row) => row.term === term}
      cells={{ mean: (row) => explained(row, row.mean), total: (row) => explained(row, row.total) }}
      empty="No sentiment term was found in these documents."
    />
  );
}
