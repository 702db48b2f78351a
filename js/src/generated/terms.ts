// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface Actions extends common.Actions {
  accept_spellings(args?: { words?: null | string[] }): null;
  add_phrases(args: { terms: string[] }): null;
  add_stop_words(args: { terms: string[] }): null;
  export_context(): null;
  export_list(args: { which: "phrases" | "recodes" | "stop_words" | "unstemmed" }): null;
  export_matrix(): null;
  import_list(args: { which: "phrases" | "recodes" | "stop_words" | "unstemmed"; name: string; data: ArrayBuffer }): Imported;
  keep_unstemmed(args: { terms: string[] }): null;
  merge(args: { terms: string[]; into: string }): null;
  pick_phrase(args: { phrase: null | string }): null;
  pick_term(args: { term: null | string }): null;
  set_list(args: { which: "phrases" | "recodes" | "stop_words" | "unstemmed"; text: string; seen?: null | string }): null;
  set_setting(args: { name: string; value: boolean | number | string }): null;
}

export interface Cloud {
  words: CloudWord[];
  low: number;
  high: number;
  width: number;
  height: number;
}

export interface CloudWord {
  term: string;
  text: string;
  x: number;
  y: number;
  size: number;
  width: number;
  amount: number;
  value: number;
  shade: number;
}

export interface ContextData {
  lines: Line[];
  total: number;
  page: number;
  size: number;
}

export interface Imported {
  added: number;
  removed: string[];
}

export interface Line {
  row: number;
  at: number;
  before: string;
  match: string;
  after: string;
}

export interface ListsData {
  text: string;
  sizes: Partial<Record<"phrases" | "recodes" | "stop_words" | "unstemmed", number>>;
}

export interface Messages {
  content: TermsContent;
  options: TermsOptions;
  actions: Actions;
}

export interface PhraseRow {
  phrase: string;
}

export interface Settings {
  stemming: "all" | "combine" | "lemma" | "none";
  ngrams: number;
  bridge_stop_words: boolean;
  markers: boolean;
  min_docs: number;
  weighting: "binary" | "count" | "entropy" | "log" | "proportion" | "ternary" | "tfidf";
  keep_private: boolean;
  keep_links: boolean;
}

export interface SpellingRow {
  word: string;
}

export interface Synonyms {
  groups: null | string[][];
}

export interface TermRow {
  term: string;
}

export interface TermsContent {
  problem?: string;
  term?: null | string;
  forms?: string[];
  phrase?: null | string;
  terms?: common.TableData<TermRow>;
  phrases?: common.TableData<PhraseRow>;
  spellings?: common.TableData<SpellingRow>;
  synonyms?: Synonyms;
  names?: common.TableData<PhraseRow>;
  cloud?: Cloud;
  centre?: null | number;
  colour?: null | string;
  columns?: string[];
  context?: ContextData;
  lists?: ListsData;
  settings: Settings;
}

export interface TermsOptions {
  view: "cloud" | "context" | "list" | "lists" | "names" | "spelling" | "synonyms";
  ranking: "association" | "count";
  colour: null | string;
  side: "after" | "before" | "table";
  page: number;
  list: "phrases" | "recodes" | "stop_words" | "unstemmed";
}
