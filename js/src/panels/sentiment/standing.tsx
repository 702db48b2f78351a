import type { Standing } from "../../generated/sentiment";
import { Note } from "../../ui/frame";

/** Says which lexicons score the documents, where that is not plain. */
export function StandingNote({ standing: { notes } }: { standing: Standing }) {
  return notes.length ? <Note>{notes.join(" ")}</Note> : null;
}
