import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { CoderDetails, CoderView, LearnerView, Trained } from "../../generated/codes";
import { type PanelProps, usePanel } from "../../kernel/panel";
import { Chart } from "../../ui/chart";
import { Bar, Button, NumberInput, Select } from "../../ui/controls";
import { FitNote } from "../../ui/fit-note";
import { count, percent, plural } from "../../ui/format";
import { Empty, Note } from "../../ui/frame";
import { Table } from "../../ui/table";
import { Grid } from "./grid";
import { useQueue } from "./keyboard";
import { Accuracy, MeaningOffer } from "./learning";

type Props = PanelProps<"codes", CoderView>;

const MODELS: Record<string, string> = {
  auto: "Best of all",
  linear: "Linear",
  svm: "Support vector machine",
  boosting: "Boosting",
  forest: "Random forest",
  blend: "Linear and forest",
  knn: "Nearest neighbours",
};

export function Coder({ panel, content }: PanelProps<"codes", CoderView | LearnerView>) {
  if ("byModel" in content) return <ByMeaning panel={panel} content={content} />;
  return <ByWords panel={panel} content={content} />;
}

function ByMeaning({ panel, content }: PanelProps<"codes", LearnerView>) {
  const { learning, byModel, byCoder, details } = content;
  const openQueue = useQueue();
  return (
    <>
      {learning ? (
        <>
          <p>
            The model has coded {plural(byModel, "answer")}. It learns from names, descriptions,
            rules, examples and hand codes as you go, so there is nothing to train.
          </p>
          <Accuracy learning={learning} />
          <Bar>
            <Button
              disabled={!byModel}
              onClick={() => panel.send("list_source", { source: "model" })}
            >
              List the least sure
            </Button>
            <Button onClick={openQueue}>{panel.editable ? "Code" : "List"} the rest</Button>
          </Bar>
        </>
      ) : (
        <Empty>
          The model codes from a name, a description, examples or hand codes. Add any of those in
          the codebook. A code that has only a rule goes by its rule.
        </Empty>
      )}
      {byCoder !== null && (
        <Note>
          A coder that was trained on words and accepted still codes{" "}
          <Button look="link" onClick={() => panel.send("list_confident")}>
            {plural(byCoder, "answer")}
          </Button>
          .{" "}
          {panel.editable && (
            <Button onClick={() => panel.send("accept", { accepted: false })}>
              Withdraw its codes
            </Button>
          )}
        </Note>
      )}
      {details && (
        <Details coder={details}>
          <h3>Accuracy by code</h3>
        </Details>
      )}
    </>
  );
}

function ByWords(props: Props) {
  const { panel, content } = props;
  const { coder, byHand, enough } = content;
  const [training, setTraining] = useState(false);
  const train = async () => {
    setTraining(true);
    await panel.send("train");
    setTraining(false);
  };
  return (
    <>
      {panel.editable && (
        <Bar>
          <Select
            label="Model"
            value={content.model}
            choices={content.models.map((model) => [model, MODELS[model] ?? model] as const)}
            onChange={(model) => panel.send("set_model", { model })}
          />
          <Button look={coder ? undefined : "primary"} disabled={training} onClick={train}>
            {coder ? "Train again" : "Train"}
          </Button>
          <span class="tl-muted">{plural(byHand, "different answer")} coded by hand</span>
        </Bar>
      )}
      {coder ? (
        <>
          <Triage {...props} coder={coder} />
          <Details coder={coder}>
            <h3>Where it goes wrong</h3>
            <Grid
              data={coder.confusion}
              corner="Coded as ↓, read as →"
              onPick={(row, column) => panel.send("list_confused", { row, column })}
            />
          </Details>
          <h3>Models compared</h3>
          <Table
            data={coder.comparison}
            label="Models compared"
            isPicked={({ chosen }) => chosen}
          />
        </>
      ) : (
        <Empty>
          A coder learns from the answers coded so far. It codes those it is sure of, and queues the
          rest for you. {enough} answers coded by hand are a start, and some hundreds work well.
        </Empty>
      )}
      {!coder && <MeaningOffer>With meaning, a code’s name is enough to start.</MeaningOffer>}
    </>
  );
}

function Triage({ panel, content, coder }: Props & { coder: Trained }) {
  const { accepted, uncoded } = content;
  const { confident } = coder;
  const openQueue = useQueue();
  return (
    <>
      <p>
        <b>{percent(coder.accuracy)} right</b> on answers it had not seen, against{" "}
        {percent(coder.baseline)} for always giving the commonest code.{" "}
        {coder.multiple && `Counting code by code, F1 is ${percent(coder.f1)}. `}
        <span class="tl-muted">
          {MODELS[coder.model]}, from {plural(coder.answers, "answer")}.
        </span>
      </p>
      {coder.fit && <FitNote note={coder.fit} />}
      {coder.fromRules && (
        <Note>
          It learned from your rules’ answers, with the rules’ own words hidden, so these figures
          measure agreement with your rules. From {content.enough} answers coded by hand, it learns
          from those alone, and can code many more.
        </Note>
      )}
      {coder.notes.map((note) => (
        <Note key={note}>{note}</Note>
      ))}
      <div class="tl-split">
        <div class="tl-triage tl-stack">
          <NumberInput
            label="Accuracy you need (%)"
            value={Math.round(1000 * content.accuracy) / 10}
            min={1}
            max={100}
            step="any"
            disabled={!panel.editable}
            onChange={(value) => panel.send("set_accuracy", { accuracy: value / 100 })}
          />
          <p>
            {accepted ? "The coder has coded " : "The coder is sure enough of "}
            <Button look="link" onClick={() => panel.send("list_confident")}>
              {plural(confident, "answer")}
            </Button>{" "}
            of the {count(uncoded)} that no rule or person has, leaving {count(uncoded - confident)}{" "}
            for you.
            {!confident && uncoded > 0 && " Code more by hand and train again, or ask for less."}
          </p>
          {panel.editable && (
            <Bar>
              <Button
                look={accepted ? undefined : "primary"}
                disabled={!accepted && !confident}
                onClick={() => panel.send("accept", { accepted: !accepted })}
              >
                {accepted ? "Withdraw its codes" : `Accept ${count(confident)} confident`}
              </Button>
              <Button title="The most informative answers come first" onClick={openQueue}>
                Code the rest
              </Button>
            </Bar>
          )}
        </div>
        <Chart figure={coder.curve} label="Accuracy against share coded by machine" />
      </div>
    </>
  );
}

function Details({ coder, children }: { coder: CoderDetails; children: ComponentChildren }) {
  const panel = usePanel<"codes">();
  const listTerm = (term?: string) => term && panel.send("list_coder_term", { term });
  return (
    <>
      <Bar>
        <h3>Influential terms</h3>
        <Select
          label="For"
          value={coder.code}
          choices={coder.codes}
          onChange={(code) => panel.setOptions({ code })}
        />
      </Bar>
      <div class="tl-split">
        <Chart
          figure={coder.chart}
          label="Influential terms"
          onClick={({ y }) => listTerm(coder.terms[Number(y)])}
        />
        <Table
          data={coder.influence}
          label="Influential terms"
          search="Find a term"
          onPick={({ term }) => listTerm(term)}
        />
      </div>
      {children}
      <Table
        data={coder.quality}
        label="Accuracy by code"
        onPick={({ code }) => panel.setOptions({ code })}
        isPicked={({ code }) => code === coder.code}
      />
    </>
  );
}
