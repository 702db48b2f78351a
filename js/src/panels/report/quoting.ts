import { useEffect, useState } from "preact/hooks";
import { useHost } from "../../kernel/host";

const withoutQuotes = new Set<string>();
const listeners = new Set<() => void>();

/** Whether exports quote documents: one choice for an explorer's Report tab and Export menu. */
export function useQuoting(): [boolean, (on: boolean) => void] {
  const explorer = useHost().id;
  const [, redraw] = useState({});
  useEffect(() => {
    const changed = () => redraw({});
    listeners.add(changed);
    return () => listeners.delete(changed);
  }, []);
  const choose = (on: boolean) => {
    if (on) withoutQuotes.delete(explorer);
    else withoutQuotes.add(explorer);
    for (const changed of listeners) changed();
  };
  return [!withoutQuotes.has(explorer), choose];
}
