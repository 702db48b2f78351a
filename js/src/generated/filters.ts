// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface Actions extends common.Actions {
  clear(args: { column: string }): null;
  set_dates(args: { column: string; first?: null | string; last?: null | string }): null;
  set_exclude(args: { column: string; exclude: boolean }): null;
  set_range(args: { column: string; low?: null | number; high?: null | number }): null;
  set_result_range(args: { result: string; low?: null | number; high?: null | number }): null;
  set_text(args: { column: string; text: string }): null;
  toggle_result(args: { result: string; place: number }): null;
  toggle_value(args: { column: string; value: string }): null;
}

export interface Contains {
  column: string;
  text: string;
}

export interface FilterOptions {
  column: null | string;
  result: null | string;
}

export interface FiltersContent {
  results?: common.TableData<ResultRow>;
  range?: common.Between;
  column?: string;
  kind?: "category" | "date" | "number" | "text";
  active?: Contains | HasValue | InDates | InRange | null;
  values?: common.TableData<ValueRow>;
  limits?: number[] | string[];
  notes?: string[];
  problem?: string;
  unclear_date?: null | string;
  columns: string[];
  found: [string, string][];
}

export interface HasValue {
  column: string;
  values: string[];
  exclude: boolean;
}

export interface InDates {
  column: string;
  first: string;
  last: string;
}

export interface InRange {
  column: string;
  low: number;
  high: number;
}

export interface Messages {
  content: FiltersContent;
  options: FilterOptions;
  actions: Actions;
}

export interface ResultRow {
  place: number;
  ticked: boolean;
}

export interface ValueRow {
  value: string;
  ticked: boolean;
}
