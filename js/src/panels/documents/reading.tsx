import type { Reading } from "../../generated/documents";
import { Button, Pager } from "../../ui/controls";
import { count } from "../../ui/format";

interface ReadingProps {
  reading: Reading;
  words: number;
  matches: number;
  /** Words to a page. */
  size: number;
  onGo: (word: number) => void;
  onClose: () => void;
}

/** Stays in sight above an opened document, to go through its matches and its pages. */
export function ReadingBar({ reading, words, matches, size, onGo, onClose }: ReadingProps) {
  const step = (label: string, to: number | null, arrow: string) => (
    <Button look="quiet" label={label} disabled={to === null} onClick={() => onGo(to ?? 0)}>
      {arrow}
    </Button>
  );
  return (
    <div class="tl-reading tl-bar">
      <Button look="link" onClick={onClose}>
        Show less
      </Button>
      {matches > 0 && (
        <span class="tl-pager">
          {reading.match === null ? "Matches: " : `Match ${count(reading.match)} of `}
          {count(matches)}
          {step("Previous match", reading.previous, "↑")}
          {step("Next match", reading.next, "↓")}
        </span>
      )}
      <span class="tl-spacer" />
      {words > size && (
        <Pager
          of="Words"
          page={Math.floor(reading.at / size)}
          size={size}
          total={words}
          onPage={(page) => onGo(page * size)}
        />
      )}
    </div>
  );
}
