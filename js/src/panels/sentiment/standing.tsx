import type { Standing } from "../../generated/sentiment";
import { usePanel } from "../../kernel/panel";
import { Bar, Button } from "../../ui/controls";
import { Note } from "../../ui/frame";

/** Says why there are no scores, and offers the language that the text is in. */
export function StandingNote({ standing }: { standing: Standing }) {
  const { to, editable } = usePanel();
  const { withheld, stated, found, empty } = standing;
  if (found) {
    const name = found.name ?? "another language";
    return (
      <Note>
        <Bar>
          <span>
            This text looks like {name}, not {stated}.
            {withheld && " The English lexicon would misread it, so scores are withheld."}
          </span>
          {editable && (
            <>
              <Button
                look="primary"
                onClick={() => to("toolbar")("set_language", { language: found.code })}
              >
                Read it as {name}
              </Button>
              <Button onClick={() => to("sentiment")("set_language_check", { on: false })}>
                It is {stated}
              </Button>
            </>
          )}
        </Bar>
      </Note>
    );
  }
  if (!empty) return null;
  return (
    <Note>
      The lexicon has no sentiment terms yet, and the built-in ones are English. Click a word in a
      document to score it, or import or paste a list in the Lexicon panel.
    </Note>
  );
}
