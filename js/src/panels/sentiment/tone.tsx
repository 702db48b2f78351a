import type { ToneContent } from "../../generated/tone";
import { useWatched } from "../../kernel/panel";
import { Button } from "../../ui/controls";
import { Note, Problem } from "../../ui/frame";

const ALONE = "Sentiment scores are the lexicon’s alone";

/** Has the kernel read the text for its tone, and says so until the scores are final. */
export function ToneNote() {
  const { panel, content } = useWatched("tone");
  const { phase, message, fraction } = panel.status;
  const again = () => panel.send("retry");
  if (phase === "failed") {
    return (
      <Problem message={`${ALONE}. ${message}`}>
        <Button onClick={again}>Try again</Button>
      </Problem>
    );
  }
  if (!(content as Partial<ToneContent>).unread) return null;
  return (
    <Note>
      {phase === "cancelled" ? (
        <span class="tl-field" role="status">
          {ALONE}, since the reading for meaning was cancelled. Exports will finish it.
          <Button onClick={again}>Resume</Button>
        </span>
      ) : (
        <span class="tl-field" role="status">
          {ALONE} until the text has been read for meaning.
          <progress value={fraction ?? undefined} aria-label="Reading for meaning" />
          <Button onClick={() => panel.send("cancel")}>Cancel</Button>
        </span>
      )}
    </Note>
  );
}
