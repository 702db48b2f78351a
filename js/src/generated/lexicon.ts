// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface Actions extends common.Actions {
  add_scores(args: { scores: Record<string, number> }): null;
  category(args: { name: string }): string[];
  dismiss(args?: { terms?: null | string[] }): null;
  download(): null;
  download_categories(): null;
  last_effect(): string;
  paste(args: { text: string; into: "intensifier" | "negator" | "sentiment"; replacing?: null | string[] }): null;
  pick_category(args: { name: null | string }): null;
  pick_moved(): null;
  pick_term(args: { term: string; scored: boolean }): null;
  preview_upload(args: { name: string; data: ArrayBuffer; scale?: [number, number] | null }): ImportPreview;
  remove_category(args: { name: string }): null;
  restore(args?: { terms?: null | string[] }): null;
  set_base(args: { base: null | string }): null;
  set_category(args: { name: string; text: string; old_name?: null | string }): null;
  set_entries(args: { terms: string[]; list: "intensifier" | "negator" | "sentiment" | null; value?: null | number }): null;
  set_entry(args: { term: string; list: "intensifier" | "negator" | "sentiment" | null; value?: null | number }): null;
  set_measure(args: { measure: "count" | "proportion" }): null;
  upload(args: { name: string; data: ArrayBuffer; add?: boolean; scale?: [number, number] | null }): string;
  upload_categories(args: { name: string; data: ArrayBuffer }): string;
}

export interface CategoriesView {
  table: common.TableData<CategoryRow>;
  picked: null | string;
  measure: "count" | "proportion";
}

export interface CategoryRow {
  category: string;
}

export interface Coverage {
  notes: string[];
}

export interface Effect {
  label: string;
  moved: number;
}

export interface EntriesView {
  table: common.TableData<EntryRow>;
}

export interface EntryRow {
  term: string;
  value?: null | number;
}

export interface ImportPreview {
  summary: string;
  scale: [number, number] | null;
  terms: [string, number][];
  notes: string[];
  doubts: string[];
  replacing: string;
  adding: string;
}

export interface LexiconContent {
  coverage: Coverage;
  base: null | string;
  bases: [string, string][];
  changes: number;
  effect: Effect | null;
  term: null | string;
  view: CategoriesView | EntriesView | ProposalsView;
}

export interface LexiconOptions {
  view: "categories" | "changes" | "intensifier" | "negator" | "rules" | "sentiment" | "suggestions" | "wordnet";
  seeds: string;
  steps: 1 | 2 | 3;
  new_only: boolean;
}

export interface Messages {
  content: LexiconContent;
  options: LexiconOptions;
  actions: Actions;
}

export interface ProposalRow {
  term: string;
  score: number;
}

export interface ProposalsView {
  table?: common.TableData<ProposalRow>;
  dismissed?: number;
  unscored?: string[];
  known?: number;
  install?: string;
  problem?: string;
}
