// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface Actions extends common.Actions {
  count_once(args: { once: boolean }): null;
  pick(args: { number: null | number }): null;
}

export interface Chosen {
  number: number;
  text: string;
  varies: string;
  chart: common.Figure | null;
}

export interface Messages {
  content: TemplatesContent;
  options: common.NoOptions;
  actions: Actions;
}

export interface TemplateRow {
  template: number;
  text: string;
}

export interface TemplatesContent {
  documents: number;
  copies: number;
  templates: number;
  once: boolean;
  chosen: Chosen | null;
  table: common.TableData<TemplateRow>;
}
