import { useState } from "preact/hooks";
import type { OtherQuestion, Quoting, ShownPage, ShownQuote } from "../generated/report";
import { type PanelProps, usePanel } from "../kernel/panel";
import { Chart } from "../ui/chart";
import { Bar, BarEnd, Button, Checkbox, Select, TextInput } from "../ui/controls";
import { Note } from "../ui/frame";
import { useQuoting } from "./report/quoting";
import "./report/report.css";

export function Report(props: PanelProps<"report">) {
  const { panel, content } = props;
  const [passages, setPassages] = useQuoting();
  const share = panel.to("share");
  return (
    <div class="tl-report">
      <Bar>
        {panel.editable ? (
          <TextInput
            label="Title"
            value={content.title}
            placeholder={content.heading}
            onChange={(title) => panel.send("set_title", { title })}
          />
        ) : (
          <h2>{content.title || content.heading}</h2>
        )}
        <Rows {...props} />
      </Bar>
      <Bar>
        <Button look="primary" onClick={() => share("deck", { passages })}>
          ↓ PowerPoint
        </Button>
        <Button onClick={() => share("report", { passages })}>↓ HTML</Button>
        {panel.editable && <Button onClick={() => share("workbook", { passages })}>↓ Excel</Button>}
        <Checkbox label="Include quotes" value={passages} onChange={setPassages} />
        {panel.editable && content.pinned && (
          <BarEnd>
            <Button onClick={() => panel.send("pin_overview")}>Add the Overview’s pages</Button>
          </BarEnd>
        )}
      </Bar>
      {panel.editable && !content.pinned && (
        <p class="tl-muted">
          With nothing pinned, the report is the Overview. To make your own, press Pin on any chart,
          table, finding or document.
        </p>
      )}
      {content.pages.map((page, at) => (
        <Page key={page.id} page={page} at={at} of={content.pages.length} passages={passages} />
      ))}
      {passages && content.appendix && <Appendix appendix={content.appendix} />}
      {content.other_questions?.map((question) => (
        <Question key={question.name} question={question} passages={passages} />
      ))}
    </div>
  );
}

/** The report keeps the selection that it was given, whatever is selected later. */
function Rows({ panel, content }: PanelProps<"report">) {
  const { selection, on_screen } = content;
  if (!panel.editable) return selection ? <span class="tl-muted">{selection}</span> : null;
  const choices: [string, string][] = [["all", "All rows"]];
  if (selection) choices.push(["kept", selection]);
  if (on_screen && on_screen !== selection) choices.push(["new", `The selection: ${on_screen}`]);
  return (
    <Select
      key={selection}
      label="Report on"
      value={selection ? "kept" : "all"}
      choices={choices}
      onChange={(rows) => rows === "kept" || panel.send("use_selection", { on: rows === "new" })}
    />
  );
}

function Page(props: { page: ShownPage; at: number; of: number; passages: boolean }) {
  const { page, at, of } = props;
  const { send, editable } = usePanel<"report">();
  const { id } = page;
  const name = `page ${at + 1}`;
  return (
    <section class="tl-report-page" aria-label={`Page ${at + 1}`}>
      <header>
        <span class="tl-muted">{at + 1}</span>
        {editable && !page.problem ? (
          <Words
            label={`Title of ${name}`}
            value={page.title || page.heading}
            longest={300}
            onChange={(title) =>
              send("title_page", { page: id, title: title === page.heading ? "" : title })
            }
          />
        ) : (
          <h3>{page.problem ? page.heading : page.title || page.heading}</h3>
        )}
        {editable &&
          ([-1, 1] as const).map((by) => (
            <Button
              key={by}
              look="quiet"
              label={`Move ${name} ${by < 0 ? "up" : "down"}`}
              disabled={at + by < 0 || at + by >= of}
              onClick={() => send("move", { page: id, by })}
            >
              {by < 0 ? "↑" : "↓"}
            </Button>
          ))}
        {editable && (
          <Button
            look="quiet"
            label={`Remove ${name}`}
            onClick={() => send("remove", { page: id })}
          >
            Remove
          </Button>
        )}
      </header>
      {page.problem && <Note>{page.problem} The pin is kept, with its title and comment.</Note>}
      {editable ? (
        <Words
          label={`Comment on ${name}`}
          placeholder="Add a comment"
          value={page.comment}
          longest={2000}
          onChange={(comment) => send("comment", { page: id, comment })}
        />
      ) : (
        page.comment && <p>{page.comment}</p>
      )}
      {page.findings.map((finding) => (
        <p key={finding}>{finding}</p>
      ))}
      {page.chart && <Chart figure={page.chart} label={page.title || page.heading} />}
      {page.rows.length > 0 && <Cells page={page} />}
      {props.passages && <Quotes page={page} />}
    </section>
  );
}

