import type { FittedNetwork, NetworkView } from "../../generated/codes";
import type { PanelProps } from "../../kernel/panel";
import { Chart } from "../../ui/chart";
import { Bar, Button, Select } from "../../ui/controls";
import { FitNote } from "../../ui/fit-note";
import { percent, plural, score, tone } from "../../ui/format";
import { Empty, Note } from "../../ui/frame";
import { Table } from "../../ui/table";
import { Grid } from "./grid";

type Props = PanelProps<"codes", NetworkView>;

export function Network(props: Props) {
  const { panel, content } = props;
  const { outcome, network, problem } = content;
  return (
    <>
      <Bar>
        <Select
          label="Outcome"
          value={outcome}
          disabled={!panel.editable}
          choices={[...(outcome ? [] : ([[null, "Choose…"]] as const)), ...content.outcomes]}
          onChange={(column) =>
            column && panel.to("toolbar")("set_role", { role: "outcome", column })
          }
        />
        <Select
          label="Explained by"
          value={content.source}
          disabled={!content.hasCodes}
          choices={[
            ["codes", "Codes"],
            ["terms", "The commonest terms"],
          ]}
          onChange={(source) => panel.setOptions({ source, given: {} })}
        />
      </Bar>
      {content.outcome && (
        <FitNote note={content.fit} onRefit={(rows) => panel.send("refit_network", rows)} />
      )}
      {problem && <Empty>{problem}</Empty>}
      {network && <Findings {...props} network={network} />}
    </>
  );
}

function Findings(props: Props & { network: FittedNetwork }) {
  const { panel, content, network } = props;
  const list = (name?: string) => name && panel.send("list_node", { name });
  return (
    <>
      <p>
        The network is <b>{percent(network.accuracy)} right</b> about {content.outcome} on answers
        it had not seen, against {percent(network.baseline)} for always choosing the commonest.{" "}
        <span class="tl-muted">
          From {plural(network.rows, "answer")}
          {network.uncoded > 0 && `; ${plural(network.uncoded, "uncoded answer")} left out`}
          {network.copies > 0 &&
            `; ${plural(network.copies, "row")} left out as no separate evidence`}
          .
        </span>
      </p>
      {network.notes.map((note) => (
        <Note key={note}>{note}</Note>
      ))}
      {network.nodes.length > 0 && (
        <>
          <Chart
            figure={network.chart}
            label="Network"
            onClick={({ pointNumber }) => list(network.nodes[Number(pointNumber)])}
          />
          <Bar>
            <Select
              label="+ and − show the effect on"
              value={network.target}
              choices={network.chances.map(({ level }) => level)}
              onChange={(target) => panel.setOptions({ target })}
            />
            <span class="tl-muted">An arrow is a dependence, not a cause.</span>
          </Bar>
          <WhatIf {...props} />
          <Table
            data={network.influence}
            label="Influence"
            onPick={({ code }) => list(code)}
            cells={{ given: ({ code }) => <Setting {...props} code={code} /> }}
          />
        </>
      )}
      <h3>Classification table</h3>
      <Grid
        data={network.confusion}
        corner="Actual ↓, predicted →"
        onPick={(row, column) => panel.send("list_classified", { row, column })}
      />
    </>
  );
}

function WhatIf({ panel, content, network }: Props & { network: FittedNetwork }) {
  const isSet = network.nodes.some((code) => Object.hasOwn(content.options.given, code));
  return (
    <div class="tl-what-if tl-bar" role="status">
      <h3>{isSet ? "What if" : "As things are"}</h3>
      {network.chances.map(({ level, usual, chance }) => (
        <span key={level}>
          {level} <b>{percent(chance)}</b>{" "}
          {isSet && (
            <span class={tone(chance - usual)}>{score(Math.round(100 * (chance - usual)))}</span>
          )}
        </span>
      ))}
      <span class="tl-spacer" />
      {isSet ? (
        <Button onClick={() => panel.setOptions({ given: {} })}>Clear</Button>
      ) : (
        <span class="tl-muted">Try “What if” below.</span>
      )}
    </div>
  );
}

function Setting({ panel, content, code }: Props & { code: string }) {
  const { given } = content.options;
  return (
    <Select
      label={`What if ${code} is`}
      quiet
      value={Object.hasOwn(given, code) ? (given[code] ?? null) : null}
      choices={[
        [null, "Either"],
        [true, "Present"],
        [false, "Absent"],
      ]}
      onChange={(state) => panel.send("suppose", { name: code, state })}
    />
  );
}
