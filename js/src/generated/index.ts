// Written by js/generate_types.py from the Python annotations. Do not edit.

export interface Panels {
  codes: import("./codes").Messages;
  compare: import("./compare").Messages;
  documents: import("./documents").Messages;
  drivers: import("./drivers").Messages;
  features: import("./features").Messages;
  filters: import("./filters").Messages;
  lexicon: import("./lexicon").Messages;
  meaning: import("./meaning").Messages;
  open_table: import("./open_table").Messages;
  overview: import("./overview").Messages;
  project: import("./project").Messages;
  repeats: import("./repeats").Messages;
  report: import("./report").Messages;
  sentiment: import("./sentiment").Messages;
  share: import("./share").Messages;
  templates: import("./templates").Messages;
  terms: import("./terms").Messages;
  tone: import("./tone").Messages;
  toolbar: import("./toolbar").Messages;
  topics: import("./topics").Messages;
}
