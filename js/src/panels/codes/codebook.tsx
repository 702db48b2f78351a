import { useState } from "preact/hooks";
import type { CodebookRow, CodebookView, ConflictsView, ProposalView } from "../../generated/codes";
import type { PanelProps } from "../../kernel/panel";
import { Chart } from "../../ui/chart";
import { Bar, Button, Checkbox, Upload } from "../../ui/controls";
import { count, percent } from "../../ui/format";
import { Empty } from "../../ui/frame";
import { Menu } from "../../ui/popover";
import { Table } from "../../ui/table";
import { Conflicts } from "./conflicts";
import { type Editing, Editor } from "./editor";
import { useQueue } from "./keyboard";
import { Accuracy, SharesNote } from "./learning";
import { Proposal, usePropose } from "./proposal";

type Props = PanelProps<"codes", CodebookView>;

/** Who gave a code, in the order of the chart's traces. */
const SOURCES = ["person", "rule", "model"] as const;
const NEW_CODE: Editing = { was: null, name: "", rule: "", group: "", description: "" };

export function Codebook(props: PanelProps<"codes", CodebookView | ConflictsView | ProposalView>) {
  const { panel, content } = props;
  if ("conflicts" in content) return <Conflicts data={content.conflicts} />;
  if ("proposal" in content) return <Proposal panel={panel} content={content} />;
  return <Codes panel={panel} content={content} />;
}

function Codes(props: Props) {
  const { panel, content } = props;
  const [editing, edit] = useState<Editing | null>(null);
  const openQueue = useQueue();
  const list = (
    name: string | null | undefined,
    more: { group?: boolean; source?: (typeof SOURCES)[number] },
  ) => (name ? panel.send("list_code", { name, ...more }) : openQueue());
  const open = ({ code, rule_text, group }: CodebookRow) =>
    edit({
      was: code,
      name: code,
      rule: rule_text,
      group,
      description: content.codes.find(({ name }) => name === code)?.description ?? "",
    });

  return (
    <>
      {panel.editable && <Commands {...props} onNew={() => edit(NEW_CODE)} />}
      {editing && (
        <Editor
          key={editing.was}
          editing={editing}
          draft={content.draft}
          meaning={content.meaning}
          groups={content.groups}
          codes={content.codes}
          onClose={() => edit(null)}
        />
      )}
      {!content.hasCodes && !editing && (
        <Empty>
          There are no codes yet.
          {panel.editable &&
            " Write one, let termlens propose some, import them, or type a name under any answer."}
        </Empty>
      )}
      {content.hasCodes && (
        <>
          <Coverage {...props} />
          {content.learning && <Accuracy learning={content.learning} />}
          <Table
            data={content.table}
            label="Codes"
            onPick={({ kind, code }) =>
              list(kind === "uncoded" ? null : code, { group: kind === "group" })
            }
            isPicked={({ kind, code }) => kind !== "uncoded" && code === content.picked}
            cells={{
              code: ({ kind, code, group }) => (
                <button type="button" class="tl-code-name" data-kind={kind} data-nested={!!group}>
                  {code}
                </button>
              ),
              rule_text: (row) =>
                row.kind === "code" && panel.editable ? (
                  <Button look="quiet" title={`Edit ${row.code}`} onClick={() => open(row)}>
                    <span class="tl-unseen">Edit {row.code}: </span>✎{" "}
                    {row.rule_text || (content.meaning ? "By meaning" : "No rule")}
                  </Button>
                ) : (
                  row.rule_text
                ),
            }}
          />
          {content.shares && <SharesNote shares={content.shares} offer={!content.learning} />}
          <Chart
            figure={content.chart}
            label="Answers by code"
            onClick={({ y, curveNumber }) =>
              list(content.charted[Number(y)], { source: SOURCES[curveNumber] })
            }
          />
        </>
      )}
    </>
  );
}

function Commands({ panel, content, onNew }: Props & { onNew: () => void }) {
  const { send, notify } = panel;
  const propose = usePropose();
  const importColumn = async (column: string) => {
    const warning = await send("import_column", { column });
    if (warning) notify(warning);
  };
  const importFile = async (file: { name: string; data: ArrayBuffer }) => {
    const outcome = await send("import_codebook", file);
    if (outcome) notify(outcome);
  };
  const fromSelection = async () => {
    const name = await send("code_from_selection");
    if (name) notify(`Added the code “${name}”.`);
  };
  return (
    <Bar>
      <Button look="primary" onClick={onNew}>
        New code
      </Button>
      <Button
        disabled={!content.selection.length}
        title={`Make a code from ${content.selection.join(" and ") || "a selected term, topic or cluster"}`}
        onClick={fromSelection}
      >
        From selection
      </Button>
      <Button
        title={content.hasCodes ? "Look for themes among the uncoded answers" : undefined}
        onClick={() => propose()}
      >
        {content.hasCodes ? "Propose more" : "Propose codes"}
      </Button>
      <Menu label="Import">
        {(close) => (
          <div class="tl-list">
            <Upload accept=".json,.csv" onFile={(file) => importFile(file).then(close)}>
              A codebook, or a colleague’s project…
            </Upload>
            {content.columns.length > 0 && <span class="tl-muted">Or a coded column:</span>}
            {content.columns.map((column) => (
              <Button key={column} look="quiet" onClick={() => importColumn(column).then(close)}>
                {column}
              </Button>
            ))}
          </div>
        )}
      </Menu>
      <Menu label="Download" disabled={!content.hasCodes}>
        {(close) => (
          <div class="tl-list">
            <Button look="quiet" onClick={() => send("export_columns").then(close)}>
              Answers with 0/1 columns (CSV)
            </Button>
            <Button look="quiet" onClick={() => send("export_codebook").then(close)}>
              Codebook (JSON)
            </Button>
          </div>
        )}
      </Menu>
      <Checkbox
        label="One code an answer"
        value={!content.multiple}
        onChange={(one) => send("allow_several", { allowed: !one })}
      />
    </Bar>
  );
}

function Coverage({ panel, content }: Props) {
  const { sources } = content;
  const openQueue = useQueue();
  const coded = SOURCES.reduce((sum, source) => sum + sources[source], 0);
  const total = coded + sources.uncoded;
  return (
    <div class="tl-coverage tl-bar">
      <span>
        <b>{percent(total && coded / total)} coded</b>, {count(coded)} of {count(total)}
        {content.selection.length > 0 && " selected"}
      </span>
      {SOURCES.filter((source) => sources[source]).map((source) => (
        <Button key={source} look="link" onClick={() => panel.send("list_source", { source })}>
          {count(sources[source])} by {source}
        </Button>
      ))}
      <span class="tl-spacer" />
      <Button disabled={!sources.uncoded} onClick={openQueue}>
        {panel.editable ? "Code" : "List"} the {count(sources.uncoded)} uncoded (
        {percent(total && sources.uncoded / total)})
      </Button>
    </div>
  );
}
