import type { PanelProps } from "../kernel/panel";
import { Bar, BarEnd, Button, Checkbox, NumberInput, Select, Tabs } from "../ui/controls";
import { FitNote } from "../ui/fit-note";
import { count, plural } from "../ui/format";
import { Empty, Note } from "../ui/frame";
import { Menu } from "../ui/popover";
import { Cards } from "./topics/cards";
import { Clusters, Scree } from "./topics/clusters";
import { ScoreMap } from "./topics/map";
import { Network } from "./topics/network";
import "./topics/topics.css";

type Props = PanelProps<"topics">;

const VIEWS = [
  ["cards", "Cards"],
  ["map", "Map"],
  ["clusters", "Clusters"],
  ["network", "Word network"],
  ["scree", "Scree"],
] as const;

const METHOD = [
  ["balance", "Discount length, boilerplate and rare words"],
  ["rotate", "Rotate dimensions into topics (varimax)"],
  ["center", "Centre each term"],
  ["scale", "Scale each term to the same spread"],
] as const;

export function Topics({ panel, content }: Props) {
  const { options, settings, limits } = content;
  if (!settings) return null;
  return (
    <>
      <Bar>
        <Tabs
          label="Views of the topics"
          value={options.view}
          choices={VIEWS}
          onChange={(view) => panel.setOptions({ view })}
        />
        <BarEnd>
          <NumberInput
            label="Topics"
            value={settings.n}
            min={1}
            max={limits.topics}
            disabled={!panel.editable}
            onChange={(n) => panel.send("set_topics", { n })}
          />
          {panel.editable && <Settings panel={panel} content={content} />}
          {panel.editable && <Use panel={panel} content={content} />}
        </BarEnd>
      </Bar>
      <FitNote note={content.fit} onRefit={(rows) => panel.send("refit", rows)} />
      {content.problem ? <Empty>{content.problem}</Empty> : <Notes {...{ panel, content }} />}
      {content.cards && <Cards {...content.cards} />}
      {content.map && <ScoreMap {...content.map} options={options} />}
      {content.clusters && (
        <Clusters {...content.clusters} options={options} k={content.k} most={limits.clusters} />
      )}
      {content.network && <Network {...content.network} options={options} />}
      {content.scree && <Scree {...content.scree} most={limits.topics} />}
    </>
  );
}

function Settings({ panel, content }: Props) {
  return (
    <Menu label="Method">
      <div class="tl-form">
        {METHOD.map(([key, label]) => (
          <Checkbox
            key={key}
            label={label}
            value={content.settings[key]}
            onChange={(on) => panel.send("set_method", { name: key, on })}
          />
        ))}
      </div>
    </Menu>
  );
}

function Use({ panel, content }: Props) {
  const { selected = 0, documents = 0 } = content;
  const narrowed = selected > 0 && selected < documents;
  const chosen = narrowed ? `the ${plural(selected, "selected document")}` : "a selection";
  const code = async () => {
    const name = await panel.to("codes")("code_from_selection");
    if (name) panel.notify(`Drafted the code “${name}”. Review it under Codes.`);
  };
  const choices = [
    [`Find topics within ${chosen}`, () => panel.send("refit", { on: "selection" })],
    [`Make a code from ${chosen}`, code],
  ] as const;
  return (
    <Menu label="Use" disabled={!!content.problem}>
      {(close) => (
        <div class="tl-list">
          {!narrowed && <span class="tl-muted">Pick a topic, or search or filter, first.</span>}
          {choices.map(([label, act]) => (
            <Button key={label} look="quiet" disabled={!narrowed} onClick={() => [close(), act()]}>
              {label}
            </Button>
          ))}
        </div>
      )}
    </Menu>
  );
}

function Notes({ panel, content }: Props) {
  const { listed = 0, placeable = 0 } = content;
  return (
    <>
      {content.notes?.map((note) => (
        <Note key={note}>{note}</Note>
      ))}
      {content.lost?.map((name) => (
        <Note key={name}>
          No topic now matches the one named “{name}”, so the name is not in use.{" "}
          {panel.editable && (
            <>
              <Select<number | null>
                label={`Give “${name}” to`}
                quiet
                value={null}
                choices={[
                  [null, "Give it to…"],
                  ...(content.names ?? []).map((each, at) => [at, each] as const),
                ]}
                onChange={(topic) => topic !== null && panel.send("rename", { topic, name })}
              />{" "}
              <Button onClick={() => panel.send("forget_name", { name })}>Forget it</Button>
            </>
          )}
        </Note>
      ))}
      {(listed < placeable || content.weighted) && (
        <p class="tl-muted">
          {listed < placeable &&
            `Counts are of the ${count(listed)} documents that pass the filters. `}
          {content.weighted && "Shares and means are weighted."}
        </p>
      )}
    </>
  );
}
