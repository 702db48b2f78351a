import type { FitNote as FitNoteData } from "../generated/common";
import { usePanel } from "../kernel/panel";
import { Button } from "./controls";
import { Note } from "./frame";

const REFITS = {
  same: "Refit on the same rows",
  all: "Refit on all rows",
  selection: "Refit on the selection",
};

interface FitNoteProps {
  note: FitNoteData;
  onRefit?: (args: { on: FitNoteData["refits"][number] }) => unknown;
}

/** What a panel's model was fitted on, and what has changed since. */
export function FitNote({ note, onRefit }: FitNoteProps) {
  const { editable } = usePanel();
  const words = (
    <>
      {note.fitted} {note.changed}
      {editable &&
        note.refits.map((on) => (
          <>
            {" "}
            <Button look="link" onClick={() => onRefit?.({ on })}>
              {REFITS[on]}
            </Button>
          </>
        ))}
    </>
  );
  return note.changed ? <Note>{words}</Note> : <p class="tl-muted">{words}</p>;
}
