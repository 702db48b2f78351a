import type { MapContent, TopicsOptions } from "../../generated/topics";
import { usePanel } from "../../kernel/panel";
import { Chart, type Region } from "../../ui/chart";
import { Bar, NumberInput, Select } from "../../ui/controls";
import { count } from "../../ui/format";
import { Note } from "../../ui/frame";
import { Menu } from "../../ui/popover";
import { Table } from "../../ui/table";
import { Terms } from "./cards";
import { ITEMS } from "./options";

export function ScoreMap(props: MapContent & { options: TopicsOptions }) {
  const { send, setOptions } = usePanel<"topics">();
  const { options, drawn, total, term } = props;
  const topics = props.names.map((name, topic) => [topic, `${topic + 1}: ${name}`] as const);
  const select = (region: Region | null) =>
    region
      ? send("lasso", { x: region.x.map(Number), y: region.y.map(Number) })
      : send("clear_pick");
  return (
    <>
      <div class="tl-bar tl-topic-axes">
        <Select
          label="Show"
          value={options.of}
          choices={ITEMS}
          onChange={(of) => setOptions({ of })}
        />
        <Select
          label="Across"
          value={props.axes[0] ?? 0}
          choices={topics}
          onChange={(across) => setOptions({ across })}
        />
        <Select
          label="Up"
          value={props.axes[1] ?? 0}
          choices={topics}
          onChange={(up) => setOptions({ up })}
        />
        <Select
          label="Colour"
          value={props.colour}
          choices={props.colours}
          onChange={(colour) => setOptions({ colour })}
        />
      </div>
      {props.problem && <Note>{props.problem}</Note>}
      <Chart<number>
        label="Topic map"
        figure={props.figure}
        onClick={({ customdata }) => send("pick_point", { item: customdata })}
        onSelect={select}
      />
      <Bar>
        <span class="tl-muted">
          Drag to lasso {options.of}
          {drawn < total &&
            `: ${count(drawn)} of ${count(total)} are drawn, and the lasso takes all inside it`}
          .
        </span>
        <span class="tl-spacer" />
        {options.of === "documents" && <ScoreRanges ranges={props.ranges} />}
      </Bar>
      {props.near.length > 0 && (
        <Terms label={`Used like ${term}`} terms={props.near} chosen={term} />
      )}
      <Table
        label={options.of === "terms" ? "Term scores" : "Quarters of the map"}
        search={options.of === "terms" ? "Find a term" : undefined}
        data={props.table}
        isPicked={(row) => ("term" in row ? row.term === term : row.picked)}
        onPick={(row) =>
          "term" in row
            ? send("pick_term", { term: row.term })
            : send("pick_corner", { number: row.number })
        }
      />
    </>
  );
}

const ENDS = [
  ["low", "from"],
  ["high", "to"],
] as const;

function ScoreRanges({ ranges }: Pick<MapContent, "ranges">) {
  const filters = usePanel<"topics">().to("filters");
  return (
    <Menu label="Filter by score">
      <div class="tl-form">
        {ranges.flatMap((range) =>
          ENDS.map(([end, word]) => (
            <NumberInput
              key={`${range.topic} ${end}`}
              label={`Topic ${range.topic + 1} ${word}`}
              step="any"
              value={range[end]}
              onChange={(value) =>
                filters("set_result_range", { result: `topic_${range.topic + 1}`, [end]: value })
              }
            />
          )),
        )}
      </div>
    </Menu>
  );
}
