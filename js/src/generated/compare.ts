// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface Actions extends common.Actions {
  add_shade(args: { first: string; last: string; label?: string }): null;
  brush(args: { ends: [string, string] | null; period: "day" | "month" | "quarter" | "week" | "year" }): null;
  pick_banner(args: { group: [string, string] | null; row: [string, "member" | "net" | "none" | "single"] | null }): null;
  pick_change(args: { term: string; side: "after" | "before" }): null;
  pick_group(args?: { group?: null | string; item?: null | string }): null;
  pick_period(args: { date: string; period: "day" | "month" | "quarter" | "week" | "year"; group?: null | string }): null;
  pick_term(args: { term: string; group: string }): null;
  remove_shade(args: { period: Shaded }): null;
  set_banner(args: { columns: string[] }): null;
  set_day_first(args: { day_first: boolean }): null;
}

export interface BannerHead {
  documents: number;
  weighted_base: number;
  small_base?: boolean;
  column: string;
  group: string;
  letter: string;
  picked: boolean;
}

export interface BannerRow {
  name: string;
  kind: "member" | "net" | "none" | "single";
  picked: boolean;
  shares: string[];
  letters: string[];
  documents: number[];
}

export interface BannerView {
  title: string;
  heads: BannerHead[];
  bases: [string, number[]][];
  table: common.TableData<BannerRow>;
  notes: string[];
}

export interface CellRow {
  documents: number;
  weighted_base: number;
  small_base?: boolean;
  group: string;
  item: string;
  base?: number;
}

export interface ChangeRow {
  term: string;
  documents_before: number;
  documents_after: number;
}

export interface ChangesView {
  dependence?: string[];
  noun?: string;
  within?: Estimate | null;
  rising?: number;
  falling?: number;
  means?: number[];
  change?: Estimate;
  chart: common.Figure | null;
  table: common.TableData<ChangeRow>;
  spans: [string, string][];
  sizes: common.Base[];
}

export interface Columns {
  by: string[];
  date: string[];
  rating: string[];
}

export interface CompareContent {
  problem?: string;
  unclear_date?: null | string;
  options: CompareOptions;
  columns: Columns;
  group_notes: string[];
  numbers: [string, string][];
  kinds: [string, string][];
  term: null | string;
  feature: null | string;
  weighted: boolean;
  shaded: Shaded[];
  picked: Picks;
  shown?: BannerView | ChangesView | MapView | MarkedView | MeansView | TimeView;
}

export interface CompareOptions {
  view: "banner" | "changes" | "map" | "nps" | "sentiment" | "terms" | "time";
  by: null | string;
  date: null | string;
  rating: null | string;
  selection: boolean;
  group: null | string;
  measure: string;
  kind: string;
  scores: boolean;
  banner: null | string[];
  subject: string;
  item: null | string;
  period: "day" | "month" | "quarter" | "week" | "year" | null;
  split: "lines" | "map" | "none";
  reach: null | number;
  change: string;
  within: null | string;
  before: [string, string] | null;
  after: [string, string] | null;
}

export interface Estimate {
  estimate: null | number;
  low: null | number;
  high: null | number;
}

export interface Group {
  documents: number;
  weighted_base: number;
  small_base?: boolean;
  group: string;
}

export interface GroupRow {
  documents: number;
  weighted_base: number;
  small_base?: boolean;
  estimate: null | number;
  low: null | number;
  high: null | number;
  group: string;
  with_text?: number;
}

export interface MapView {
  dependence?: string[];
  items: string[];
  groups: string[];
  partial: boolean;
  chart: common.Figure;
  table: common.TableData<CellRow>;
}

export interface MarkedRow {
  term: string;
  explained_by: null | string;
}

export interface MarkedView {
  dependence?: string[];
  groups: string[];
  group: Group;
  rest: common.Base;
  marked: number;
  stand_ins: string[];
  chart: common.Figure;
  table: common.TableData<MarkedRow>;
}

export interface MeansView {
  dependence?: string[];
  title: string;
  signed: boolean;
  overall: GroupRow;
  partial: boolean;
  chart: common.Figure;
  table: common.TableData<GroupRow>;
  notes?: string[];
  points?: common.TableData<MentionRow>;
  no_points?: string;
}

export interface MentionRow {
  documents: number;
  weighted_base: number;
  small_base?: boolean;
  mention: string;
}

export interface Messages {
  content: CompareContent;
  options: CompareOptions;
  actions: Actions;
}

export interface PeriodRow {
  documents: number;
  weighted_base: number;
  small_base?: boolean;
  group: string;
  period: string;
}

export interface Picks {
  group: null | string;
  term: null | string;
  tag: null | string;
}

export interface Shaded {
  first: string;
  last: string;
  label: string;
}

export interface TimeView {
  title: string;
  period: "day" | "month" | "quarter" | "week" | "year";
  reach: number;
  notes: string[];
  item: string;
  items: string[];
  groups: string[];
  partial: boolean;
  brushed: [string, string] | null;
  chart: common.Figure;
  table: common.TableData<PeriodRow>;
}
