import type { ChangeRow, ChangesView } from "../../generated/compare";
import { usePanel } from "../../kernel/panel";
import { describeBase } from "../../ui/bases";
import { Chart } from "../../ui/chart";
import { Bar, Button, Select, TextInput } from "../../ui/controls";
import { count, plural, score } from "../../ui/format";
import { Table } from "../../ui/table";
import { type Content, Interval, RoleSelect, Unshown } from "./common";

type Side = "before" | "after";

type Props = { content: Content<ChangesView> };

export function Changes({ content }: Props) {
  const { send, setOptions } = usePanel<"compare">();
  const { options, shown, picked } = content;
  const pick = (term: string, side: Side) => send("pick_change", { term, side });
  const documents = (side: Side) => (row: ChangeRow) => (
    <Button look="link" onClick={() => pick(row.term, side)}>
      {count(row[`documents_${side}`])}
    </Button>
  );
  return (
    <>
      <Bar>
        <Select
          label="Show"
          value={options.change}
          choices={[
            ["terms", "Rising and falling terms"],
            ...content.kinds.map(
              ([key, title]) => [key, `Rising and falling ${title.toLowerCase()}s`] as const,
            ),
            ["sentiment", "Sentiment, by phrase"],
          ]}
          onChange={(change) => setOptions({ change })}
        />
        <RoleSelect content={content} of="date" />
        {content.columns.by.length > 0 && (
          <Select
            label="Like with like, by"
            value={options.within ?? ""}
            choices={[["", "Nothing"], ...content.columns.by]}
            onChange={(within) => setOptions({ within })}
          />
        )}
        {(options.before || options.after) && (
          <Button look="link" onClick={() => setOptions({ before: null, after: null })}>
            Split in half
          </Button>
        )}
      </Bar>
      {(shown || options.before || options.after) && (
        <div class="tl-periods">
          <PeriodFields content={content} side="before" />
          <PeriodFields content={content} side="after" />
        </div>
      )}
      <Unshown {...content} />
      {shown && (
        <>
          <Finding {...shown} />
          {shown.chart && (
            <Chart<string>
              figure={shown.chart}
              label="Changes"
              onClick={({ x, customdata }) =>
                pick(customdata, shown.falling && Number(x) < 0 ? "before" : "after")
              }
            />
          )}
          <Table
            data={shown.table}
            label="Changes"
            cells={{ documents_before: documents("before"), documents_after: documents("after") }}
            onPick={(row) => pick(row.term, row.documents_after ? "after" : "before")}
            isPicked={(row) => row.term === (picked.term ?? picked.tag)}
          />
        </>
      )}
    </>
  );
}

function PeriodFields({ content, side }: Props & { side: Side }) {
  const { setOptions } = usePanel<"compare">();
  const place = side === "before" ? 0 : 1;
  const name = side === "before" ? "Before" : "After";
  const [first, last] = content.options[side] ?? content.shown?.spans[place] ?? ["", ""];
  const size = content.shown?.sizes[place];
  return (
    <Bar>
      <span>{name}</span>
      <TextInput
        label={`${name}, from`}
        quiet
        value={first}
        onChange={(typed) => setOptions({ [side]: [typed, last || typed] })}
      />
      to
      <TextInput
        label={`${name}, to`}
        quiet
        value={last}
        onChange={(typed) => setOptions({ [side]: [first || typed, typed] })}
      />
      {size && <span class="tl-muted">{describeBase(size, content.weighted)}</span>}
    </Bar>
  );
}

function Finding({ rising = 0, falling = 0, noun = "term", means, change, within }: ChangesView) {
  if (means && change)
    return (
      <div>
        Mean sentiment went from {score(means[0] ?? 0)} to {score(means[1] ?? 0)}, a change of{" "}
        <Interval {...change} />.
        {within && (
          <>
            {" "}
            Like with like, it is <Interval {...within} />; the rest is the mix of groups.
          </>
        )}
      </div>
    );
  if (!rising && !falling) return <div>No {noun} rose or fell by more than chance explains.</div>;
  return (
    <div>
      <strong>{plural(rising, noun)}</strong> rose and <strong>{count(falling)}</strong> fell by
      more than chance explains.
    </div>
  );
}
