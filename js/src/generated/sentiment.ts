// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface Actions extends common.Actions {
  pick_group(args: { group: "all" | "balanced" | "negative" | "no evidence" | "positive" }): null;
  pick_queue(args: { side: "either" | "high" | "low" }): null;
  pick_rating(args: { name: string; low: number; high: number }): null;
  pick_row(args: { row: number }): null;
  pick_scores(args: { low: number; high: number }): null;
  pick_term(args: { term: string }): null;
  set_aggregate(args: { aggregate: "mean" | "minmax" }): null;
  set_rules(args: { rules: "basic" | "context" }): null;
}

export interface AgreementView {
  rating: null | string;
  columns: string[];
  problem?: string;
  result?: Correlation;
}

export interface Correlation {
  pearson: number;
  documents: number;
  unscored: number;
  notes: string[];
  chart: common.Figure;
  levels: common.TableData<Level>;
  bars: Level[];
  level: null | string;
  queues: Queue[];
}

export interface Coverage {
  notes: string[];
}

export interface DocumentsView {
  table: common.TableData<ScoreRow>;
  row: null | number;
}

export interface GroupRow {
  documents: number;
  weighted_base: number;
  small_base?: boolean;
  group: "all" | "balanced" | "negative" | "no evidence" | "positive";
  mean: null | number;
}

export interface Level {
  documents: number;
  weighted_base: number;
  small_base?: boolean;
  rating: string;
  low: number;
  high: number;
}

export interface Messages {
  content: SentimentContent;
  options: SentimentOptions;
  actions: Actions;
}

export interface Queue {
  side: "either" | "high" | "low";
  label: string;
  documents: number;
  picked: boolean;
}

export interface ScoreRow {
  row: number;
  text: string;
  score: null | number;
  positive_sum: null | number;
  positive_mean: null | number;
  negative_sum: null | number;
  negative_mean: null | number;
  steps: Record<string, string[]>;
}

export interface ScoredTerm {
  documents: number;
  weighted_base: number;
  small_base?: boolean;
  term: string;
  score: number;
  count: number;
  mean: null | number;
  total: number;
}

export interface SentimentContent {
  coverage: Coverage;
  base: null | string;
  bases: [string, string][];
  rules: "basic" | "context";
  aggregate: "mean" | "minmax";
  feature: null | string;
  weighted: boolean;
  summary?: SummaryView;
  documents?: DocumentsView;
  agreement?: AgreementView;
}

export interface SentimentOptions {
  view: "agreement" | "documents" | "summary";
}

export interface SummaryView {
  terms: common.TableData<ScoredTerm>;
  term: null | string;
  weighted: boolean;
  groups: common.TableData<GroupRow>;
  group: "all" | "balanced" | "negative" | "no evidence" | "positive" | null;
  histogram: common.Figure;
}
