// Written by js/generate_types.py from the Python annotations. Do not edit.
import type * as common from "./common";

export interface Actions extends common.Actions {
  deck(args?: { passages?: boolean }): null;
  report(args?: { passages?: boolean }): null;
  rows(args: { format: "csv" | "parquet"; selected?: boolean }): null;
  script(): null;
  workbook(args?: { passages?: boolean }): null;
}

export interface Messages {
  content: ShareContent;
  options: common.NoOptions;
  actions: Actions;
}

export interface ShareContent {
  narrowed: boolean;
}
