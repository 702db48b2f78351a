// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface Actions extends common.Actions {
  count_once(): null;
  list_repeated(args: { what: "ids" | "rows" }): null;
}

export interface Messages {
  content: RepeatsContent;
  options: common.NoOptions;
  actions: Actions;
}

export interface RepeatsContent {
  rows: number;
  ids: number;
  id: null | string;
  once: boolean;
}
