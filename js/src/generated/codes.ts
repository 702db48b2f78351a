// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface Actions extends common.Actions {
  accept(args: { accepted: boolean }): null;
  allow_several(args: { allowed: boolean }): null;
  cancel_import(): null;
  check_sample(): boolean;
  close_rule(): null;
  code_from_selection(): string;
  code_from_terms(args: { terms: string[]; name?: null | string }): string;
  combine_codes(args: { name: string; into: string; rule: string; description: string }): null;
  confirm(args: { row: number }): null;
  delete_code(args: { name: string }): number;
  dismiss(args: { row: number }): null;
  drop_proposed(args?: { names?: null | string[] }): null;
  export_codebook(): null;
  export_columns(): null;
  finish_import(): string;
  import_codebook(args: { name: string; data: ArrayBuffer }): string;
  import_column(args: { column: string }): string;
  keep_proposed(args?: { names?: null | string[] }): number;
  learn_again(): null;
  list_classified(args: { row: number; column: number }): null;
  list_code(args: { name: string; group?: boolean; source?: "model" | "person" | "rule" | null }): null;
  list_coder_term(args: { term: string }): null;
  list_confident(): null;
  list_confused(args: { row: number; column: number }): null;
  list_disagreements(args: { first: null | string; second: null | string; code?: null | string }): null;
  list_node(args: { name: string }): null;
  list_proposed(args: { names: string[]; title: string }): null;
  list_queue(): boolean;
  list_quoted(args: { first: number; last: number }): null;
  list_source(args: { source: "model" | "person" | "rule" }): null;
  mark_example(args: { row: number; passage: number; name: string; applies: boolean | null }): null;
  merge_proposed(args: { names: string[] }): null;
  passages(args: { row: number }): MarkedPassage[];
  pick(args: { row: number; name: string; toggle?: boolean }): null;
  propose(args?: { n?: null | number; more?: boolean }): number;
  read_for_meaning(): null;
  refit_network(args: { on: "all" | "same" | "selection" }): null;
  refuse(args: { row: number; name: string }): null;
  rename_proposed(args: { name: string; new_name: string; description: string }): null;
  save_code(args: { name: string; rule: string; group: string; was?: null | string; description?: string }): null;
  set_accuracy(args: { accuracy: number }): null;
  set_model(args: { model: string }): null;
  settle(args: { side: "ours" | "theirs"; key?: null | string }): null;
  split_proposed(args: { name: string }): null;
  suppose(args: { name: string; state: boolean | null }): null;
  take_back(args: { row: number }): null;
  train(): null;
  try_rule(args: { rule: string; name?: string; description?: string; was?: null | string }): RuleFault | null;
}

export interface AgreementView {
  columns: string[];
  first: null | string;
  second: null | string;
  agreement: Kappa | null;
  problem: null | string;
}

export interface AnswerCodes {
  names: string[];
  multiple: boolean;
  codes: GivenCode[];
  codings: Coding[];
  suggested: string[];
  confidence: null | number;
  dismissed: boolean;
  decided: boolean;
  meaning: boolean;
  listed: null | string;
}

export interface Chance {
  level: string;
  usual: number;
  chance: number;
}

export interface Check {
  checked: number;
  step: number;
}

export interface CodeRow {
  code: string;
}

export interface CodebookRow {
  code: string;
  kind: "code" | "group" | "uncoded";
  group: string;
  rule_text: string;
}

export interface CodebookView {
  codes: KnownCode[];
  sources: Sources;
  meaning: boolean;
  learning: Learning | null;
  shares: Shares | null;
  multiple: boolean;
  hasCodes: boolean;
  groups: string[];
  selection: string[];
  picked: null | string;
  draft: Draft | null;
  columns: string[];
  table: common.TableData<CodebookRow>;
  chart: common.Figure;
  charted: (null | string)[];
}

export interface CoderDetails {
  codes: string[];
  code: string;
  chart: common.Figure;
  terms: string[];
  influence: common.TableData<TermRow>;
  quality: common.TableData<CodeRow>;
}

