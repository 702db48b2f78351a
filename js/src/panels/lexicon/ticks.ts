import { useState } from "preact/hooks";

/** The rows that are ticked, which stay so from one page or search to the next. */
export function useTicks<Row extends { term: string }>() {
  const [rows, setRows] = useState<Row[]>([]);
  const has = (row: Row) => rows.some(({ term }) => term === row.term);
  const toggle = (row: Row) =>
    setRows(has(row) ? rows.filter(({ term }) => term !== row.term) : [...rows, row]);
  const tickAll = (all: Row[]) => setRows([...rows, ...all.filter((row) => !has(row))]);
  return {
    rows,
    terms: rows.map(({ term }) => term),
    has,
    toggle,
    tickAll,
    clear: () => setRows([]),
  };
}
