// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface Actions extends common.Actions {
  confirm(args: { questions: string[] }): string;
  discard(): null;
  preview(args: { name: string; data: ArrayBuffer }): Preview;
  revise(args: { choices: Choices }): Preview;
}

export interface Choices {
  sheet: null | number | string;
  encoding: null | string;
  skip_rows: null | number;
  header_rows: null | number;
  text: string[];
}

export interface HeaderRows {
  skip_rows: number;
  header_rows: number;
}

export interface Messages {
  content: OpenTableContent;
  options: common.NoOptions;
  actions: Actions;
}

export interface Offered {
  sheet?: null | string;
  encoding?: null | string;
  skip_rows?: null | number;
  header_rows?: null | number;
}

export interface OpenTableContent {
  accept: string;
  encodings: Record<string, string>;
  most: HeaderRows;
}

export interface Preview {
  name: string;
  choices: Choices;
  found: Offered;
  sheets: string[];
  top: [number, string[]][];
  notes: string[];
  problem: null | string;
  rows?: number;
  width?: number;
  questions?: string[];
  columns?: PreviewColumn[];
}

export interface PreviewColumn {
  name: string;
  label: null | string;
  kind: "category" | "date" | "number" | "text";
  cells: string[];
}
