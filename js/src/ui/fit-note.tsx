import type { FitNote as FitNoteData } from "../generated/common";
import { usePanel } from "../kernel/panel";
import { Button } from "./controls";
import { Note } from "./frame";

export type { FitNoteData };

const REFITS = {
  same: "Refit on the same rows",
  all: "Refit on all rows",
  selection: "Refit on the selection",
};

/** What a panel's model was fitted on, and what has changed since. `action` refits it. */
export function FitNote({ note, action = "refit" }: { note: FitNoteData; action?: string }) {
  const { editable, send } = usePanel();
  const words = (
    <>
      {note.fitted} {note.changed}
      {editable &&
        note.refits.map((on) => (
          <>
            {" "}
            <Button look="link" onClick={() => send(action, { on })}>
              {REFITS[on]}
            </Button>
          </>
        ))}
    </>
  );
  return note.changed ? <Note>{words}</Note> : <p class="tl-muted">{words}</p>;
}
