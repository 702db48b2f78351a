export interface Options {
  view: "codebook" | "coder" | "network" | "agreement";
  code: string | null;
  source: "codes" | "terms";
  target: string | null;
  given: Record<string, boolean>;
  first: string | null;
  second: string | null;
}

/** Who gave a code, in the order of the chart's traces. */
export const SOURCES = ["person", "rule", "model"] as const;
export type Source = (typeof SOURCES)[number];
