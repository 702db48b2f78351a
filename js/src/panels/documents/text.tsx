import { useMemo, useRef, useState } from "preact/hooks";
import { tone } from "../../ui/format";
import { Tooltip } from "../../ui/popover";

/** `parts` alternate between gaps and words, starting with a gap. */
interface Segment {
  parts: string[];
  match: boolean;
  score: number | null;
  note: string | null;
}

export interface Passage {
  start: number;
  stop: number;
  segments: Segment[];
}

/** One word or several that the reader has picked. */
export interface Pick {
  text: string;
  anchor: Element;
}

const WORD = ".tl-word";
const MOST_WORDS = 8;

function drawSegment({ parts, match, score, note }: Segment) {
  const pieces = parts.map((part, place) =>
    place % 2 ? <span class="tl-word">{part}</span> : part,
  );
  if (!match && score === null) return pieces;
  return (
    <mark class={`${match ? "tl-match" : ""} ${tone(score)}`} data-note={note ?? undefined}>
      {pieces}
    </mark>
  );
}

interface TextProps {
  passages: Passage[];
  words: number;
  onPick: (pick: Pick) => void;
}

/**
 * A document's passages. A click picks a word and a drag several; from the keyboard, the arrows
 * move, Shift extends and Enter picks.
 */
export function Text({ passages, words, onPick }: TextProps) {
  const box = useRef<HTMLDivElement>(null);
  const cursor = useRef({ from: -1, to: -1 });
  const [explained, explain] = useState<HTMLElement | null>(null);
  const allWords = () => [...(box.current?.querySelectorAll(WORD) ?? [])];
  const explainAt = (element: Element | undefined) =>
    explain(element?.closest("mark[data-note]") ?? null);

  const pick = (chosen: Element[]) => {
    const anchor = chosen.at(-1);
    explain(null);
    if (anchor && chosen.length <= MOST_WORDS) {
      onPick({ anchor, text: chosen.map((word) => word.textContent).join(" ") });
    }
  };

  const clicked = ({ target }: MouseEvent) => {
    const selection = getSelection();
    if (selection && !selection.isCollapsed && box.current?.contains(selection.anchorNode)) {
      return pick(allWords().filter((word) => overlaps(selection.getRangeAt(0), word)));
    }
    const word = (target as Element).closest(WORD);
    if (word) pick([word]);
  };

  const moveCursor = (from: number, to: number) => {
    cursor.current = { from, to };
    const all = allWords();
    all.forEach((word, place) => {
      word.toggleAttribute(
        "data-cursor",
        place >= Math.min(from, to) && place <= Math.max(from, to),
      );
    });
    all[to]?.scrollIntoView({ block: "nearest" });
    explainAt(all[to]);
  };

  const pressed = (event: KeyboardEvent) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const { from, to } = cursor.current;
    if (step) {
      const next = Math.max(0, Math.min(to + step, allWords().length - 1));
      moveCursor(event.shiftKey && from >= 0 ? from : next, next);
    } else if (event.key === "Enter" && to >= 0) {
      pick(allWords().filter((word) => word.hasAttribute("data-cursor")));
    } else return;
    event.preventDefault();
    event.stopPropagation();
  };

  const drawn = useMemo(
    () =>
      passages.map(({ start, stop, segments }) => (
        <p key={start} dir="auto">
          {start > 0 && "… "}
          {segments.map(drawSegment)}
          {stop < words && "…"}
        </p>
      )),
    [passages, words],
  );
  return (
    <>
      {/* biome-ignore lint/a11y/useSemanticElements: the text holds marks, which an input cannot */}
      <div
        ref={box}
        class="tl-passages"
        role="textbox"
        aria-readonly
        aria-multiline
        aria-label="Document. The arrow keys move through its words, and Enter edits one."
        tabIndex={0}
        onClick={clicked}
        onKeyDown={pressed}
        onBlur={() => cursor.current.to >= 0 && moveCursor(-1, -1)}
        onPointerOver={({ target }) => explainAt(target as Element)}
        onPointerLeave={() => explain(null)}
      >
        {drawn}
      </div>
      {explained?.isConnected && (
        <Tooltip anchor={explained} lines={[explained.dataset.note ?? ""]} />
      )}
    </>
  );
}

/** Whether a range covers any letter of a word, and does not merely touch its edge. */
function overlaps(range: Range, word: Element): boolean {
  const text = word.firstChild;
  if (!text || !range.intersectsNode(text)) return false;
  const endsAtStart = range.endContainer === text && range.endOffset === 0;
  const startsAtEnd =
    range.startContainer === text && range.startOffset === text.textContent?.length;
  return !endsAtStart && !startsAtEnd;
}
