import type { ComponentType } from "preact";
import type { DriversOptions } from "../generated/drivers";
import type { LensProps, PanelProps } from "../kernel/panel";
import { Bar, BarEnd, Button, Tabs } from "../ui/controls";
import { FitNote } from "../ui/fit-note";
import { number, percent } from "../ui/format";
import { Empty, Note, Problem } from "../ui/frame";
import { Explained } from "../ui/popover";
import { AccuracyView, ModelsView, PathView } from "./drivers/fit";
import {
  CandidatesSwitch,
  InputsMenu,
  ModelMenu,
  OutcomeFields,
  SaveMenu,
} from "./drivers/settings";
import { PredictionsView, TermsView } from "./drivers/terms";
import "./drivers/drivers.css";

const VIEWS = {
  terms: TermsView,
  predictions: PredictionsView,
  accuracy: AccuracyView,
  path: PathView,
  models: ModelsView,
};

const TABS = [
  ["terms", "Evidence"],
  ["predictions", "Predictions"],
  ["accuracy", "Accuracy"],
  ["path", "Path"],
  ["models", "Models"],
] as const;

export function Drivers({ panel, content }: PanelProps<"drivers">) {
  const { options, view, problem } = content;
  const View = VIEWS[options.view] as ComponentType<{ view: object; options: DriversOptions }>;
  const fittable = panel.editable && content.outcome !== null;
  return (
    <>
      <Bar>
        <OutcomeFields {...content} />
        <BarEnd>
          {fittable && <CandidatesSwitch {...content} />}
          {fittable && <InputsMenu {...content} />}
          {fittable && <ModelMenu {...content} />}
          {view && <SaveMenu />}
        </BarEnd>
      </Bar>
      {content.facts && <p>{content.facts.join(" ")}</p>}
      {content.standIns?.map(({ column, note, controllable }) => (
        <Note key={column}>
          {note}{" "}
          {fittable && controllable && (
            <Button look="link" onClick={() => panel.send("control_for", { name: column })}>
              Control for {column}
            </Button>
          )}
        </Note>
      ))}
      {content.notes?.map((note) => (
        <Note key={note}>{note}</Note>
      ))}
      {content.fit && <FitNote note={content.fit} onRefit={(rows) => panel.send("refit", rows)} />}
      {(view || options.view !== "terms") && (
        <Tabs
          label="Views of drivers"
          value={options.view}
          choices={TABS}
          onChange={(view) => panel.setOptions({ view })}
        />
      )}
      {problem && <Problem message={problem} />}
      {view && <View view={view} options={options} />}
      {!view && !problem && (
        <Empty>
          {panel.editable && content.outcomes.length
            ? "Choose an outcome, such as a yes/no answer or a rating, to see which terms go with it."
            : "Drivers need an outcome, such as a yes/no answer or a rating, and none is available here."}
          {panel.editable && (
            <Bar>
              {content.likely?.map((column) => (
                <Button
                  key={column}
                  onClick={() => panel.to("toolbar")("set_role", { role: "outcome", column })}
                >
                  {column}
                </Button>
              ))}
            </Bar>
          )}
        </Empty>
      )}
    </>
  );
}

export function DriversLens({ detail, outcome }: LensProps<"drivers">) {
  const { prediction, actual, target } = detail;
  return (
    <div class="tl-drivers-prediction">
      <Explained lines={detail.steps}>
        Predicted <strong>{target === null ? number(prediction) : percent(prediction)}</strong>
        {target !== null && ` chance of “${target}”`}
      </Explained>
      {actual !== null && <span>Actual: {outcome}</span>}
      {detail.positive > 0 && <span class="tl-positive">raised +{number(detail.positive)}</span>}
      {detail.negative < 0 && <span class="tl-negative">lowered {number(detail.negative)}</span>}
    </div>
  );
}
