import type { AboutFeature, FeatureList, FeatureRow } from "../generated/features";
import { type PanelProps, usePanel } from "../kernel/panel";
import { type Base, describeBase, hasSmallBase, SMALL_BASES } from "../ui/bases";
import { Chart } from "../ui/chart";
import { Bar, Button, Checkbox, Select, TextInput } from "../ui/controls";
import { count, score, tone } from "../ui/format";
import { Explained, Menu } from "../ui/popover";
import { Table } from "../ui/table";
import { useTicks } from "../ui/ticks";
import { NamedList } from "./lexicon/named-list";
import { CoverageNote } from "./sentiment/coverage";
import { TermTable } from "./sentiment/terms";
import { Synonyms } from "./terms/synonyms";

type Side = "positive" | "negative";

export function Features({ panel, content }: PanelProps<"features">) {
  const { found, about, feature } = content;
  return (
    <>
      <Bar>
        <Select
          label="Order"
          quiet
          value={content.options.order}
          choices={[
            ["scored", "Most talked about"],
            ["negative", "Most faulted"],
            ["positive", "Most praised"],
          ]}
          onChange={(order) => panel.setOptions({ order })}
        />
        {panel.editable && (
          <Button
            pressed={!!found.synonyms}
            onClick={() => panel.setOptions({ synonyms: !found.synonyms })}
          >
            Synonyms
          </Button>
        )}
        <span class="tl-spacer" />
        <TextInput
          label="Sentiment about"
          placeholder="any word or phrase"
          value={feature ?? ""}
          onChange={(typed) => panel.send("pick", { feature: typed.trim() || null })}
        />
      </Bar>
      <CoverageNote coverage={content.coverage} />
      {found.synonyms && (
        <Synonyms
          data={found.synonyms}
          verb="Group"
          onJoin={(terms, name) => panel.send("set_group", { name, terms })}
        />
      )}
      {content.options.order !== "scored" && (
        <div class="tl-muted">
          Furthest {content.options.order === "positive" ? "above" : "below"} the mean of all
          features first, allowing for how few documents some have.
        </div>
      )}
      <div class="tl-split">
        {found.charted.length > 0 && (
          <Chart
            figure={found.chart}
            label="Positive and negative documents for each feature"
            onClick={({ y, curveNumber }) =>
              panel.send("pick", {
                feature: found.charted[Number(y)] ?? null,
                side: curveNumber ? "positive" : "negative",
              })
            }
          />
        )}
        {feature && about && <About feature={feature} about={about} found={found} />}
      </div>
      <FeatureTable found={found} feature={feature} />
      {(hasSmallBase(found.table, about?.terms) || about?.base.small_base) && (
        <div class="tl-muted">{SMALL_BASES}</div>
      )}
    </>
  );
}

function About(props: { feature: string; about: AboutFeature; found: FeatureList }) {
  const { send, to, editable } = usePanel<"features">();
  const { feature, about, found } = props;
  const members = found.groups.find(({ name }) => name === feature)?.terms;
  const group = (name: keyof AboutFeature["documents"], label: string) => (
    <Button
      look="link"
      onClick={() =>
        send("pick", { feature }).then(() => to("sentiment")("pick_group", { group: name }))
      }
    >
      {count(about.documents[name] ?? 0)} {label}
    </Button>
  );
  return (
    <section class="tl-stack tl-about-feature" aria-label={`About ${feature}`}>
      <Bar>
        <h3 title={members?.join(", ")}>{feature}</h3>
        {about.mean !== null && (
          <strong class={tone(about.mean)}>{mean(about.mean, about.base, about.weighted)}</strong>
        )}
        <span class="tl-spacer" />
        {editable && (
          <>
            <Checkbox
              label="Export as a column"
              value={found.columns.includes(feature)}
              onChange={(on) => send("set_columns", { features: [feature], on })}
            />
            {members && <GroupMenu label="Edit group" name={feature} terms={members} />}
          </>
        )}
      </Bar>
      <Bar>
        {group("positive", "positive")}
        {group("negative", "negative")}
        {!!about.documents.balanced && group("balanced", "balanced")}
        {group("no evidence", "only mention it")}
      </Bar>
      <TermTable {...about} />
    </section>
  );
}

const mean = (value: number, base: Base, weighted: boolean) => (
  <Explained lines={[`The mean where something is said about it: ${describeBase(base, weighted)}`]}>
    {base.small_base && "* "}
    {score(value)}
  </Explained>
);

function FeatureTable({ found, feature }: { found: FeatureList; feature: string | null }) {
  const { send, editable } = usePanel<"features">();
  const { keys: ticked, has, toggle, clear } = useTicks<FeatureRow>((row) => row.feature);
  const side = (name: Side) => (row: FeatureRow) => (
    <Button
      look="link"
      title={`List the documents that are ${name} about ${row.feature}`}
      onClick={() => send("pick", { feature: row.feature, side: name })}
    >
      {count(row[name])}
    </Button>
  );
  const named = (row: FeatureRow) => {
    const members = found.groups.find(({ name }) => name === row.feature)?.terms;
    return (
      <button type="button" aria-pressed={row.feature === feature}>
        {row.feature}
        {members && <span class="tl-muted"> = {members.join(", ")}</span>}
        {found.columns.includes(row.feature) && <span class="tl-muted"> · exported</span>}
      </button>
    );
  };
  return (
    <Table
      data={found.table}
      label="Features"
      search="Find a feature"
      onPick={(row) => send("pick", { feature: row.feature === feature ? null : row.feature })}
      isPicked={(row) => row.feature === feature}
      ticks={editable ? { has, toggle } : undefined}
      cells={{
        feature: named,
        mean: (row) =>
          row.mean === null
            ? "–"
            : mean(row.mean, { ...row, documents: row.scored }, found.weighted),
        positive: side("positive"),
        negative: side("negative"),
      }}
      empty="No feature has anything said about it in these documents."
    >
      {editable && (
        <GroupMenu
          label={ticked.length ? `Group ${count(ticked.length)}` : "New group"}
          name={null}
          terms={ticked}
          onDone={clear}
        />
      )}
      {ticked.length > 0 && (
        <Button onClick={() => send("set_columns", { features: ticked, on: true }).then(clear)}>
          Export as {ticked.length > 1 ? "columns" : "a column"}
        </Button>
      )}
    </Table>
  );
}

interface GroupProps {
  label: string;
  name: string | null;
  terms: string[];
  onDone?: () => void;
}

function GroupMenu({ label, name, terms, onDone }: GroupProps) {
  const { send } = usePanel<"features">();
  return (
    <Menu label={label}>
      {(close) => {
        const finish = (result: unknown) => {
          if (result === undefined) return;
          close();
          onDone?.();
        };
        return (
          <NamedList
            name={name ?? terms[0] ?? ""}
            terms={terms}
            hint="Words and phrases to count as one feature, such as waiter, waitress, host."
            onSave={(title, text) =>
              send("set_group", { name: title, terms: text.split(/[,\n]/), old_name: name }).then(
                finish,
              )
            }
            onRemove={name === null ? undefined : () => send("remove_group", { name }).then(finish)}
          />
        );
      }}
    </Menu>
  );
}
