import type { ComponentChildren } from "preact";
import type { ToolbarContent } from "../generated/toolbar";
import type { PanelProps } from "../kernel/panel";
import { Bar, BarEnd, Button, Select, TextInput } from "../ui/controls";
import { count, plural } from "../ui/format";
import { Frame, Problem } from "../ui/frame";
import { Menu } from "../ui/popover";
import { NonAnswers } from "./documents/non-answers";
import { Filters } from "./filters";
import { Language } from "./language";
import { Meaning } from "./meaning";
import { OpenTable } from "./open-table";
import { Project } from "./project";
import { Share } from "./share";
import { Repeats } from "./templates";

type Props = PanelProps<"toolbar">;
type Role = keyof ToolbarContent["roles"];
type Kind = ToolbarContent["kinds"][string];

const ROLES: [Role, string, Kind[]][] = [
  ["text", "Text", ["text", "category"]],
  ["outcome", "Outcome", ["category", "number"]],
  ["by", "Groups", ["category", "number"]],
  ["date", "Date", ["date", "number", "category"]],
  ["rating", "Rating", ["number", "category"]],
  ["weight", "Survey weight", ["number"]],
  ["id", "Row id", ["number", "category", "text"]],
  ["unit", "Respondent or unit", ["number", "category", "text"]],
];

export function Toolbar(props: Props) {
  const { panel, content } = props;
  const { roles, questions } = content;
  const wording = Object.entries(content.labels).find(([name]) => name === roles.text)?.[1];
  return (
    <Selection
      {...props}
      source={
        questions.length > 1 ? (
          <Select
            label="Question"
            value={roles.text ?? ""}
            choices={questions}
            onChange={(column) => panel.send("switch_question", { column })}
          />
        ) : (
          <span>
            Text column: “{roles.text}”{wording && ` · ${wording}`}
          </span>
        )
      }
    >
      {panel.editable && <History {...props} />}
      {panel.editable && <Roles {...props} />}
      {panel.editable && <Frame name="meaning" view={Meaning} bare />}
      {panel.editable && <Frame name="project" view={Project} bare />}
      {panel.editable && <Frame name="open_table" view={OpenTable} bare />}
      <Frame name="share" view={Share} bare />
    </Selection>
  );
}

/** Search, the active filters and how many documents they leave. */
export function Selection(
  props: Props & { source?: ComponentChildren; children?: ComponentChildren },
) {
  const { panel, content } = props;
  const { rows, documents, selected, weighted, chips } = content;
  return (
    <div class="tl-toolbar">
      <Bar>
        <TextInput
          label="Search the documents"
          placeholder='Search: word, "phrase", a OR b, begin*, -not'
          type="search"
          quiet
          live
          value={content.search}
          onChange={(query) => panel.send("search", { query })}
        />
        <Frame name="filters" view={Filters} bare />
        <span class="tl-count" role="status">
          <strong>{selected === undefined ? "?" : count(selected)}</strong> of{" "}
          {plural(documents, "document")}
          {weighted !== undefined && ` (weighted: ${count(weighted)})`}
        </span>
        <BarEnd>{props.children}</BarEnd>
      </Bar>
      <Bar>
        {chips.map(({ slot, label }) => (
          <span key={slot} class="tl-chip">
            <span title={label}>{label}</span>
            <Button
              look="quiet"
              label={`Remove ${label}`}
              onClick={() => panel.send("remove_filter", { slot })}
            >
              ×
            </Button>
          </span>
        ))}
        {chips.length === 0 && props.source && (
          <span class="tl-hint tl-muted">
            <span>Click a term or a bar for its documents.</span>
            {panel.editable && <span> Click a word in one to score it.</span>}
          </span>
        )}
        {chips.length > 1 && (
          <Button look="link" onClick={() => panel.send("clear_selection")}>
            Clear selection
          </Button>
        )}
        <span class="tl-spacer" />
        <span class="tl-source tl-muted">
          {content.note && <span>{content.note}</span>}
          {props.source}
          {documents < rows && (
            <span>
              {count(documents)} of {count(rows)} rows have text
            </span>
          )}
        </span>
        {props.source && <Frame name="repeats" view={Repeats} bare />}
        <Language {...props} />
        <NonAnswers {...props} />
      </Bar>
      {content.problem && <Problem message={content.problem} />}
    </div>
  );
}

function History({ panel, content: { done, undone } }: Props) {
  const list = (action: "undo" | "redo", labels: string[]) =>
    labels.toReversed().map((label, place) => (
      <Button key={place} look="quiet" onClick={() => panel.send(action, { steps: place + 1 })}>
        {label}
      </Button>
    ));
  return (
    <>
      <Button disabled={!done.length} title={done.at(-1)} onClick={() => panel.send("undo")}>
        Undo
      </Button>
      <Button disabled={!undone.length} title={undone.at(-1)} onClick={() => panel.send("redo")}>
        Redo
      </Button>
      <Menu label="History" disabled={!done.length && !undone.length}>
        <div class="tl-list">
          {undone.length > 0 && <h3>Redo up to</h3>}
          {list("redo", undone)}
          {done.length > 0 && <h3>Undo back to before</h3>}
          {list("undo", done)}
        </div>
      </Menu>
    </>
  );
}

function Roles({ panel, content }: Props) {
  const { roles, kinds } = content;
  const fitting = (role: Role, wanted: Kind[]) => [
    ...new Set([
      ...wanted.flatMap((kind) => Object.keys(kinds).filter((name) => kinds[name] === kind)),
      ...(roles[role] ? [roles[role]] : []),
    ]),
  ];
  return (
    <Menu label="Columns">
      <div class="tl-form">
        {ROLES.map(([role, label, wanted]) => (
          <Select
            key={role}
            label={label}
            value={roles[role] ?? null}
            choices={[
              ...(role === "text" ? [] : [[null, "None"] as const]),
              ...fitting(role, wanted),
            ]}
            onChange={(column) => panel.send("set_role", { role, column })}
          />
        ))}
      </div>
    </Menu>
  );
}
