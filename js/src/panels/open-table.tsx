import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Choices, OpenTableContent, Preview } from "../generated/open_table";
import type { PanelProps } from "../kernel/panel";
import { Bar, BarEnd, Button, Checkbox, NumberInput, Select, Upload } from "../ui/controls";
import { count, plural } from "../ui/format";
import { Note, Problem } from "../ui/frame";
import "./open-table.css";

export function OpenTable({ panel, content }: PanelProps<"open_table">) {
  const [preview, setPreview] = useState<Preview | null>(null);
  const [questions, setQuestions] = useState<string[]>([]);
  const [pending, setPending] = useState(0);
  const wanted = useRef(false);
  const ask = async <Result,>(request: Promise<Result>) => {
    setPending((n) => n + 1);
    const result = await request;
    setPending((n) => n - 1);
    return result;
  };
  const show = (next: Preview | undefined, ticked: string[]) => {
    if (!next || !wanted.current) return;
    const kept = ticked.filter((name) => next.columns?.some((column) => column.name === name));
    setPreview(next);
    setQuestions(kept.length ? kept : (next.questions ?? []));
  };
  const upload = async (file: { name: string; data: ArrayBuffer }) => {
    wanted.current = true;
    show(await ask(panel.send("preview", file)), []);
  };
  const close = () => {
    wanted.current = false;
    setPreview(null);
    panel.send("discard");
  };
  const confirm = async () => {
    const opened = await ask(panel.send("confirm", { questions }));
    close();
    if (opened) panel.notify(opened);
  };
  return (
    <>
      <Upload accept={content.accept} onFile={upload}>
        Open table…
      </Upload>
      {preview && (
        <PreviewDialog
          {...{ content, preview, questions }}
          busy={pending > 0}
          onQuestions={setQuestions}
          onChoices={async (choices) =>
            show(await ask(panel.send("revise", { choices })), questions)
          }
          onOpen={confirm}
          onClose={close}
        />
      )}
    </>
  );
}

interface DialogProps {
  content: OpenTableContent;
  preview: Preview;
  questions: string[];
  busy: boolean;
  onQuestions: (questions: string[]) => void;
  onChoices: (choices: Choices) => void;
  onOpen: () => void;
  onClose: () => void;
}

function PreviewDialog(props: DialogProps) {
  const { preview, questions, busy } = props;
  const box = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = box.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  const title = `Open ${preview.name}`;
  return (
    <dialog
      ref={box}
      class="tl-popover tl-preview"
      aria-label={title}
      aria-busy={busy}
      onCancel={props.onClose}
    >
      <h2>{title}</h2>
      <Reading {...props} />
      {preview.problem && <Problem message={preview.problem} />}
      {preview.notes.length > 0 && <Note>{preview.notes.join(" ")}</Note>}
      {preview.top.length > 0 && <Top preview={preview} />}
      {preview.columns && <Columns {...props} />}
      <Bar>
        <span role="status" class="tl-muted tl-preview-status">
          {busy
            ? "Reading…"
            : preview.columns &&
              (questions.length
                ? `Text to analyse: ${questions.map((name) => `“${name}”`).join(", ")}`
                : preview.columns.some(mayBeText)
                  ? "Tick at least one column of text."
                  : "No column shown here holds text.")}
        </span>
        <BarEnd>
          <Button onClick={props.onClose}>Cancel</Button>
          <Button look="primary" disabled={busy || !questions.length} onClick={props.onOpen}>
            Open
          </Button>
        </BarEnd>
      </Bar>
    </dialog>
  );
}

function Reading({ content, preview, onChoices }: DialogProps) {
  const { found, choices, sheets } = preview;
  const rows = (name: "skip_rows" | "header_rows", label: string) =>
    name in found && (
      <NumberInput
        label={label}
        value={choices[name] ?? found[name] ?? 0}
        min={0}
        max={content.most[name]}
        onChange={(value) => onChoices({ ...choices, [name]: value })}
      />
    );
  return (
    <Bar>
      {sheets.length > 1 && (
        <Select
          label="Sheet"
          value={found.sheet ?? choices.sheet ?? ""}
          choices={sheets}
          onChange={(sheet) =>
            onChoices({ sheet, encoding: null, skip_rows: null, header_rows: null, text: [] })
          }
        />
      )}
      {"encoding" in found && (
        <Select
          label="Encoding"
          value={choices.encoding ?? found.encoding ?? null}
          choices={[
            ...(found.encoding ? [] : [[null, "As the file says"] as const]),
            ...Object.entries(content.encodings),
          ]}
          onChange={(encoding) => onChoices({ ...choices, encoding })}
        />
      )}
      {rows("skip_rows", "Rows above the header")}
      {rows("header_rows", "Header rows")}
    </Bar>
  );
}

/** The first rows as they stand in the file, each with what was made of it. */
function Top({ preview: { top, found } }: { preview: Preview }) {
  const skipped = found.skip_rows ?? 0;
  const part = (number: number) =>
    number <= skipped
      ? "Left out"
      : number <= skipped + (found.header_rows ?? 0)
        ? "Header"
        : "Data";
  return (
    <>
      <h3>The top of the file</h3>
      <section class="tl-preview-grid" aria-label="The top of the file">
        <table>
          <tbody>
            {top.map(([number, cells]) => (
              <tr key={number} data-part={part(number)}>
                <th scope="row">
                  {number} · {part(number)}
                </th>
                <Cells cells={cells} />
              </tr>
            ))}
          </tbody>
        </table>
      </section>
    </>
  );
}

const mayBeText = ({ kind }: { kind: string }) => kind === "text" || kind === "category";

function Columns({ preview, questions, onQuestions }: DialogProps) {
  const { columns = [], rows = 0, width = 0 } = preview;
  const grid = useRef<HTMLElement>(null);
  // In a wide export the comments are far to the right.
  useEffect(() => {
    const first = grid.current?.querySelector("th:has(:checked)");
    first?.scrollIntoView({ inline: "nearest", block: "nearest" });
  }, [preview]);
  const tick = (name: string, on: boolean) =>
    onQuestions(on ? [...questions, name] : questions.filter((each) => each !== name));
  return (
    <>
      <h3>
        The table: {plural(rows, "row")}, {plural(width, "column")}
        {width > columns.length && ` (${count(columns.length)} shown)`}.
        {columns.some(mayBeText) && " Tick each question to analyse."}
      </h3>
      <section ref={grid} class="tl-preview-grid" aria-label="The table">
        <table>
          <thead>
            <tr>
              {columns.map(({ name, label, kind }) => (
                <th key={name} scope="col" title={label ?? name}>
                  {mayBeText({ kind }) || questions.includes(name) ? (
                    <Checkbox
                      label={name}
                      value={questions.includes(name)}
                      onChange={(on) => tick(name, on)}
                    />
                  ) : (
                    name
                  )}
                  {label && <div class="tl-muted">{label}</div>}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {columns[0]?.cells.map((_, row) => (
              <tr key={row}>
                <Cells cells={columns.map(({ cells }) => cells[row] ?? "")} />
              </tr>
            ))}
          </tbody>
        </table>
      </section>
    </>
  );
}

function Cells({ cells }: { cells: string[] }) {
  return cells.map((cell, place) => (
    <td key={place} dir="auto" title={cell}>
      {cell}
    </td>
  ));
}
