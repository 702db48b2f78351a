// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface AboutFeature {
  terms: common.TableData<ScoredTerm>;
  term: null | string;
  weighted: boolean;
  mean: null | number;
  base: common.Base;
  documents: Partial<Record<"all" | "balanced" | "negative" | "no evidence" | "positive", number>>;
}

export interface Actions extends common.Actions {
  pick(args: { feature: null | string; side?: "negative" | "positive" | null }): null;
  remove_group(args: { name: string }): null;
  set_columns(args: { features: string[]; on: boolean }): null;
  set_group(args: { name: string; terms: string[]; old_name?: null | string }): null;
}

export interface Coverage {
  notes: string[];
}

export interface FeatureGroup {
  name: string;
  terms: string[];
}

export interface FeatureList {
  table: common.TableData<FeatureRow>;
  chart: common.Figure;
  charted: string[];
  weighted: boolean;
  groups: FeatureGroup[];
  synonyms: Synonyms | null;
  columns: string[];
}

export interface FeatureRow {
  documents: number;
  weighted_base: number;
  small_base?: boolean;
  feature: string;
  scored: number;
  mean: null | number;
  positive: number;
  negative: number;
}

export interface FeaturesContent {
  coverage: Coverage;
  feature: null | string;
  found: FeatureList;
  about?: AboutFeature;
}

export interface FeaturesOptions {
  order: "negative" | "positive" | "scored";
  synonyms: boolean;
}

export interface Messages {
  content: FeaturesContent;
  options: FeaturesOptions;
  actions: Actions;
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

export interface Synonyms {
  groups: null | string[][];
}
