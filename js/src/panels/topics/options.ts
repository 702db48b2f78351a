export interface Options {
  view: "cards" | "map" | "clusters" | "network" | "scree";
  of: "documents" | "terms";
  across: number;
  up: number;
  colour: string;
  words: number;
  window: number;
  measure: "count" | "pmi" | "npmi" | "dice" | "log_likelihood";
}

export const ITEMS = [
  ["documents", "Documents"],
  ["terms", "Terms"],
] as const;
