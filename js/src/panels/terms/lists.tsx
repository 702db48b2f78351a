import { useState } from "preact/hooks";
import type { ListsData } from "../../generated/terms";
import { useHost } from "../../kernel/host";
import type { PanelProps } from "../../kernel/panel";
import { Bar, Button, Select, Upload } from "../../ui/controls";
import { count, plural } from "../../ui/format";
import { Note } from "../../ui/frame";

const LISTS = {
  stop_words: ["Stop words", "A word or phrase on each line. These are not counted."],
  phrases: ["Phrases", "A phrase on each line. Each is counted as one term."],
  recodes: ["Merges", "One on each line, such as: recieved -> received"],
  unstemmed: ["Unstemmed", "A word on each line. These are never combined with other forms."],
} as const;

const NAMED = 8; // of the lines that an import removed

export type ListName = keyof typeof LISTS;

/** Text that is typed but not applied, and the list as it stood when the typing began. */
interface Draft {
  text: string;
  seen: string;
}

type Drafts = Partial<Record<ListName, Draft>>;

// Kept for each explorer outside the component, so that they outlast a change of view or tab.
const keptDrafts = new WeakMap<object, Drafts>();

function useDrafts() {
  const owner = useHost().links.terms;
  const [drafts, setDrafts] = useState(keptDrafts.get(owner) ?? {});
  const setDraft = (which: ListName, draft?: Draft) => {
    const changed = { ...keptDrafts.get(owner), [which]: draft };
    keptDrafts.set(owner, changed);
    setDrafts(changed);
  };
  return { drafts, setDraft };
}

/** One of the four lists as plain lines, to edit in bulk, import or export. */
export function Lists({ panel, content, data }: PanelProps<"terms"> & { data: ListsData }) {
  const which = content.options.list;
  const { drafts, setDraft } = useDrafts();
  const [removed, setRemoved] = useState<string[]>([]);
  const draft = drafts[which];
  const [title, hint] = LISTS[which];
  const apply = async () => {
    if (draft && (await panel.send("set_list", { which, ...draft })) !== undefined) setDraft(which);
  };
  const importFile = async (file: { name: string; data: ArrayBuffer }) => {
    const done = await panel.send("import_list", { which, ...file });
    if (!done) return;
    panel.notify(`${count(done.added)} added, ${count(done.removed.length)} removed.`);
    setRemoved(done.removed);
  };
  const putBack = async () => {
    await panel.send("set_list", { which, text: [...removed, data.text].join("\n") });
    setRemoved([]);
  };
  const label = (name: ListName) =>
    `${LISTS[name][0]} (${count(data.sizes[name] ?? 0)})${drafts[name] ? ", not applied" : ""}`;
  return (
    <>
      <Bar>
        <Select
          label="List"
          value={which}
          choices={(Object.keys(LISTS) as ListName[]).map((name) => [name, label(name)] as const)}
          onChange={(list) => panel.setOptions({ list })}
        />
        {panel.editable && (
          <>
            <Button look="primary" disabled={!draft} onClick={apply}>
              Apply
            </Button>
            <Button disabled={!draft} onClick={() => setDraft(which)}>
              Discard
            </Button>
          </>
        )}
        <span class="tl-spacer" />
        {panel.editable && !draft && (
          <Upload accept=".csv,.txt,.tsv" onFile={importFile}>
            Import
          </Upload>
        )}
        <Button disabled={!!draft} onClick={() => panel.send("export_list", { which })}>
          Download
        </Button>
      </Bar>
      {removed.length > 0 && (
        <Note>
          The file replaced this list, and left out {plural(removed.length, "line")}:{" "}
          {removed.slice(0, NAMED).join(", ")}
          {removed.length > NAMED && "…"} <Button onClick={putBack}>Put back</Button>
        </Note>
      )}
      <p class="tl-muted">{hint}</p>
      <textarea
        aria-label={title}
        rows={22}
        spellcheck={false}
        readOnly={!panel.editable}
        value={draft?.text ?? data.text}
        onInput={({ currentTarget }) =>
          setDraft(which, { text: currentTarget.value, seen: draft?.seen ?? data.text })
        }
      />
    </>
  );
}
