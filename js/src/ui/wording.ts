import { useEffect, useState } from "preact/hooks";
import type { ToolbarContent } from "../generated/toolbar";
import { useHost } from "../kernel/host";

const LONGEST = 90;

/**
 * Choices with their question's wording, as "Q2: Why?", if they are a list of columns. A group or
 * a term that merely shares a column's name stands among other words, and is left alone.
 */
export function useWording(choices: string[]): string[] {
  const link = useHost().links.toolbar;
  const read = () => link.content as Partial<ToolbarContent>;
  const [, setSeen] = useState(read().labels);
  useEffect(() => {
    if (!read().kinds) link.tell("watch", { version: link.status.version }); // a panel shown alone
    return link.subscribe(() => {
      const { labels } = read();
      setSeen((seen) => (JSON.stringify(seen) === JSON.stringify(labels) ? seen : labels));
    });
  }, [link]);
  const { kinds = {}, labels = {} } = read();
  const columns = choices.filter((choice) => Object.hasOwn(kinds, choice));
  if (2 * columns.length < Math.min(choices.length, Object.keys(kinds).length)) return choices;
  return choices.map((choice) =>
    Object.hasOwn(labels, choice) ? `${choice}: ${shortened(labels[choice] ?? "")}` : choice,
  );
}

/** The middle goes, since the items of a grid differ at the end. */
function shortened(text: string): string {
  const letters = [...text];
  if (letters.length <= LONGEST) return text;
  return `${letters.slice(0, LONGEST - 35).join("")}…${letters.slice(-34).join("")}`;
}
