// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface Actions extends common.Actions {
  clear_pick(): null;
  download_matrix(): null;
  forget_name(args: { name: string }): null;
  lasso(args: { x: number[]; y: number[] }): null;
  more_like_this(args: { row: number }): null;
  pick_cluster(args: { cluster: number }): null;
  pick_corner(args: { number: number }): null;
  pick_link(args: { term: string; other: string }): null;
  pick_point(args: { item: number }): null;
  pick_term(args: { term: string }): null;
  pick_topic(args: { topic: null | number; lead?: null | number }): null;
  refit(args?: { on?: "all" | "same" | "selection" }): null;
  rename(args: { topic: number; name: string }): null;
  set_clusters(args: { k: number }): null;
  set_method(args: { name: "balance" | "center" | "rotate" | "scale"; on: boolean }): null;
  set_topics(args: { n: number }): null;
}

export interface CardsContent {
  cards: Topic[];
  unplaced: number;
  picked: null | number;
  term: null | string;
}

export interface ClustersContent {
  figure: common.Figure;
  table: common.TableData<PickableRow>;
}

export interface Limits {
  topics: number;
  clusters: number;
}

export interface LinkRow {
  term: string;
  other: string;
}

export interface MapContent {
  figure: common.Figure;
  names: string[];
  axes: number[];
  ranges: ScoreRange[];
  colours: [string, string][];
  colour: string;
  problem: null | string;
  drawn: number;
  total: number;
  table: common.TableData<PickableRow | TermRow>;
  term: null | string;
  near: string[];
}

export interface Messages {
  content: TopicsContent;
  options: TopicsOptions;
  actions: Actions;
}

export interface NetworkContent {
  figure: common.Figure;
  table: common.TableData<LinkRow>;
  chosen: string[];
}

export interface PickableRow {
  number: number;
  picked: boolean;
}

export interface Quote {
  row: number;
  text: string;
}

export interface ScoreRange {
  topic: number;
  low: number;
  high: number;
}

export interface ScreeContent {
  figure: common.Figure;
  explained: number;
  kept: number;
  table: common.TableData<TopicRow>;
}

export interface TermRow {
  term: string;
}

export interface Topic {
  name: string;
  given: string;
  colour: string;
  terms: string[];
  opposite: string[];
  documents: number;
  share: null | number;
  sentiment: null | number;
  scored: number;
  passages: Quote[];
}

export interface TopicOptions {
  n: number;
  center: boolean;
  scale: boolean;
  rotate: boolean;
  balance: boolean;
}

export interface TopicRow {
  number: number;
}

export interface TopicsContent {
  settings: TopicOptions;
  k: number;
  limits: Limits;
  cards?: CardsContent;
  map?: MapContent;
  clusters?: ClustersContent;
  network?: NetworkContent;
  scree?: ScreeContent;
  fit: common.FitNote;
  problem?: string;
  notes?: string[];
  names?: string[];
  lost?: string[];
  documents?: number;
  placeable?: number;
  listed?: number;
  selected?: number;
  weighted?: boolean;
}

export interface TopicsOptions {
  view: "cards" | "clusters" | "map" | "network" | "scree";
  of: "documents" | "terms";
  across: number;
  up: number;
  colour: string;
  words: number;
  window: number;
  measure: "count" | "dice" | "log_likelihood" | "npmi" | "pmi";
}
