import { useState } from "preact/hooks";
import type { TableData } from "../../generated/common";
import type { EntryRow } from "../../generated/lexicon";
import { usePanel } from "../../kernel/panel";
import { Button, NumberInput } from "../../ui/controls";
import { count } from "../../ui/format";
import { Table } from "../../ui/table";
import { useTicks } from "../../ui/ticks";
import { type List, Paste } from "./files";

export interface ListProps<Row> {
  table: TableData<Row>;
  /** The term whose documents are listed. */
  term: string | null;
}

export const SCORE = { min: -100, max: 100, step: "any" } as const;
const FACTOR = { min: 0, max: 10, step: "any" } as const;

export function Entries({ list, table, term }: ListProps<EntryRow> & { list: List }) {
  const { send, editable } = usePanel<"lexicon">();
  const ticks = useTicks<EntryRow>((row) => row.term);
  const [noun, limits] = list === "sentiment" ? ["Score", SCORE] : ["Factor", FACTOR];
  const [bulk, setBulk] = useState(list === "sentiment" ? 0 : 1.3);
  const setAll = async (to: List | null) => {
    const done = await send("set_entries", { terms: ticks.keys, list: to, value: bulk });
    if (done !== undefined) ticks.clear();
  };
  const value = (row: EntryRow) => (
    <NumberInput
      key={row.term}
      label={`${noun} of ${row.term}`}
      quiet
      {...limits}
      value={row.value ?? 0}
      onChange={(value) => send("set_entry", { term: row.term, list, value })}
    />
  );
  const lines = ticks.rows
    .map((ticked) => table.rows.find((row) => row.term === ticked.term) ?? ticked)
    .map((row) => (list === "negator" ? row.term : `${row.term}\t${row.value}`));
  return (
    <Table
      data={table}
      label="Lexicon entries"
      fill
      search="Find a term"
      onPick={(row) => send("pick_term", { term: row.term, scored: list === "sentiment" })}
      isPicked={(row) => row.term === term}
      ticks={editable ? ticks : undefined}
      cells={editable ? { value } : undefined}
      empty="This list is empty."
    >
      {editable && (
        <Paste
          key={ticks.keys.join()}
          list={list}
          lines={lines}
          replacing={ticks.keys}
          onDone={ticks.clear}
        />
      )}
      {ticks.rows.length > 0 && (
        <>
          {list !== "negator" && (
            <>
              <NumberInput label={noun} quiet {...limits} value={bulk} onChange={setBulk} />
              <Button onClick={() => setAll(list)}>Set {noun.toLowerCase()}</Button>
            </>
          )}
          <Button onClick={() => setAll(null)}>Remove {count(ticks.rows.length)}</Button>
          <Button look="quiet" onClick={ticks.clear}>
            Untick
          </Button>
        </>
      )}
    </Table>
  );
}

export function Changes({ table, term, base }: ListProps<EntryRow> & { base: string | null }) {
  const { send, editable } = usePanel<"lexicon">();
  const ticks = useTicks<EntryRow>((row) => row.term);
  const restore = (terms: string[] | null) => send("restore", { terms }).then(ticks.clear);
  return (
    <Table
      data={table}
      label="Changes to the lexicon"
      fill
      search="Find a term"
      onPick={(row) => send("pick_term", { term: row.term, scored: false })}
      isPicked={(row) => row.term === term}
      ticks={editable && base ? ticks : undefined}
      empty="Nothing differs from the built-in lexicon. Click a word in a document to rescore it."
    >
      {editable && base && table.total > 0 && (
        <Button onClick={() => restore(ticks.rows.length ? ticks.keys : null)}>
          Restore {ticks.rows.length ? count(ticks.rows.length) : "all"}
        </Button>
      )}
      {!base && <span class="tl-muted">No built-in lexicon is in use: every entry is yours.</span>}
    </Table>
  );
}

export function RuleWords({ table }: { table: TableData<object> }) {
  return (
    <Table data={table} label="Words that the rules use" fill search="Find a word">
      <span class="tl-muted">The words that the context rules look for in this language.</span>
    </Table>
  );
}
