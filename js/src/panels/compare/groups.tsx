import type { MapView, MarkedView, MeansView } from "../../generated/compare";
import { usePanel } from "../../kernel/panel";
import { BASE_CELLS, baseCell, describeBase, SMALL_BASES } from "../../ui/bases";
import { Chart } from "../../ui/chart";
import { Bar, Button, Select } from "../../ui/controls";
import { count, plural } from "../../ui/format";
import { Empty, Note } from "../../ui/frame";
import { Table } from "../../ui/table";
import { type Content, Hint, Interval, RoleSelect, Unshown } from "./common";

export function MarkedTerms({ content }: { content: Content<MarkedView> }) {
  const { send, setOptions } = usePanel<"compare">();
  const { options, shown, weighted, picked } = content;
  const pick = (term: string) => shown && send("pick_term", { term, group: shown.group.group });
  return (
    <>
      <Bar>
        {options.by !== null && (
          <Select
            label="Compare"
            value={options.selection}
            choices={[
              [false, "A group with the others"],
              [true, "The selection with the rest"],
            ]}
            onChange={(selection) => setOptions({ selection })}
          />
        )}
        {!options.selection && <RoleSelect content={content} of="by" />}
        {shown && shown.groups.length > 0 && (
          <Select
            label="Group"
            value={shown.group.group}
            choices={shown.groups}
            onChange={(group) => setOptions({ group })}
          />
        )}
      </Bar>
      <Unshown {...content} />
      {shown && (
        <>
          <div>
            <strong>{shown.group.group}</strong> ({describeBase(shown.group, weighted)}) uses{" "}
            <strong>{shown.marked ? plural(shown.marked, "term") : "no term"}</strong> clearly more
            than the rest ({describeBase(shown.rest, weighted)}).
            {!options.selection && <Hint>{content.group_notes.join(" ")}</Hint>}
          </div>
          {shown.stand_ins.slice(0, 2).map((note) => (
            <Note key={note}>{note}</Note>
          ))}
          <Chart<string>
            figure={shown.chart}
            label="Marked terms"
            onClick={(point) => pick(point.customdata)}
          />
          <Table
            data={shown.table}
            label="Marked terms"
            search="Find a term"
            onPick={(row) => pick(row.term)}
            isPicked={(row) => row.term === picked.term}
          />
        </>
      )}
    </>
  );
}

function Overall({ shown, weighted }: { shown: MeansView; weighted: boolean }) {
  const { send } = usePanel<"compare">();
  return (
    <div>
      {shown.title}: <Interval {...shown.overall} signed={shown.signed} />, from{" "}
      <Button look="link" onClick={() => send("pick_group")}>
        {describeBase(shown.overall, weighted)}
      </Button>
    </div>
  );
}

function GroupMeans({ content, shown }: { content: Content<unknown>; shown: MeansView }) {
  const { send } = usePanel<"compare">();
  const pick = (group: string) => send("pick_group", { group });
  const label = `${shown.title} by group`;
  if (content.options.by === null) return null;
  return (
    <>
      <Chart<string> figure={shown.chart} label={label} onClick={(at) => pick(at.customdata)} />
      <Table
        data={shown.table}
        label={label}
        cells={BASE_CELLS}
        onPick={(row) => pick(row.group)}
        isPicked={(row) => row.group === content.picked.group}
      />
      <Hint>
        The dotted line is the overall figure.{" "}
        {shown.partial && "The chart has the largest groups, and the table all. "}
        {content.group_notes.join(" ")} {SMALL_BASES}
      </Hint>
    </>
  );
}

export function SentimentByGroup({ content }: { content: Content<MeansView> }) {
  const { setOptions } = usePanel<"compare">();
  const { shown, weighted, numbers } = content;
  return (
    <>
      <Bar>
        {numbers.length > 1 && (
          <Select
            label="Mean of"
            value={content.options.measure}
            choices={numbers}
            onChange={(measure) => setOptions({ measure })}
          />
        )}
        <RoleSelect content={content} of="by" />
      </Bar>
      <Unshown {...content} />
      {shown && <Overall shown={shown} weighted={weighted} />}
      {shown && <GroupMeans content={content} shown={shown} />}
    </>
  );
}

export function NetPromoter({ content }: { content: Content<MeansView> }) {
  const { send, setOptions } = usePanel<"compare">();
  const { options, columns, shown, weighted, picked } = content;
  return (
    <>
      {options.rating !== null && (
        <Bar>
          <Select
            label="Rating"
            value={options.rating}
            choices={columns.rating}
            onChange={(rating) => setOptions({ rating })}
          />
          <RoleSelect content={content} of="by" />
          <Select
            label="Points of"
            value={options.kind}
            choices={content.kinds}
            onChange={(kind) => setOptions({ kind })}
          />
        </Bar>
      )}
      <Unshown {...content} />
      {shown && (
        <>
          <div>
            {shown.title}: <Interval {...shown.overall} />, from{" "}
            {describeBase(shown.overall, weighted, "rating")};{" "}
            <Button look="link" onClick={() => send("pick_group")}>
              {count(shown.overall.with_text ?? 0)} with text
            </Button>
            <Hint>{shown.notes?.join(" ")}</Hint>
          </div>
          <GroupMeans content={content} shown={shown} />
          <h3>Points that go with each {options.kind}: an association, not a cause</h3>
          {shown.points ? (
            <Table
              data={shown.points}
              label="Points"
              cells={BASE_CELLS}
              onPick={(row) => send("pick_group", { item: row.mention })}
              isPicked={(row) => row.mention === picked.tag}
            />
          ) : (
            <Empty>{shown.no_points}</Empty>
          )}
        </>
      )}
    </>
  );
}

export function HeatMap({ content }: { content: Content<MapView> }) {
  const { send, setOptions } = usePanel<"compare">();
  const { options, shown, picked } = content;
  const scores = options.kind === "feature" && options.scores;
  return (
    <>
      <Bar>
        <Select
          label="Rows"
          value={options.kind}
          choices={content.kinds}
          onChange={(kind) => setOptions({ kind })}
        />
        <RoleSelect content={content} of="by" />
        {options.kind === "feature" && (
          <Select
            label="Show"
            value={options.scores}
            choices={[
              [false, "Share of documents"],
              [true, "Sentiment"],
            ]}
            onChange={(scores) => setOptions({ scores })}
          />
        )}
      </Bar>
      <Unshown {...content} />
      {shown && (
        <>
          <Chart
            figure={shown.chart}
            label="Heat map by group"
            onClick={({ x, y }) =>
              send("pick_group", { group: shown.groups[Number(x)], item: shown.items[Number(y)] })
            }
          />
          <Hint>
            {!scores && "▲ Clearly commoner than in the other groups. ▼ Clearly rarer. "}
            {content.group_notes.join(" ")} {SMALL_BASES}{" "}
            {shown.partial && "The table has the smaller rows and columns too."}
          </Hint>
          <Table
            data={shown.table}
            label="Heat map"
            cells={scores ? BASE_CELLS : { base: (row) => baseCell(row.base ?? 0, row.small_base) }}
            onPick={({ group, item }) => send("pick_group", { group, item })}
            isPicked={(row) => row.item === picked.tag && row.group === picked.group}
          />
        </>
      )}
    </>
  );
}
