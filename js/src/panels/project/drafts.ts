import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import type { Panel, Send } from "../../kernel/panel";
import { type Draft, type Label, markAnswered, readDrafts, writeDraft } from "./storage";

export interface Restorable extends Draft {
  offered: boolean;
  same_data: boolean;
}

interface Pieces {
  label: Label;
  pieces: [key: string, text: string | null][];
}

const CHANGED = "termlens-drafts";

/**
 * Copy the work to the browser's storage after each edit, fetching only the parts that changed.
 * Gives the revision last copied, or `null` if the browser refuses. Revision 0 needs no copy.
 */
export function useDrafting(send: Send, revision: number): number | null {
  const [copied, setCopied] = useState<number | null>(0);
  const work = useRef({ pieces: new Map<string, Blob>(), wanted: 0, queue: Promise.resolve() });
  useEffect(() => {
    const { current } = work;
    const copy = async () => {
      if (!revision || revision !== current.wanted) return;
      const known = current.pieces;
      const reply = await send<Pieces>("draft", { known: [...known.keys()] });
      if (!reply) return;
      current.pieces = new Map(
        reply.pieces.map(([key, text]) => [key, known.get(key) ?? new Blob([text ?? ""])]),
      );
      await writeDraft(reply.label, new Blob([...current.pieces.values()]));
      setCopied(revision);
    };
    current.wanted = revision;
    current.queue = current.queue.then(copy).catch(() => setCopied(null));
  }, [send, revision]);
  return copied;
}

/** The drafts that suit this explorer, newest first, and what can be done with them. */
export function useRestorable({ send, editable }: Panel, columns: string) {
  const [drafts, setDrafts] = useState<Restorable[]>([]);
  const refresh = useCallback(async () => {
    const stored = editable ? await readDrafts().catch(() => []) : [];
    const byId = new Map(stored.map((draft) => [draft.label.id, draft]));
    const labels = stored.map((draft) => draft.label).filter((label) => label.columns === columns);
    type Verdict = { id: string; offered: boolean; same_data: boolean };
    const verdicts = labels.length ? await send<Verdict[]>("sort_drafts", { drafts: labels }) : [];
    setDrafts((verdicts ?? []).map((each) => ({ ...(byId.get(each.id) as Draft), ...each })));
  }, [send, editable, columns]);
  useEffect(() => {
    refresh();
    addEventListener(CHANGED, refresh);
    return () => removeEventListener(CHANGED, refresh);
  }, [refresh]);

  const offers = drafts.filter((draft) => draft.offered && !draft.answered);
  const answer = () => markAnswered(offers.map((draft) => draft.label.id)).then(announce);
  const restore = async (draft: Draft) => {
    const done = await send("restore_draft", { data: await draft.file.arrayBuffer() });
    if (done !== undefined) await answer();
  };
  return { drafts, offers, answer, restore };
}

/** Have every list of drafts on the page read the storage again. */
export const announce = () => dispatchEvent(new Event(CHANGED));

export function describe(draft: Restorable): string {
  const when = new Date(draft.saved).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return `${when}${draft.same_data ? "" : ", on other rows"}: ${draft.label.summary}`;
}
