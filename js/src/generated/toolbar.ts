// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface Actions extends common.Actions {
  clear_selection(): null;
  redo(args?: { steps?: number }): null;
  remove_filter(args: { slot: string }): null;
  search(args: { query: string }): null;
  select_feature(args: { feature: null | string }): null;
  select_term(args: { term: null | string }): null;
  set_language(args: { language: string }): null;
  set_language_by_row(args: { on: boolean }): null;
  set_non_answers(args: { entries: null | string[] }): null;
  set_role(args: { role: "by" | "date" | "id" | "outcome" | "rating" | "text" | "unit" | "weight"; column: null | string }): null;
  show_language(args: { language: string }): null;
  show_non_answers(): null;
  switch_question(args: { column: string }): null;
  undo(args?: { steps?: number }): null;
}

export interface Chip {
  slot: string;
  label: string;
}

export interface LanguageData {
  code: string;
  choices: [string, string][];
  byRow: boolean;
  mixed: boolean;
  counts: common.LanguageCount[];
}

export interface Messages {
  content: ToolbarContent;
  options: common.NoOptions;
  actions: Actions;
}

export interface NonAnswersData {
  count: number;
  wordings: [string, number][];
  entries: string[];
  builtIn: boolean;
}

export interface ToolbarContent {
  rows: number;
  documents: number;
  nonAnswers: NonAnswersData;
  search: string;
  chips: Chip[];
  roles: Partial<Record<"by" | "date" | "id" | "outcome" | "rating" | "text" | "unit" | "weight", null | string>>;
  questions: string[];
  kinds: Record<string, "category" | "date" | "number" | "text">;
  labels: Record<string, string>;
  language: LanguageData;
  note: null | string;
  done: string[];
  undone: string[];
  selected?: number;
  weighted?: number;
  problem?: string;
}
