/** A published app's drafts, in IndexedDB, which holds far more than localStorage's 5 MB. */

import type { Label } from "../../generated/project";

export interface Draft {
  label: Label;
  saved: number;
  /** Whether the reader has answered an offer to restore it. */
  answered: boolean;
  file: Blob;
}

const STORE = "drafts";
const MOST_ANSWERED = 20;
const MOST_UNANSWERED = 200;

let database: Promise<IDBDatabase> | undefined;

function open(): Promise<IDBDatabase> {
  database ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("termlens", 1);
    request.onupgradeneeded = () =>
      request.result.createObjectStore(STORE, { keyPath: "label.id" });
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  return database;
}

/** Run `work` on the drafts, newest first, in one transaction, so that other tabs cannot cut in. */
async function withDrafts(
  work: (drafts: Draft[], store: IDBObjectStore) => void,
): Promise<Draft[]> {
  const transaction = (await open()).transaction(STORE, "readwrite");
  const store = transaction.objectStore(STORE);
  const all: IDBRequest<Draft[]> = store.getAll();
  let drafts: Draft[] = [];
  all.onsuccess = () => {
    drafts = all.result.toSorted((a, b) => b.saved - a.saved);
    work(drafts, store);
  };
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(drafts);
    transaction.onabort = () => reject(transaction.error);
  });
}

export const readDrafts = () => withDrafts(() => {});

export const writeDraft = (label: Label, file: Blob) =>
  withDrafts((drafts, store) => {
    const others = drafts.filter((draft) => draft.label.id !== label.id);
    const surplus = [
      ...others.filter((draft) => draft.answered).slice(MOST_ANSWERED),
      ...others.filter((draft) => !draft.answered).slice(MOST_UNANSWERED),
    ];
    for (const draft of surplus) store.delete(draft.label.id);
    store.put({ label, file, saved: Date.now(), answered: false } satisfies Draft);
  });

export const markAnswered = (ids: string[]) =>
  withDrafts((drafts, store) => {
    for (const draft of drafts) {
      if (ids.includes(draft.label.id)) store.put({ ...draft, answered: true });
    }
  });

export const deleteDraft = (id: string) => withDrafts((_, store) => store.delete(id));
