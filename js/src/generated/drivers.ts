// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface About {
  term: string;
  chosen: boolean;
  absent: null | string;
  sentences: string[];
  flag: null | string;
}

export interface AccuracyContent {
  measure: string;
  scores: Score[];
  calibration?: common.Figure;
  fit?: common.Figure;
  table?: common.TableData<BinRow>;
}

export interface Actions extends common.Actions {
  control_for(args: { name: string }): null;
  forget_models(): null;
  order_documents(args: { order: "highest" | "lowest" | "missed" }): null;
  pick(args: { term: string; kind?: "predictor" | "term" }): null;
  pick_bin(args: { rows: string; number: number }): null;
  pick_row(args: { row: number }): null;
  refit(args?: { on?: "all" | "same" | "selection" }): null;
  save_formula(): null;
  save_lexicon(): null;
  save_predictions(): null;
  save_terms(): null;
  set_input(args: { kind: "controls" | "predictors"; name: string; on: boolean }): null;
  set_recipe(args: { changes: Record<string, unknown> }): null;
  set_target(args: { levels: string[] }): null;
  use_model(args: { number: number }): null;
}

export interface BinRow {
  rows: string;
  number: number;
}

export interface Candidate {
  term: string;
  kind: "predictor" | "term";
}

export interface CandidateRow {
  term: string;
  kind: "predictor" | "term";
  reversed: boolean;
  together_with: string;
  explained_by: null | string;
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

export interface DriversContent {
  outcome: null | string;
  outcomes: string[];
  target: TargetChoices | null;
  by: null | string;
  columns: string[];
  sources: Source[];
  recipe: Recipe;
  methods: (["adaptive" | "elastic_net" | "lasso" | "ridge" | "stepwise", string])[];
  tunings: (["aicc" | "bic" | "cv" | "cv_1se" | "holdout", string])[];
  mostTerms: number;
  standIns?: StandIn[];
  facts?: string[];
  notes?: string[];
  fit?: common.FitNote;
  likely?: string[];
  problem?: string;
  view?: AccuracyContent | ModelsContent | PathContent | PredictionsContent | TermsContent;
}

export interface DriversOptions {
  view: "accuracy" | "models" | "path" | "predictions" | "terms";
  plot: "cloud" | "forest" | "impact" | "ranked" | "volcano";
}

export interface Messages {
  content: DriversContent;
  options: DriversOptions;
  details: Prediction[];
  actions: Actions;
}

export interface ModelRow {
  number: number;
  inputs: string;
  current: boolean;
  problem: null | string;
}

export interface ModelsContent {
  table: common.TableData<ModelRow>;
  figure: common.Figure | null;
}

export interface PathContent {
  path: common.Figure;
  tuning: common.Figure;
  text: string;
}

export interface Prediction {
  prediction: number;
  actual: null | number;
  positive: number;
  negative: number;
  target: null | string;
  steps: string[];
}

export interface PredictionsContent {
  figure: common.Figure | null;
  table: common.TableData<Candidate>;
  chosen: null | string;
  order: "highest" | "lowest" | "missed" | null;
}

export interface Recipe {
  method: "adaptive" | "elastic_net" | "lasso" | "ridge" | "stepwise";
  tuning: "aicc" | "bic" | "cv" | "cv_1se" | "holdout";
  holdout: number;
  validation: null | string;
  words: boolean;
  max_terms: number;
  weighting: "binary" | "count" | "entropy" | "log" | "proportion" | "ternary" | "tfidf";
  predictors: string[];
  control_by: boolean;
  controls: string[];
  length: boolean;
  as_groups: string[];
}

export interface Score {
  rows: string;
  score: null | number;
  size: null | number;
}

export interface Source {
  key: string;
  title: string;
  available: boolean;
}

export interface StandIn {
  column: string;
  note: string;
  controllable: boolean;
}

export interface TargetChoices {
  chosen: string;
  choices: string[];
  banded: boolean;
}

export interface TermsContent {
  table: common.TableData<CandidateRow>;
  about: About;
  figure?: common.Figure;
  cloud?: Cloud;
}
