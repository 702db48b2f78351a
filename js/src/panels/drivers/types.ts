export interface Options {
  view: "terms" | "predictions" | "accuracy" | "path" | "models";
  plot: "ranked" | "volcano" | "forest" | "cloud";
}

/** As `Recipe` in the kernel. */
export interface Recipe {
  method: string;
  tuning: string;
  holdout: number;
  validation: string | null;
  words: boolean;
  max_terms: number;
  weighting: string;
  predictors: string[];
  control_by: boolean;
  controls: string[];
  length: boolean;
}

export interface Settings {
  outcome: string | null;
  outcomes: string[];
  target: { chosen: string; choices: string[]; banded: boolean } | null;
  by: string | null;
  columns: string[];
  sources: { key: string; title: string; available: boolean }[];
  recipe: Recipe;
  methods: [string, string][];
  tunings: [string, string][];
  mostTerms: number;
}

export interface Candidate {
  term: string;
  kind: "term" | "predictor";
}

/** What a chart's point carries to name its candidate. */
export type Named = [Candidate["term"], Candidate["kind"]];