function Appendix({ appendix }: { appendix: Quoting }) {
  if (!appendix.quotes.length && !appendix.can_restore) return null;
  return (
    <section class="tl-report-page" aria-label="Quotes in the appendix">
      <header>
        <h3>Also quoted in the HTML report’s appendix</h3>
      </header>
      <Quotes page={appendix} />
    </section>
  );
}

/** Another question's pages are exported too, so its quotes are shown. */
function Question({ question, passages }: { question: OtherQuestion; passages: boolean }) {
  const { to, editable } = usePanel<"report">();
  const { name, pages, quotes } = question;
  return (
    <section class="tl-report-page" aria-label={`Pages on ${name}`}>
      <header>
        <h3>
          Then {pages} {pages === 1 ? "page" : "pages"} on “{name}”
        </h3>
        <Button look="quiet" onClick={() => to("toolbar")("switch_question", { column: name })}>
          {editable ? "See and edit them" : "See them"}
        </Button>
      </header>
      {passages &&
        quotes.map((quote, at) => (
          <blockquote key={at}>
            <Said {...quote} />
          </blockquote>
        ))}
    </section>
  );
}

function Said({ text, reason }: ShownQuote) {
  return (
    <p>
      <span dir="auto">“{text}”</span> <span class="tl-muted">{reason}</span>
    </p>
  );
}

interface WordsProps {
  label: string;
  value: string;
  longest: number;
  placeholder?: string;
  onChange: (value: string) => unknown;
}

/** A paragraph that is edited in place, and sent on Enter or on leaving it. */
function Words({ label, value, longest, placeholder, onChange }: WordsProps) {
  const [draft, setDraft] = useState<{ text: string; from: string } | null>(null);
  const text = draft?.from === value ? draft.text : value;
  return (
    <div class="tl-report-words" data-text={text}>
      <textarea
        aria-label={label}
        rows={1}
        maxLength={longest}
        placeholder={placeholder}
        value={text}
        onInput={({ currentTarget }) => setDraft({ text: currentTarget.value, from: value })}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.isComposing) return;
          event.preventDefault();
          event.currentTarget.blur();
        }}
        onBlur={async () => {
          if (text !== value) await onChange(text);
          setTimeout(() => setDraft((now) => (now === draft ? null : now)), 500);
        }}
      />
    </div>
  );
}

function Cells({ page }: { page: ShownPage }) {
  const kinds = page.columns.map((_, at) =>
    page.rows.every((row) => /^[-+−–<\d.,%]*$/.test(row[at] ?? "")) ? "number" : "text",
  );
  return (
    <div class="tl-table">
      <div class="tl-scroll">
        <table aria-label={page.title || page.heading}>
          <thead>
            <tr>
              {page.columns.map((column, at) => (
                <th key={at} scope="col" class={`tl-kind-${kinds[at]}`}>
                  {column}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {page.rows.map((row, place) => (
              <tr key={place}>
                {row.map((cell, at) => (
                  <td key={at} class={`tl-kind-${kinds[at]}`}>
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}

function Quotes({ page }: { page: Quoting }) {
  const { send, editable } = usePanel<"report">();
  const reject = (row: number, swap: boolean) => send("reject_quote", { page: page.id, row, swap });
  return (
    <>
      {page.quotes.map(({ row, text, reason }) => (
        <blockquote key={`${row} ${reason}`}>
          <Said row={row} text={text} reason={reason} />
          {editable && page.can_swap && (
            <Button look="quiet" title="Quote another instead" onClick={() => reject(row, true)}>
              Swap
            </Button>
          )}
          {editable && (
            <Button look="quiet" title="Leave this quote out" onClick={() => reject(row, false)}>
              Drop
            </Button>
          )}
        </blockquote>
      ))}
      {editable && page.can_restore && (
        <Bar>
          <Button look="quiet" onClick={() => send("restore_quotes", { page: page.id })}>
            Restore the first quotes
          </Button>
        </Bar>
      )}
    </>
  );
}
