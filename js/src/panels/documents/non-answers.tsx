import { useState } from "preact/hooks";
import type { PanelProps } from "../../kernel/panel";
import { Bar, Button } from "../../ui/controls";
import { count, plural } from "../../ui/format";
import { Menu } from "../../ui/popover";

/** How many rows are non-answers, what they say, and the list that decides. */
export function NonAnswers({ panel, content }: PanelProps<"toolbar">) {
  const data = content.nonAnswers;
  const [draft, setDraft] = useState<string | null>(null);
  const set = async (entries: string[] | null) => {
    if ((await panel.send("set_non_answers", { entries })) !== undefined) setDraft(null);
  };
  if (!data.count && !panel.editable) return null;
  return (
    <Menu label={plural(data.count, "non-answer")}>
      {(close) => (
        <div class="tl-non-answers">
          <p class="tl-muted">
            An answer that says only something on the list is counted apart, as an empty one is.
          </p>
          <section>
            <h3>In this question</h3>
            <dl>
              {data.wordings.map(([text, rows]) => (
                <div key={text}>
                  <dt>{text}</dt>
                  <dd>{count(rows)}</dd>
                </div>
              ))}
            </dl>
            <Bar>
              <Button
                disabled={!data.count}
                onClick={() => {
                  panel.send("show_non_answers");
                  close();
                }}
              >
                Show these rows
              </Button>
            </Bar>
          </section>
          <section>
            <h3>The list, one on each line</h3>
            <textarea
              aria-label="List of non-answers"
              spellcheck={false}
              readOnly={!panel.editable}
              value={draft ?? data.entries.join("\n")}
              onInput={({ currentTarget }) => setDraft(currentTarget.value)}
            />
            {panel.editable && (
              <Bar>
                <Button
                  look="primary"
                  disabled={draft === null}
                  onClick={() => draft !== null && set(draft.split("\n"))}
                >
                  Apply
                </Button>
                <Button disabled={data.builtIn && draft === null} onClick={() => set(null)}>
                  Use the built-in list
                </Button>
              </Bar>
            )}
          </section>
        </div>
      )}
    </Menu>
  );
}