export interface CoderView {
  model: string;
  models: string[];
  accuracy: number;
  accepted: boolean;
  byHand: number;
  enough: number;
  uncoded: number;
  coder: Trained | null;
}

export interface CodesOptions {
  view: "agreement" | "codebook" | "coder" | "network";
  code: null | string;
  source: "codes" | "terms";
  target: null | string;
  given: Record<string, boolean>;
  first: null | string;
  second: null | string;
}

export interface Coding {
  by: string;
  codes: string[];
}

export interface ConflictRow {
  key: string;
  ours: string;
  theirs: string;
  side: "ours" | "theirs" | null;
}

export interface Conflicts {
  file: string;
  count: number;
  open: number;
  table: common.TableData<ConflictRow>;
}

export interface ConflictsView {
  conflicts: Conflicts;
}

export interface Draft {
  matches: number;
  byMeaning: boolean;
}

export interface FittedNetwork {
  accuracy: number;
  baseline: number;
  notes: string[];
  rows: number;
  uncoded: number;
  copies: number;
  target: string;
  nodes: string[];
  chart: common.Figure;
  influence: common.TableData<CodeRow>;
  confusion: GridData;
  chances: Chance[];
}

export interface GivenCode {
  name: string;
  source: string;
  reason?: Reason;
}

export interface GridData {
  name: string;
  labels: string[];
  counts: number[][];
}

export interface Kappa {
  kappa: null | number;
  low: number;
  high: number;
  observed: number;
  n: number;
  differing: number;
  table: common.TableData<CodeRow>;
}

export interface KnownCode {
  name: string;
  description: string;
  decisions: number;
}

export interface LearnerView {
  learning: Learning | null;
  byModel: number;
  byCoder: null | number;
  details: CoderDetails | null;
}

export interface Learning {
  accuracy: null | number;
  note: string;
  check: Check;
  fit: common.FitNote | null;
}

export interface MarkedPassage {
  text: string;
  marks: Record<string, boolean>;
}

export interface Messages {
  content: AgreementView | CodebookView | CoderView | ConflictsView | LearnerView | NetworkView | ProposalView;
  options: CodesOptions;
  details: AnswerCodes[];
  actions: Actions;
}

export interface ModelRow {
  chosen: boolean;
}

export interface NetworkView {
  outcome: null | string;
  outcomes: string[];
  source: "codes" | "terms";
  fit: common.FitNote;
  hasCodes: boolean;
  network: FittedNetwork | null;
  problem: null | string;
}

export interface ProposalView {
  proposal: Proposed;
}

export interface Proposed {
  nets: ProposedNet[];
  answers: number;
  uncoded: number;
  byMeaning: boolean;
  meaning: boolean;
  picked: string[];
}

export interface ProposedCode {
  name: string;
  description: string;
  rule: string;
  size: number;
  typical: Quote[];
  borderline: Quote[];
}

export interface ProposedNet {
  name: string;
  size: number;
  codes: ProposedCode[];
}

export interface Quote {
  first: number;
  last: number;
  text: string;
}

export interface Reason {
  chance: number;
  words: string[];
  passage: number;
  text: null | string;
  score: null | number;
}

export interface RuleFault {
  message: string;
  parts: [string, string, string];
}

export interface Shares {
  checked: number;
  step: number;
  note: string;
}

export interface Sources {
  uncoded: number;
  model: number;
  rule: number;
  person: number;
}

export interface TermRow {
  term: string;
}

export interface Trained {
  codes: string[];
  code: string;
  chart: common.Figure;
  terms: string[];
  influence: common.TableData<TermRow>;
  quality: common.TableData<CodeRow>;
  model: string;
  accuracy: number;
  baseline: number;
  f1: number;
  multiple: boolean;
  notes: string[];
  answers: number;
  fit: common.FitNote | null;
  fromRules: boolean;
  confident: number;
  curve: common.Figure;
  confusion: GridData;
  comparison: common.TableData<ModelRow>;
}
