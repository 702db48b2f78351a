// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface Actions extends common.Actions {
  describe(args: { text: string; around?: string; row?: number }): Entry;
  open_at(args: { row: number; at: number }): null;
  row(args: { row: number }): [string, string][];
}

export interface Document {
  words: number;
  matches: number;
  passages: common.Passage[];
  reading?: Reading;
  row: number;
  score: null | number;
  steps: string[];
  caption: string;
  outcome: string;
  detail: unknown;
}

export interface DocumentsContent {
  documents: Document[];
  total: number;
  page: number;
  size: number;
  readingPage: number;
  order: string;
  orders: [string, string][];
  filters: string[];
  unscored: null | string;
  lens: null | string;
  marks: "contribution" | "match" | "sentiment" | null;
  strata: string[];
}

export interface DocumentsOptions {
  order: string;
  seed: number;
  strata: null | string;
  page: number;
  opened: null | number;
  opened_at: number;
}

export interface Entry {
  term: string;
  words: number;
  others: string[];
  list: "intensifier" | "negator" | "sentiment" | null;
  value: null | number;
  parts?: string[];
}

export interface Messages {
  content: DocumentsContent;
  options: DocumentsOptions;
  actions: Actions;
}

export interface Reading {
  at: number;
  match: null | number;
  previous: null | number;
  next: null | number;
}
