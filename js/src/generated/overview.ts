// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface Actions extends common.Actions {
  keep_themes(): null;
  list_finding(args: { sentence: string }): null;
  list_theme(args: { name: string }): null;
}

export interface Messages {
  content: OverviewContent;
  options: common.NoOptions;
  actions: Actions;
}

export interface Offer {
  role: "by" | "outcome" | "rating";
  column: string;
}

export interface OverviewContent {
  documents: number;
  findings: Told[];
  quiet: null | string;
  proposed: boolean;
  meaning: boolean;
  note: null | string;
  picked: null | string;
  table: common.TableData<ThemeRow>;
  details: ThemeDetails[];
  read: string[];
  offers: Offer[];
}

export interface ThemeDetails {
  theme: string;
  low: number;
  high: number;
  quote: string;
}

export interface ThemeRow {
  theme: string;
  share: number;
}

export interface Told {
  key: string;
  kind: string;
  sentence: string;
  documents: number;
  panel: string;
  options: Record<string, null | string>;
  picked: boolean;
}
