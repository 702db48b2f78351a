import type { ClustersContent, ScreeContent, TopicsOptions } from "../../generated/topics";
import { usePanel } from "../../kernel/panel";
import { Chart } from "../../ui/chart";
import { Bar, NumberInput, Select } from "../../ui/controls";
import { percent } from "../../ui/format";
import { Table } from "../../ui/table";
import { ITEMS } from "./options";

export function Clusters(
  props: ClustersContent & { options: TopicsOptions; k: number; most: number },
) {
  const { send, setOptions, editable } = usePanel<"topics">();
  const pick = (cluster: number) => send("pick_cluster", { cluster });
  return (
    <>
      <Bar>
        <Select
          label="Group"
          value={props.options.of}
          choices={ITEMS}
          onChange={(of) => setOptions({ of })}
        />
        <NumberInput
          label="Clusters"
          value={props.k}
          min={2}
          max={props.most}
          disabled={!editable}
          onChange={(k) => send("set_clusters", { k })}
        />
        <span class="tl-muted">Clusters that join further left are more alike.</span>
      </Bar>
      <Chart<number>
        label="Dendrogram"
        figure={props.figure}
        onClick={({ customdata }) => pick(customdata)}
      />
      <Table
        label="Clusters"
        data={props.table}
        isPicked={(row) => row.picked}
        onPick={(row) => pick(row.number)}
      />
    </>
  );
}

export function Scree({
  figure,
  explained,
  table,
  kept,
  most,
}: ScreeContent & { kept: number; most: number }) {
  const { send, editable } = usePanel<"topics">();
  const pick = (place: number) =>
    place < kept
      ? send("pick_topic", { topic: place })
      : editable && send("set_topics", { n: Math.min(place + 1, most) });
  return (
    <>
      <p class="tl-muted">
        These topics explain {percent(explained)} of the variation in the words used; a few per cent
        is usual for text. Past the point where the plot levels off, more topics add little. Click a
        topic’s bar to list its documents{editable && ", or a grey one to find that many topics"}.
      </p>
      <Chart<number> label="Scree plot" figure={figure} onClick={(at) => pick(at.customdata)} />
      <Table
        label="Variance by topic"
        data={table}
        onPick={(row) => send("pick_topic", { topic: row.number })}
      />
    </>
  );
}
