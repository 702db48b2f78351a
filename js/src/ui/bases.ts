import type { Base } from "../generated/common";
import { count, plural } from "./format";

export type { Base };

export const SMALL_BASES = "* Small base: an effective sample of under 30.";

/** Whether any of some tables shows a star, and so needs the note. */
export const hasSmallBase = (...tables: ({ rows: Base[] } | undefined)[]) =>
  tables.some((table) => table?.rows.some((row) => row.small_base && row.documents));

export const describeBase = (base: Base, weighted: boolean, unit = "document") =>
  plural(base.documents, unit) +
  (weighted ? `, weighted ${count(base.weighted_base)}` : "") +
  (base.small_base ? ", a small base" : "");

/** A table's cell for a base, starred when it is small. */
export const baseCell = (size: number, small?: boolean) =>
  `${small && size ? "* " : ""}${count(size)}`;

export const BASE_CELLS = { documents: (row: Base) => baseCell(row.documents, row.small_base) };
