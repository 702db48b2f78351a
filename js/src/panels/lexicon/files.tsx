import { useState } from "preact/hooks";
import type { LexiconContent } from "../../generated/lexicon";
import { usePanel } from "../../kernel/panel";
import { Bar, Button, Select } from "../../ui/controls";
import { Menu } from "../../ui/popover";

export type List = "sentiment" | "intensifier" | "negator";

export function BaseSelect({ base, bases }: Pick<LexiconContent, "base" | "bases">) {
  const { to, editable } = usePanel<"lexicon">();
  return (
    <Select
      label="Built-in lexicon"
      value={base}
      disabled={!editable}
      choices={[...bases, [null, "None"]]}
      onChange={(base) => to("lexicon")("set_base", { base })}
    />
  );
}

const EXAMPLES: Record<List, [string, string]> = {
  sentiment: ["a term and its score, from −100 to 100", "never arrived -70\nspot on 65"],
  intensifier: ["a term and what it multiplies by", "hugely 1.5\na touch 0.7"],
  negator: ["a term", "hardly\nfar from"],
};

interface PasteProps {
  list: List;
  lines: string[];
  replacing: string[];
  onDone: () => void;
}

/** Many entries at once, typed or pasted. It opens with the ticked rows, to edit them as text. */
export function Paste({ list, lines, replacing, onDone }: PasteProps) {
  const { send } = usePanel<"lexicon">();
  const [draft, setDraft] = useState<string | null>(null);
  const text = draft ?? lines.join("\n");
  const [rule, example] = EXAMPLES[list];
  const apply = async (close: () => void) => {
    close();
    // After a bad line, the text is still there to be corrected.
    if (
      (await send("paste", {
        text,
        into: list,
        replacing: replacing.length ? replacing : null,
      })) === undefined
    )
      return;
    setDraft(null);
    onDone();
  };
  return (
    <Menu label={lines.length ? "Edit as text" : "Add terms"}>
      {(close) => (
        <div class="tl-stack tl-wording">
          <p>On each line, {rule}. You can paste from a spreadsheet.</p>
          <textarea
            aria-label="Terms, one to a line"
            rows={10}
            spellcheck={false}
            placeholder={example}
            value={text}
            onInput={(event) => setDraft(event.currentTarget.value)}
          />
          <Bar>
            <Button look="primary" disabled={!text.trim()} onClick={() => apply(close)}>
              Apply
            </Button>
          </Bar>
        </div>
      )}
    </Menu>
  );
}
