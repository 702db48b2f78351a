import { useEffect } from "preact/hooks";
import type { PanelProps } from "../kernel/panel";
import { Bar, Button, Checkbox, NumberInput, Select, TextInput } from "../ui/controls";
import { Menu } from "../ui/popover";
import { Table } from "../ui/table";
import { Hint, Unshown } from "./compare/common";

type Props = PanelProps<"filters">;

const NOTHING = { column: null, result: null };

export function Filters(props: Props) {
  return (
    <Menu label="Filter">
      <Chooser {...props} />
    </Menu>
  );
}

function Chooser(props: Props) {
  const { panel, content } = props;
  const { setOptions } = panel;
  const { column, kind, active } = content;
  // With the menu closed, nothing needs counting when other filters change.
  useEffect(() => () => setOptions(NOTHING), [setOptions]);
  const { result } = content.options;
  const sources = [
    { label: "Choose…", ...NOTHING },
    ...content.columns.map((name) => ({ ...NOTHING, label: name, column: name })),
    ...content.found.map(([each, label]) => ({ ...NOTHING, label, result: each })),
  ];
  const chosen = sources.findIndex(
    (each) => each.column === (column ?? null) && each.result === result,
  );
  const Fields = kind && { category: Values, number: Range, date: Dates, text: Words }[kind];
  return (
    <div class="tl-stack tl-filters">
      <Bar>
        <Select
          label="Filter by"
          group={{ from: content.columns.length + 1, label: "Found in the text" }}
          value={chosen}
          choices={sources.map(({ label }, place) => [place, label] as const)}
          onChange={(place) =>
            setOptions({ column: sources[place]?.column, result: sources[place]?.result })
          }
        />
        {active && (
          <Button look="link" onClick={() => column && panel.send("clear", { column })}>
            Clear
          </Button>
        )}
        {panel.status.phase === "working" && <Hint>{panel.status.message}</Hint>}
      </Bar>
      {content.results && (
        <Table
          data={content.results}
          label="Values"
          isPicked={(row) => row.ticked}
          onPick={({ place }) => result && panel.send("toggle_result", { result, place })}
        />
      )}
      {content.range && <ResultRange key={result} {...props} />}
      {content.problem ? <Unshown {...content} /> : Fields && <Fields key={column} {...props} />}
    </div>
  );
}

function Values({ panel, content: { column = "", values, active } }: Props) {
  const toggle = ({ value }: { value: string }) => panel.send("toggle_value", { column, value });
  if (!values) return null;
  return (
    <>
      <Table
        data={values}
        label="Values"
        search={values.total > values.size || values.paging.search ? "Find a value" : undefined}
        ticks={{ has: (row) => row.ticked, toggle }}
        onPick={toggle}
      />
      <Checkbox
        label="Leave the ticked values out"
        disabled={!active}
        value={!!active && "exclude" in active && active.exclude}
        onChange={(exclude) => panel.send("set_exclude", { column, exclude })}
      />
    </>
  );
}

function Range({ panel, content: { column = "", limits, active, notes } }: Props) {
  const end = (key: "low" | "high", label: string, limit: unknown) => (
    <NumberInput
      label={label}
      step="any"
      value={active && "low" in active ? active[key] : Number(limit)}
      onChange={(value) => panel.send("set_range", { column, [key]: value })}
    />
  );
  return (
    <div class="tl-form">
      {end("low", "From", limits?.[0])}
      {end("high", "To", limits?.[1])}
      {notes?.map((note) => (
        <Hint key={note}>{note}</Hint>
      ))}
    </div>
  );
}

function ResultRange({ panel, content: { range, options } }: Props) {
  const end = (key: "low" | "high", label: string) => (
    <NumberInput
      label={label}
      step="any"
      value={range?.[key] ?? 0}
      onChange={(value) =>
        options.result && panel.send("set_result_range", { result: options.result, [key]: value })
      }
    />
  );
  return (
    <div class="tl-form">
      {end("low", "From")}
      {end("high", "To")}
    </div>
  );
}

function Dates({ panel, content: { column = "", limits, active, notes } }: Props) {
  const end = (key: "first" | "last", label: string, limit: unknown) => (
    <TextInput
      label={label}
      value={active && "first" in active ? active[key] : String(limit)}
      onChange={(value) => panel.send("set_dates", { column, [key]: value })}
    />
  );
  return (
    <div class="tl-form">
      {end("first", "From", limits?.[0])}
      {end("last", "To", limits?.[1])}
      <Hint>A day, a month (2021-03), a quarter (2021 Q1) or a year. {notes?.join(" ")}</Hint>
    </div>
  );
}

function Words({ panel, content: { column = "", active } }: Props) {
  return (
    <TextInput
      label="Contains"
      live
      value={active && "text" in active ? active.text : ""}
      onChange={(text) => panel.send("set_text", { column, text })}
    />
  );
}
