import type { DocumentsView, GroupRow, ScoreRow, SummaryView } from "../generated/sentiment";
import { type PanelProps, usePanel } from "../kernel/panel";
import { BASE_CELLS, hasSmallBase, SMALL_BASES } from "../ui/bases";
import { Chart } from "../ui/chart";
import { Bar, Select, Tabs } from "../ui/controls";
import { count, format, score } from "../ui/format";
import { Explained, Menu } from "../ui/popover";
import { Table } from "../ui/table";
import { BaseSelect } from "./lexicon/files";
import { Agreement } from "./sentiment/agreement";
import { CoverageNote } from "./sentiment/coverage";
import { TermTable } from "./sentiment/terms";
import "./sentiment/sentiment.css";

const SCORES = ["score", "positive_sum", "positive_mean", "negative_sum", "negative_mean"] as const;
type ScoreName = (typeof SCORES)[number];

type Props = PanelProps<"sentiment">;

export function Sentiment(props: Props) {
  const { panel, content } = props;
  const { summary, documents, agreement, feature } = content;
  return (
    <>
      <Bar>
        <Tabs
          label="Sentiment views"
          value={content.options.view}
          choices={[
            ["summary", "Summary"],
            ["documents", "By document"],
            ["agreement", "Agreement"],
          ]}
          onChange={(view) => panel.setOptions({ view })}
        />
        {feature && !agreement && <strong>About “{feature}” only</strong>}
        {!documents && content.weighted && (
          <span class="tl-muted">Shares and means are weighted</span>
        )}
        <span class="tl-spacer" />
        <Scoring {...props} />
      </Bar>
      <CoverageNote coverage={content.coverage} />
      {summary && <Summary {...summary} />}
      {documents && <Documents {...documents} />}
      {agreement && <Agreement {...agreement} />}
      {hasSmallBase(summary?.groups, summary?.terms, agreement?.result?.levels) && (
        <div class="tl-muted">{SMALL_BASES}</div>
      )}
    </>
  );
}

function Scoring({ panel, content }: Props) {
  return (
    <Menu label="Scoring" disabled={!panel.editable}>
      <div class="tl-form">
        <BaseSelect base={content.base} bases={content.bases} />
        <Select
          label="Rules"
          value={content.rules}
          choices={[
            ["context", "Context"],
            ["basic", "Basic"],
          ]}
          onChange={(rules) => panel.send("set_rules", { rules })}
        />
        <Select
          label="Document score"
          value={content.aggregate}
          choices={[
            ["mean", "Mean of its phrases"],
            ["minmax", "Best plus worst phrase"],
          ]}
          onChange={(aggregate) => panel.send("set_aggregate", { aggregate })}
        />
      </div>
    </Menu>
  );
}

function Summary(props: SummaryView) {
  const { send, to } = usePanel<"sentiment">();
  const mean = ({ mean, documents }: GroupRow) => {
    if (mean === null) return "–";
    const steps = props.weighted
      ? `The weighted mean of ${count(documents)} documents’ scores`
      : `Sum of scores ${score(mean * documents)} ÷ ${count(documents)} documents = ${score(mean)}`;
    return <Explained lines={[steps]}>{score(mean)}</Explained>;
  };
  return (
    <>
      <div class="tl-split tl-overview">
        <Chart
          figure={props.histogram}
          label="Documents by score"
          onClick={({ x }) => send("pick_scores", { low: Number(x), high: Number(x) })}
          onSelect={(region) =>
            region
              ? send("pick_scores", { low: Number(region.x[0]), high: Number(region.x[1]) })
              : to("toolbar")("remove_filter", { slot: "score" })
          }
        />
        <Table
          data={props.groups}
          label="Sentiment summary"
          onPick={({ group }) => send("pick_group", { group })}
          isPicked={({ group }) => group === props.group}
          cells={{ ...BASE_CELLS, mean }}
        />
      </div>
      <TermTable {...props} search="Find a sentiment term" />
    </>
  );
}

function Documents({ table, row: picked }: DocumentsView) {
  const { send } = usePanel<"sentiment">();
  const explained = (name: ScoreName) => (row: ScoreRow) => (
    <Explained lines={row.steps[name] ?? []}>{format(row[name], "score")}</Explained>
  );
  const opening = ({ row, text }: ScoreRow) => (
    <button type="button" class="tl-opening" aria-pressed={row === picked} title={text}>
      <span class="tl-muted">{count(row)}</span> {text}
    </button>
  );
  return (
    <div class="tl-stack tl-by-document">
      <Table
        data={table}
        label="Document scores"
        fill
        onPick={({ row }) => send("pick_row", { row })}
        isPicked={({ row }) => row === picked}
        cells={{ row: opening, ...Object.fromEntries(SCORES.map((n) => [n, explained(n)])) }}
        empty="No documents are selected."
      />
    </div>
  );
}
