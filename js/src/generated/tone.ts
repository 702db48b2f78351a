// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface Actions extends common.Actions {
}

export interface Messages {
  content: ToneContent;
  options: common.NoOptions;
  actions: Actions;
}

export interface ToneContent {
  unread: boolean;
}
