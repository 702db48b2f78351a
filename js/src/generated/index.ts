// Written by js/generate_types.py from the Python annotations. Do not edit.

export interface Panels {
  codes: import("./codes").Messages;
}
