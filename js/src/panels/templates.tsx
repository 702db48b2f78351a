import type { PanelProps } from "../kernel/panel";
import { Chart } from "../ui/chart";
import { Bar, BarEnd, Button, Checkbox } from "../ui/controls";
import { count, plural } from "../ui/format";
import { Empty } from "../ui/frame";
import { Table } from "../ui/table";
import "./templates.css";

export function Templates({ panel, content }: PanelProps<"templates">) {
  const { chosen, once } = content;
  if (!content.templates)
    return (
      <Empty>
        No form letters or shared boilerplate among these documents. Short answers that match are
        taken to come from separate people.
      </Empty>
    );
  return (
    <div class="tl-templates">
      <Bar>
        <span>
          <strong>{count(content.copies)}</strong> of {plural(content.documents, "document")} follow{" "}
          <strong>{plural(content.templates, "template")}</strong>.
        </span>
        <BarEnd>
          <Checkbox
            label="Count each once"
            value={once}
            onChange={(once) => panel.send("count_once", { once })}
          />
        </BarEnd>
      </Bar>
      <Table
        data={content.table}
        label="Templates"
        search="Find a template"
        note="Tests and intervals already allow for copies."
        onPick={({ template }) =>
          panel.send("pick", { number: template === chosen?.number ? null : template })
        }
        isPicked={({ template }) => template === chosen?.number}
      />
      {chosen && (
        <section aria-label={`Template ${chosen.number}`}>
          <p>
            <strong>Template {chosen.number}.</strong> {chosen.text}
          </p>
          <p class="tl-muted">
            {chosen.varies
              ? `What varies, marked in the documents: ${chosen.varies}`
              : "The copies have the same words, apart from any masks."}
          </p>
          {chosen.chart && <Chart figure={chosen.chart} label="The template over time" />}
        </section>
      )}
    </div>
  );
}

/** Nothing, unless whole rows or ids repeat. */
export function Repeats({ panel, content: { rows, ids, id, once } }: PanelProps<"repeats">) {
  const list = (what: "rows" | "ids", n: number) => (
    <Button look="link" onClick={() => panel.send("list_repeated", { what })}>
      {plural(n, "row")}
    </Button>
  );
  if (!rows && !ids) return null;
  return (
    <div class="tl-repeats" role="note">
      {rows > 0 && (
        <span>
          {list("rows", rows)} {rows > 1 ? "repeat" : "repeats"} an earlier row exactly.
        </span>
      )}
      {rows > 0 && !once && (
        <Button look="link" onClick={() => panel.send("count_once")}>
          Count each once
        </Button>
      )}
      {ids > 0 && (
        <span>
          {list("ids", ids)} {ids > 1 ? "repeat" : "repeats"} an earlier “{id}”.
        </span>
      )}
    </div>
  );
}
