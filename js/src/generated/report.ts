// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface Actions extends common.Actions {
  comment(args: { page: string; comment: string }): null;
  move(args: { page: string; by: -1 | 1 }): null;
  pin(args: { what: "chart" | "page" | "table"; name: string; label: string; origin?: string; options?: Record<string, unknown> | null; paging?: common.Paging | null }): string;
  pin_overview(): null;
  pin_quote(args: { row: number }): string;
  reject_quote(args: { page: string; row: number; swap: boolean }): null;
  remove(args: { page: string }): null;
  restore_quotes(args: { page: string }): null;
  set_title(args: { title: string }): null;
  title_page(args: { page: string; title: string }): null;
  use_selection(args: { on: boolean }): null;
}

export interface Messages {
  content: ReportContent;
  options: common.NoOptions;
  actions: Actions;
}

export interface OtherQuestion {
  name: string;
  pages: number;
  quotes: ShownQuote[];
}

export interface Quoting {
  id: string;
  quotes: ShownQuote[];
  can_swap: boolean;
  can_restore: boolean;
}

export interface ReportContent {
  heading: string;
  title: string;
  selection: string;
  on_screen: string;
  pinned: boolean;
  pages: ShownPage[];
  appendix?: Quoting;
  other_questions?: OtherQuestion[];
}

export interface ShownPage {
  id: string;
  quotes: ShownQuote[];
  can_swap: boolean;
  can_restore: boolean;
  heading: string;
  title: string;
  comment: string;
  problem: null | string;
  findings: string[];
  chart: common.Figure | null;
  columns: string[];
  rows: string[][];
}

export interface ShownQuote {
  row: number;
  text: string;
  reason: string;
}
