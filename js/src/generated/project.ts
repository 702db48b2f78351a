// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface Actions extends common.Actions {
  answer_offers(args: { ids: string[] }): null;
  delete_draft(args: { id: string }): null;
  dismiss_notes(): null;
  download(): null;
  draft(args: { known: string[] }): DraftPieces;
  follow(args: { on: boolean }): null;
  list_drafts(args: { in_browser: Draft[] }): Restorable[];
  open_file(args: { name: string; data: ArrayBuffer }): null;
  restore_draft(args: { data: ArrayBuffer }): null;
  restore_from_disk(args: { id: string }): null;
  settle(args: { side: "ours" | "theirs"; key?: null | string }): null;
  update_lexicon(): null;
}

export interface Disagreement {
  key: string;
  about: string;
  text: null | string;
  ours: string;
  theirs: string;
}

export interface Draft {
  label: Label;
  saved: number;
  answered: boolean;
}

export interface DraftPieces {
  label: Label;
  pieces: ([string, null | string])[];
}

export interface Label {
  id: string;
  place: string;
  columns: string;
  table: string;
  contents: string;
  summary: string;
  names: string[];
  texts: string[];
}

export interface Messages {
  content: ProjectContent;
  options: common.NoOptions;
  actions: Actions;
}

export interface ProjectContent {
  revision: number;
  columns: string;
  kept: "browser" | "disk" | "file";
  file: null | string;
  lost: null | string;
  notes: string[];
  outdated: null | string;
  conflicts: Disagreement[];
  conflict_count: number;
}

export interface Restorable {
  id: string;
  saved: number;
  summary: string;
  on_disk: boolean;
  offered: boolean;
  same_data: boolean;
}
