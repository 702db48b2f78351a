import type {
  Candidate,
  CandidateRow,
  DriversOptions,
  PredictionsContent,
  TermsContent,
} from "../../generated/drivers";
import { usePanel } from "../../kernel/panel";
import { Chart } from "../../ui/chart";
import type { Point } from "../../ui/chart-keys";
import { Cloud } from "../../ui/cloud";
import { Bar, Button, Tabs } from "../../ui/controls";
import { number } from "../../ui/format";
import { Empty, Note } from "../../ui/frame";
import { Table } from "../../ui/table";

const PLOTS = [
  ["impact", "Impact"],
  ["ranked", "Ranked"],
  ["volcano", "Volcano"],
  ["forest", "Forest"],
  ["cloud", "Cloud"],
] as const;

/** The ways in which a table row and a chart's point list a candidate's documents. */
export function usePicking() {
  const { send } = usePanel<"drivers">();
  const pick = ({ term, kind }: Candidate) => send("pick", { term, kind });
  return {
    pick,
    click: ({ customdata: [term, kind] }: Point<[string, Candidate["kind"]]>) =>
      pick({ term, kind }),
  };
}

export function TermsView({ view, options }: { view: TermsContent; options: DriversOptions }) {
  const { setOptions } = usePanel<"drivers">();
  const { pick, click } = usePicking();
  const { about, cloud, figure } = view;
  const marks =
    options.plot === "impact"
      ? "Lines are 95% intervals."
      : "Faded ones are stand-ins, or could be chance.";
  const isPicked = (row: CandidateRow) => about.chosen && row.term === about.term;
  return (
    <>
      <div class="tl-drivers-evidence">
        {figure && (
          <Chart
            key={options.plot}
            figure={figure}
            label="Drivers"
            caption={`Plum goes with more of the outcome, and gold with less. ${marks}`}
            onClick={click}
          />
        )}
        {cloud?.words.length === 0 && <Empty>The model keeps no terms.</Empty>}
        {cloud && cloud.words.length > 0 && (
          <Cloud
            data={cloud}
            label="Cloud of coefficients"
            describe={(word) => `coefficient ${number(word.value ?? 0)}`}
            picked={about.chosen ? about.term : null}
            onPick={(term) => pick({ term, kind: "term" })}
          />
        )}
        <div class="tl-stack">
          <Tabs
            label="Plots of drivers"
            value={options.plot}
            choices={PLOTS}
            onChange={(plot) => setOptions({ plot })}
          />
          <div class="tl-drivers-about" aria-live="polite">
            {about.absent && <p class="tl-muted">“{about.absent}” is not among the candidates.</p>}
            {!about.chosen && <p class="tl-muted">The strongest; click any other.</p>}
            {about.sentences.map((sentence) => (
              <p key={sentence}>{sentence}</p>
            ))}
            {about.flag && <Note>{about.flag}</Note>}
          </div>
          {figure && (
            <p class="tl-muted tl-drivers-hint">
              <span class="tl-positive">Plum</span> goes with more of the outcome, and{" "}
              <span class="tl-negative">gold</span> with less. {marks}
            </p>
          )}
          {cloud && (
            <p class="tl-muted tl-drivers-hint">
              Size is the coefficient: plum raises the prediction and gold lowers it. A term can
              help to predict without being a driver.
            </p>
          )}
        </div>
      </div>
      <Table
        data={view.table}
        label="Candidates"
        search="Find a candidate"
        onPick={pick}
        isPicked={isPicked}
        cells={{ term: (row) => <TermCell row={row} picked={isPicked(row)} /> }}
      />
    </>
  );
}

function TermCell({ row, picked }: { row: CandidateRow; picked: boolean }) {
  return (
    <button type="button" aria-pressed={picked}>
      {row.term}
      {row.together_with && <span class="tl-muted"> (with {row.together_with})</span>}
      {row.explained_by && <span class="tl-muted"> (stands in for {row.explained_by})</span>}
      {row.reversed && <span title="The raw figures point the other way"> ⇅</span>}
    </button>
  );
}

const ORDERS = [
  ["highest", "Highest prediction"],
  ["lowest", "Lowest prediction"],
  ["missed", "Largest miss"],
] as const;

export function PredictionsView({ view }: { view: PredictionsContent }) {
  const { send } = usePanel<"drivers">();
  const { pick, click } = usePicking();
  return (
    <>
      <Bar>
        <span class="tl-muted">Read documents by</span>
        {ORDERS.map(([order, label]) => (
          <Button
            key={order}
            pressed={order === view.order}
            onClick={() => send("order_documents", { order })}
          >
            {label}
          </Button>
        ))}
      </Bar>
      {view.figure && (
        <Chart
          figure={view.figure}
          label="Contributions"
          caption="Plum raises the prediction, and gold lowers it."
          onClick={click}
        />
      )}
      <Table
        data={view.table}
        label="Contributions"
        search="Find a term"
        empty="The model keeps no terms, so no word moves a prediction."
        onPick={pick}
        isPicked={(row) => row.term === view.chosen}
      />
    </>
  );
}
