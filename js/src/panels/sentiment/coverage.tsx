import type { Coverage } from "../../generated/sentiment";
import { Note } from "../../ui/frame";

/** Says which lexicons score the documents, where that is not plain. */
export function CoverageNote({ coverage: { notes } }: { coverage: Coverage }) {
  return notes.length ? <Note>{notes.join(" ")}</Note> : null;
}
