import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import type { Restorable } from "../../generated/project";
import type { Panel, Send } from "../../kernel/panel";
import { deleteDraft, markAnswered, readDrafts, writeDraft } from "./storage";

const CHANGED = "termlens-drafts";

/**
 * Copy the work to the browser's storage after each edit, fetching only the parts that changed.
 * Gives the revision last copied, or `null` if the browser refuses. Revision 0 needs no copy.
 */
export function useDrafting(send: Send<"project">, revision: number): number | null {
  const [copied, setCopied] = useState<number | null>(0);
  const work = useRef({ pieces: new Map<string, Blob>(), wanted: 0, queue: Promise.resolve() });
  useEffect(() => {
    const { current } = work;
    const copy = async () => {
      if (!revision || revision !== current.wanted) return;
      const known = current.pieces;
      const reply = await send("draft", { known: [...known.keys()] });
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
export function useRestorable({ send, editable }: Panel<"project">, columns: string) {
  const [drafts, setDrafts] = useState<Restorable[]>([]);
  const refresh = useCallback(async () => {
    if (!editable) return;
    const stored = await readDrafts().catch(() => []);
    const in_browser = stored.map(({ label, saved, answered }) => ({ label, saved, answered }));
    setDrafts((await send("list_drafts", { in_browser })) ?? []);
  }, [send, editable, columns]);
  useEffect(() => {
    refresh();
    addEventListener(CHANGED, refresh);
    return () => removeEventListener(CHANGED, refresh);
  }, [refresh]);

  const offers = drafts.filter((draft) => draft.offered);
  const answer = async () => {
    const ids = offers.map((draft) => draft.id);
    await Promise.allSettled([markAnswered(ids), send("answer_offers", { ids })]);
    announce();
  };
  const fromBrowser = async (id: string) => {
    const file = (await readDrafts()).find((draft) => draft.label.id === id)?.file;
    return file && send("restore_draft", { data: await file.arrayBuffer() });
  };
  const restore = async ({ id, on_disk }: Restorable) => {
    const done = await (on_disk ? send("restore_from_disk", { id }) : fromBrowser(id));
    if (done !== undefined) await answer();
  };
  const remove = async ({ id, on_disk }: Restorable) => {
    await (on_disk ? send("delete_draft", { id }) : deleteDraft(id));
    announce();
  };
  return { drafts, offers, answer, restore, remove };
}

/** Have every list of drafts on the page read the storage again. */
const announce = () => dispatchEvent(new Event(CHANGED));

export function describe(draft: Restorable): string {
  const when = new Date(draft.saved).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return `${when}${draft.same_data ? "" : ", on other rows"}: ${draft.summary}`;
}
