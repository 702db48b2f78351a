// Written by js/generate_types.py from the Python annotations. Do not edit.

export interface Actions {
  cancel(): null;
  download_table(args: { name: string }): null;
  page_table(args: { name: string; paging: Paging }): null;
  reset(): null;
  retry(): null;
  set_options(args: { changes: Record<string, unknown> }): null;
  unwatch(): null;
  watch(args?: { version?: number }): null;
}

export interface Base {
  documents: number;
  weighted_base: number;
  small_base?: boolean;
}

export interface Between {
  key: string;
  title: string;
  low: number;
  high: number;
}

export interface Column {
  key: string;
  label: string;
  kind: "count" | "number" | "p" | "percent" | "score" | "text";
  help: string;
  bar: boolean;
}

export interface Figure {
  data: Record<string, unknown>[];
  layout: Record<string, unknown>;
}

export interface FitNote {
  fitted: string;
  changed: null | string;
  refits: ("all" | "same" | "selection")[];
}

export interface LanguageCount {
  code: string;
  name: string;
  documents: number;
}

export interface NoOptions {
}

export interface Paging {
  page: number;
  sort: null | string;
  descending: boolean;
  search: string;
}

export interface Passage {
  start: number;
  stop: number;
  segments: Segment[];
}

export interface Segment {
  parts: string[];
  match: boolean;
  score: null | number;
  note: null | string;
  left_out: boolean;
}

export interface TableData<Row> {
  name: string;
  columns: Column[];
  rows: Row[];
  total: number;
  size: number;
  peaks: Record<string, null | number>;
  paging: Paging;
  of_rows: boolean;
}
