// Written by js/generate_types.py from the Python annotations. Do not edit.

export interface Panels {
  codes: import("./codes").Messages;
  features: import("./features").Messages;
  lexicon: import("./lexicon").Messages;
  project: import("./project").Messages;
  sentiment: import("./sentiment").Messages;
  terms: import("./terms").Messages;
}
