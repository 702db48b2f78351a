import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Passage, Segment } from "../../generated/common";
import { directionOf } from "../../ui/direction";
import { tone } from "../../ui/format";
import { Tooltip } from "../../ui/popover";
import { selectedIn } from "../../ui/shadow";

/** One word or several that the reader has picked. */
export interface Pick {
  text: string;
  anchor: Element;
}

const WORD = ".tl-word";
const MOST_WORDS = 8;

function drawSegment({ parts, match, score, note, left_out }: Segment) {
  if (left_out) {
    return (
      <span class="tl-left-out" title="Left out of the analysis">
        {parts}
      </span>
    );
  }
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

/** The word that a passage is shown for: its first match, or else its first. */
export function anchorOf({ start, segments }: Passage): number {
  const before = segments.slice(
    0,
    Math.max(
      segments.findIndex(({ match }) => match),
      0,
    ),
  );
  return before.reduce((words, { parts }) => words + Math.floor(parts.length / 2), start);
}

interface TextProps {
  passages: Passage[];
  words: number;
  /** A word of an opened document, to bring into view. */
  at?: number;
  onPick: (pick: Pick) => void;
}

/**
 * A document's passages. A click picks a word and a drag several; from the keyboard, the arrows
 * move, Shift extends and Enter picks.
 */
export function Text({ passages, words, at, onPick }: TextProps) {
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
      onPick({ anchor, text: textOf(chosen) });
    }
  };

  const clicked = ({ target }: MouseEvent) => {
    const range = box.current && selectedIn(box.current);
    if (range) return pick(allWords().filter((word) => overlaps(range, word)));
    cursor.current = { from: -1, to: -1 };
    const word = (target as Element).closest(WORD);
    if (word) pick([word]);
  };

  const drawCursor = (from: number, to: number) =>
    allWords().forEach((word, place) => {
      const covered = place >= Math.min(from, to) && place <= Math.max(from, to);
      word.toggleAttribute("data-cursor", covered);
    });

  const moveCursor = (from: number, to: number) => {
    cursor.current = { from, to };
    drawCursor(from, to);
    const word = allWords()[to];
    word?.scrollIntoView({ block: "nearest" });
    return word;
  };

  const start = passages[0]?.start ?? 0;
  useEffect(() => {
    if (at === undefined) return;
    const word = moveCursor(at - start, at - start);
    const list = word?.closest(".tl-documents");
    if (word && list) {
      const below = word.getBoundingClientRect().top - list.getBoundingClientRect().top;
      list.scrollBy(0, Math.max(0, below - list.clientHeight / 2)); // so that what follows shows
    }
    return () => {
      moveCursor(-1, -1);
    };
  }, [at, start]);

  const pressed = (event: KeyboardEvent) => {
    const { from, to } = cursor.current;
    const all = allWords();
    const next = wordAfter(event.key, all, to);
    if (next !== undefined) {
      explainAt(moveCursor(event.shiftKey && from >= 0 ? from : next, next));
    } else if (event.key === "Enter" && to >= 0) {
      pick(all.slice(Math.min(from, to), Math.max(from, to) + 1));
    } else if (event.key === "Escape") explain(null);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };

  const drawn = useMemo(
    () =>
      passages.map(({ start, stop, segments }) => (
        <p key={start} dir={directionOf(segments.flatMap(({ parts }) => parts).join(""))}>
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
        onFocus={() => drawCursor(cursor.current.from, cursor.current.to)}
        onBlur={() => {
          drawCursor(-1, -1);
          explain(null);
        }}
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

/** Some words in a row, with the spaces and punctuation between them. */
function textOf(words: Element[]): string {
  const range = new Range();
  range.setStartBefore(words[0] as Element);
  range.setEndAfter(words.at(-1) as Element);
  return range.toString();
}

/** The place of the word that a key leads to from another's, which is -1 before the first key. */
function wordAfter(key: string, words: Element[], from: number): number | undefined {
  const last = words.length - 1;
  const rightward = words[Math.max(from, 0)]?.closest("[dir=rtl]") ? -1 : 1;
  const line = (by: 1 | -1) => {
    const here = words[from]?.getBoundingClientRect();
    let [to, top] = [from, here?.top];
    for (let place = from + by; here && words[place]; place += by) {
      const there = (words[place] as Element).getBoundingClientRect();
      if (Math.abs(there.top - here.top) < here.height / 2) continue;
      if (to !== from && Math.abs(there.top - (top ?? 0)) > here.height / 2) break;
      [to, top] = [place, there.top];
      if (by * rightward > 0 ? there.right > here.left : there.left <= here.left) break;
    }
    return to;
  };
  const moves: Record<string, () => number> = {
    ArrowRight: () => from + rightward,
    ArrowLeft: () => from - rightward,
    ArrowDown: () => line(1),
    ArrowUp: () => line(-1),
    Home: () => 0,
    End: () => last,
  };
  const to = moves[key]?.();
  return to === undefined ? to : Math.max(0, Math.min(to, last));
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
