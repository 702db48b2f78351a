import type { NetworkContent, TopicsOptions } from "../../generated/topics";
import { usePanel } from "../../kernel/panel";
import { Chart } from "../../ui/chart";
import { Bar, Button, NumberInput, Select } from "../../ui/controls";
import { Empty } from "../../ui/frame";
import { Table } from "../../ui/table";

const MEASURES = [
  ["npmi", "Normalised PMI"],
  ["pmi", "PMI"],
  ["dice", "Dice"],
  ["log_likelihood", "Log-likelihood"],
  ["count", "Times together"],
] as const;

export function Network({
  figure,
  table,
  chosen,
  options,
}: NetworkContent & { options: TopicsOptions }) {
  const { send, setOptions } = usePanel<"topics">();
  const pick = ([term = "", other]: string[]) =>
    other === undefined ? send("pick_term", { term }) : send("pick_link", { term, other });
  return (
    <>
      <Bar>
        <NumberInput
          label="Terms"
          value={options.words}
          min={10}
          max={150}
          onChange={(words) => setOptions({ words })}
        />
        <NumberInput
          label="Window"
          value={options.window}
          min={2}
          max={100}
          onChange={(window) => setOptions({ window })}
        />
        <Select
          label="Strength"
          value={options.measure}
          choices={MEASURES}
          onChange={(measure) => setOptions({ measure })}
        />
        <span class="tl-spacer" />
        <Button
          look="quiet"
          label="Download the co-occurrence matrix as CSV"
          onClick={() => send("download_matrix")}
        >
          ↓ Matrix
        </Button>
      </Bar>
      {table.total === 0 && !table.paging.search ? (
        <Empty>No two terms stand together here. Widen the window, or select more documents.</Empty>
      ) : (
        <>
          <Chart<string[]>
            label="Word network"
            figure={figure}
            onClick={({ customdata }) => pick(customdata)}
          />
          <p class="tl-muted">
            Linked terms often stand within {options.window} terms of each other. Colour shows a
            term's topic. Click a term or a link to read its passages.
          </p>
          <Table
            label="Links"
            search="Find a term"
            data={table}
            isPicked={({ term, other }) => term === chosen[0] && other === chosen[1]}
            onPick={({ term, other }) => pick([term, other])}
          />
        </>
      )}
    </>
  );
}
