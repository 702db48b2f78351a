import { useState } from "preact/hooks";
import type { TimeView } from "../../generated/compare";
import { usePanel } from "../../kernel/panel";
import { BASE_CELLS, SMALL_BASES } from "../../ui/bases";
import { Chart } from "../../ui/chart";
import { Bar, Button, Select, TextInput } from "../../ui/controls";
import { plural } from "../../ui/format";
import { Menu } from "../../ui/popover";
import { Table } from "../../ui/table";
import { type Content, Hint, RoleSelect, Unshown } from "./common";

type Props = { content: Content<TimeView> };

const subjects = ({ numbers, kinds, options }: Props["content"]): [string, string][] => [
  ...numbers,
  ["volume", "Volume"],
  ["term", "Share of a term"],
  ...kinds.map(([key, title]): [string, string] => [key, `Share of a ${title.toLowerCase()}`]),
  ...(options.rating === null ? [] : [["nps", "Net Promoter Score"] as [string, string]]),
];

const PERIODS = ["day", "week", "month", "quarter", "year"] as const;
const REACHES = [1, 2, 3, 5, 8, 13];

export function OverTime({ content }: Props) {
  const { send, setOptions } = usePanel<"compare">();
  const { options, shown } = content;
  const pick = (date: string | number, group?: string) =>
    shown && send("pick_period", { date: String(date), group, period: shown.period });
  return (
    <>
      <Controls content={content} />
      <Unshown {...content} />
      {shown && (
        <>
          <Chart<number | undefined>
            figure={shown.chart}
            label={`${shown.title} over time`}
            onClick={({ x, y, customdata }) => pick(x, shown.groups[customdata ?? Number(y)])}
            onSelect={(region) =>
              send("brush", {
                ends: region && [String(region.x[0]), String(region.x[1])],
                period: shown.period,
              })
            }
          />
          <Hint>
            {options.split !== "map" &&
              shown.reach > 0 &&
              `The line is smoothed over ${plural(shown.reach, shown.period)} each side, with its 95% band. `}
            {shown.partial && "Only the largest groups are drawn; the heat map has all. "}
            {shown.notes.join(" ")} Drag across the chart to filter the documents.{" "}
            {shown.brushed && (
              <Button
                look="link"
                onClick={() => setOptions({ view: "changes", before: null, after: shown.brushed })}
              >
                What changed in this period?
              </Button>
            )}
          </Hint>
          <Table
            data={shown.table}
            label="Trend"
            cells={BASE_CELLS}
            onPick={(row) => pick(row.period, row.group)}
          />
          <Hint>{SMALL_BASES} Its point is hollow.</Hint>
        </>
      )}
    </>
  );
}

function Controls({ content }: Props) {
  const { to, setOptions } = usePanel<"compare">();
  const { options, shown } = content;
  const { subject } = options;
  return (
    <Bar>
      <Select
        label="Show"
        quiet
        value={subject}
        choices={subjects(content)}
        onChange={(subject) => setOptions({ subject })}
      />
      {subject === "term" && (
        <TextInput
          label="Term"
          quiet
          placeholder="A word or phrase"
          value={content.term ?? ""}
          onChange={(term) => to("toolbar")("select_term", { term })}
        />
      )}
      {(subject === "feature" || subject === "sentiment") && (
        <TextInput
          label="Feature"
          quiet
          placeholder={subject === "feature" ? "A word or phrase" : "about anything"}
          value={content.feature ?? ""}
          onChange={(feature) => to("toolbar")("select_feature", { feature })}
        />
      )}
      {shown && shown.items.length > 0 && (
        <Select
          label={`Which ${subject}`}
          quiet
          value={shown.item}
          choices={shown.items}
          onChange={(item) => setOptions({ item })}
        />
      )}
      <Select
        label="Period"
        quiet
        value={options.period ?? shown?.period ?? "month"}
        choices={PERIODS.map((period) => [period, `by ${period}`] as const)}
        onChange={(period) => setOptions({ period })}
      />
      {options.by !== null && (
        <Select
          label="Split"
          quiet
          value={options.split}
          choices={[
            ["none", "All together"],
            ["lines", "A line a group"],
            ["map", "Heat map of groups"],
          ]}
          onChange={(split) => setOptions({ split })}
        />
      )}
      {options.split !== "none" && <RoleSelect content={content} of="by" />}
      <Menu label="More">
        <div class="tl-stack">
          <div class="tl-form">
            <RoleSelect content={content} of="date" />
            <Select
              label="Smoothing"
              value={options.reach}
              choices={[
                [null, "Automatic"],
                [0, "None"],
                ...REACHES.map((reach) => [reach, `${plural(reach, "period")} each side`] as const),
              ]}
              onChange={(reach) => setOptions({ reach })}
            />
          </div>
          <Shading content={content} />
        </div>
      </Menu>
    </Bar>
  );
}

const NO_PERIOD = { first: "", last: "", label: "" };

function Shading({ content }: Props) {
  const { send, editable } = usePanel<"compare">();
  const [draft, setDraft] = useState(NO_PERIOD);
  const [added, setAdded] = useState(0);
  const field = (key: keyof typeof draft, label: string, placeholder: string) => (
    <TextInput
      live
      label={label}
      placeholder={placeholder}
      value={draft[key]}
      onChange={(text) => setDraft((old) => ({ ...old, [key]: text }))}
    />
  );
  const add = async () => {
    if ((await send("add_shade", draft)) === undefined) return;
    setDraft(NO_PERIOD);
    setAdded(added + 1);
  };
  if (!editable) return null;
  return (
    <>
      <h3>Shaded periods</h3>
      {content.shaded.map((period, place) => (
        <Bar key={place}>
          {period.first} to {period.last} {period.label}
          <span class="tl-spacer" />
          <Button
            look="quiet"
            label={`Remove the period from ${period.first}`}
            onClick={() => send("remove_shade", { period })}
          >
            ×
          </Button>
        </Bar>
      ))}
      <div class="tl-form" key={added}>
        {field("first", "From", "2007-12")}
        {field("last", "To", "2009-06")}
        {field("label", "Name", "Recession")}
      </div>
      <Bar>
        <Button disabled={!draft.first.trim()} onClick={add}>
          Shade this period
        </Button>
      </Bar>
    </>
  );
}
