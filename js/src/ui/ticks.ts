import { useState } from "preact/hooks";

/** A table's ticked rows, which stay so from one page or search to the next. */
export function useTicks<Row>(key: (row: Row) => string) {
  const [rows, setRows] = useState<Row[]>([]);
  const keys = rows.map(key);
  const has = (row: Row) => keys.includes(key(row));
  const toggle = (row: Row) =>
    setRows(has(row) ? rows.filter((each) => key(each) !== key(row)) : [...rows, row]);
  const tickAll = (all: Row[]) => setRows([...rows, ...all.filter((row) => !has(row))]);
  return { rows, keys, has, toggle, tickAll, clear: () => setRows([]) };
}
