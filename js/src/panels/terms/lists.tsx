import { useState } from "preact/hooks";
import { Bar, Button, Select, Upload } from "../../ui/controls";
import { count } from "../../ui/format";
import type { TermsProps } from "../terms";

const LISTS = {
  stop_words: ["Stop words", "A word or phrase on each line. These are not counted."],
  phrases: ["Phrases", "A phrase on each line. Each is counted as one term."],
  recodes: ["Merges", "One on each line, such as: recieved -> received"],
  unstemmed: ["Unstemmed", "A word on each line. These are never combined with other forms."],
} as const;

export type ListName = keyof typeof LISTS;

export interface ListsData {
  text: string;
  sizes: Record<ListName, number>;
}

/** One of the four lists as plain lines, to edit in bulk, import or export. */
export function Lists({ panel, content, data }: TermsProps & { data: ListsData }) {
  const which = content.options.list;
  const [draft, setDraft] = useState<string | null>(null);
  const [title, hint] = LISTS[which];
  const apply = async () => {
    if ((await panel.send("set_list", { which, text: draft })) !== undefined) setDraft(null);
  };
  return (
    <>
      <Bar>
        <Select
          label="List"
          value={which}
          disabled={draft !== null}
          choices={(Object.keys(LISTS) as ListName[]).map(
            (name) => [name, `${LISTS[name][0]} (${count(data.sizes[name])})`] as const,
          )}
          onChange={(list) => panel.setOptions({ list })}
        />
        {panel.editable && (
          <>
            <Button look="primary" disabled={draft === null} onClick={apply}>
              Apply
            </Button>
            <Button disabled={draft === null} onClick={() => setDraft(null)}>
              Discard
            </Button>
          </>
        )}
        <span class="tl-spacer" />
        {panel.editable && draft === null && (
          <Upload
            accept=".csv,.txt,.tsv"
            onFile={(file) => panel.send("import_list", { which, ...file })}
          >
            Add from a file
          </Upload>
        )}
        <Button onClick={() => panel.send("export_list", { which })}>Download</Button>
      </Bar>
      <p class="tl-muted">{hint}</p>
      <textarea
        aria-label={title}
        rows={22}
        spellcheck={false}
        readOnly={!panel.editable}
        value={draft ?? data.text}
        onInput={({ currentTarget }) => setDraft(currentTarget.value)}
      />
    </>
  );
}
