import type { AccuracyContent, ModelsContent, PathContent } from "../../generated/drivers";
import { usePanel } from "../../kernel/panel";
import { Chart } from "../../ui/chart";
import type { Point } from "../../ui/chart-keys";
import { Bar, Button } from "../../ui/controls";
import { count, number } from "../../ui/format";
import { Empty } from "../../ui/frame";
import { Table } from "../../ui/table";
import { usePicking } from "./terms";

const MEASURES: Record<string, string> = {
  AUC: "AUC is 0.5 for a guess and 1 for a perfect ranking.",
  "R²": "R² is the share of the variation that predictions account for.",
};

function useRowPicking() {
  const { send } = usePanel<"drivers">();
  return ({ customdata: row }: Point<number | undefined>) =>
    row !== undefined && send("pick_row", { row });
}

export function AccuracyView({ view }: { view: AccuracyContent }) {
  const { send } = usePanel<"drivers">();
  const pickRow = useRowPicking();
  const pickBin = (rows: string, number: number) => send("pick_bin", { rows, number });
  return (
    <>
      <Bar>
        {view.scores.map(({ rows, score, size }) => (
          <span key={rows} class="tl-drivers-figure">
            {rows} {view.measure} <strong>{score === null ? "–" : number(score)}</strong>
            {size !== null && <span class="tl-muted"> ({count(size)} rows)</span>}
          </span>
        ))}
      </Bar>
      {view.calibration && view.fit && view.table ? (
        <>
          <p class="tl-muted">
            {MEASURES[view.measure]} In the first chart, points near the dashed line mean that
            predictions can be taken at face value.
          </p>
          <div class="tl-split">
            <Chart<[string, number]>
              figure={view.calibration}
              label="Calibration"
              onClick={({ customdata }) => pickBin(...customdata)}
            />
            <Chart figure={view.fit} label="Fit" onClick={pickRow} />
          </div>
          <Table
            data={view.table}
            label="Calibration"
            onPick={(bin) => pickBin(bin.rows, bin.number)}
          />
        </>
      ) : (
        <Empty>This table has no outcomes to check the predictions against.</Empty>
      )}
    </>
  );
}

export function PathView({ view }: { view: PathContent }) {
  const { click } = usePicking();
  return (
    <>
      <p>{view.text}</p>
      {view.path.data.length > 0 && (
        <Chart figure={view.path} label="Solution path" onClick={click} />
      )}
      <Chart figure={view.tuning} label="Tuning curve" />
    </>
  );
}

export function ModelsView({ view }: { view: ModelsContent }) {
  const { editable, send } = usePanel<"drivers">();
  const pickRow = useRowPicking();
  return (
    <>
      <Table
        data={view.table}
        label="Models"
        onPick={editable ? ({ number }) => send("use_model", { number }) : undefined}
        isPicked={(model) => model.current}
        cells={{
          inputs: (model) => (
            <span title={model.problem ?? model.inputs}>{model.problem ?? model.inputs}</span>
          ),
        }}
      >
        {editable && (
          <span class="tl-muted">
            Each change under Method or Inputs adds a model. Click one to use it in every view.
          </span>
        )}
        {editable && view.table.total > 1 && (
          <Button look="quiet" onClick={() => send("forget_models")}>
            Forget the others
          </Button>
        )}
      </Table>
      {view.figure && (
        <>
          <p class="tl-muted">
            Predictions for a sample of held-out rows. Click a point to read it.
          </p>
          <Chart figure={view.figure} label="Held-out predictions" onClick={pickRow} />
        </>
      )}
    </>
  );
}
