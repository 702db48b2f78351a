// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface Actions extends common.Actions {
  offer(): Offer;
  turn_off(): null;
  turn_on(): null;
}

export interface MeaningContent {
  on: boolean;
  absence: null | string;
}

export interface Messages {
  content: MeaningContent;
  options: common.NoOptions;
  actions: Actions;
}

export interface Offer {
  name: string;
  is_here: boolean;
  megabytes: null | number;
}
