import { useEffect, useState } from "preact/hooks";
import type { Entry } from "../../generated/documents";
import { usePanel } from "../../kernel/panel";
import { Bar, Button } from "../../ui/controls";
import { score, tone } from "../../ui/format";
import { Popover } from "../../ui/popover";
import type { Pick } from "./text";

const SCORES = [-90, -60, -30, 30, 60, 90];
const USUAL_FACTOR = 1.3;
const LONGEST_HIGHLIGHT = 200;

function describeEntry({ list, value }: Entry): string {
  if (list === "sentiment") return `scores ${score(value ?? 0)}`;
  if (list === "intensifier") return `intensifies × ${value}`;
  return list === "negator" ? "is a negator" : "is not in the lexicon";
}

interface WordMenuProps {
  pick: Pick;
  onPick: (pick: Pick) => void;
  onClose: () => void;
}

/** What can be done with the words picked in a document. */
export function WordMenu({ pick, onPick, onClose }: WordMenuProps) {
  const { send, to, notify, editable } = usePanel<"documents">();
  const [entry, setEntry] = useState<Entry>();
  useEffect(() => {
    const around = pick.anchor.closest("mark")?.textContent.slice(0, LONGEST_HIGHLIGHT) ?? "";
    const row = Number(pick.anchor.closest("[data-row]")?.getAttribute("data-row") ?? -1);
    send("describe", { text: pick.text, around, row }).then(setEntry);
  }, [pick, send]);
  if (!entry) return null;

  const choices = (texts: string[]) =>
    texts.map((text) => (
      <Button key={text} look="link" onClick={() => onPick({ ...pick, text })}>
        {text}
      </Button>
    ));
  if (entry.parts) {
    return (
      <Popover anchor={pick.anchor} label="Choose a term" onClose={onClose}>
        <div class="tl-word-menu">
          <div>A term cannot run across punctuation. Choose one part:</div>
          <Bar>{choices([...new Set(entry.parts)])}</Bar>
        </div>
      </Popover>
    );
  }

  const { term } = entry;
  const closingTo: typeof to = (name) => {
    onClose();
    return to(name);
  };
  const setList = async (list: Entry["list"], value: number | null = null) => {
    if ((await closingTo("lexicon")("set_entry", { term, list, value })) === undefined) return;
    const effect = await to("lexicon")("last_effect");
    if (effect) notify(effect);
  };
  return (
    <Popover anchor={pick.anchor} label={`Edit ${term}`} onClose={onClose}>
      <div class="tl-word-menu">
        <div>
          <strong>{term}</strong> <span class="tl-muted">{describeEntry(entry)}</span>
        </div>
        {entry.others.length > 0 && (
          <Bar>
            <span class="tl-muted">Also in this phrase:</span>
            {choices(entry.others)}
          </Bar>
        )}
        {editable && (
          <>
            <Bar>
              {SCORES.map((value) => (
                <Button key={value} onClick={() => setList("sentiment", value)}>
                  <span class={tone(value)}>{score(value)}</span>
                </Button>
              ))}
            </Bar>
            <Bar>
              <ValueForm
                label="Score"
                limits={[-100, 100]}
                start={entry.list === "sentiment" ? entry.value : null}
                onSubmit={(value) => setList("sentiment", value)}
              />
              <ValueForm
                label="Intensifier"
                limits={[0, 10]}
                start={entry.list === "intensifier" ? entry.value : USUAL_FACTOR}
                onSubmit={(value) => setList("intensifier", value)}
              />
            </Bar>
            <Bar>
              <Button onClick={() => setList("negator")}>Negator</Button>
              {entry.list && <Button onClick={() => setList(null)}>Remove</Button>}
              <Button onClick={() => closingTo("terms")("add_stop_words", { terms: [term] })}>
                Stop word
              </Button>
              {entry.words > 1 && (
                <Button onClick={() => closingTo("terms")("add_phrases", { terms: [term] })}>
                  Phrase
                </Button>
              )}
            </Bar>
          </>
        )}
        <Bar>
          <Button look="link" onClick={() => closingTo("toolbar")("select_term", { term })}>
            Documents with it
          </Button>
          <Button
            look="link"
            onClick={() => closingTo("toolbar")("select_feature", { feature: term })}
          >
            Sentiment about it
          </Button>
        </Bar>
      </div>
    </Popover>
  );
}

interface ValueFormProps {
  label: string;
  limits: [number, number];
  start: number | null;
  onSubmit: (value: number) => void;
}

function ValueForm({ label, limits: [min, max], start, onSubmit }: ValueFormProps) {
  return (
    <form
      class="tl-field"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(Number(new FormData(event.currentTarget).get("value")));
      }}
    >
      <input
        name="value"
        type="number"
        aria-label={`${label} value`}
        required
        step="any"
        min={min}
        max={max}
        placeholder="other"
        defaultValue={start ?? ""}
      />
      <button type="submit" class="tl-button">
        {label}
      </button>
    </form>
  );
}
