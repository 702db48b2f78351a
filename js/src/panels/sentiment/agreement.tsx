import type { AgreementView, Correlation, Level } from "../../generated/sentiment";
import { usePanel } from "../../kernel/panel";
import { BASE_CELLS } from "../../ui/bases";
import { Chart } from "../../ui/chart";
import { Bar, Button, Select } from "../../ui/controls";
import { coefficient, count, plural } from "../../ui/format";
import { Empty, Note } from "../../ui/frame";
import { Table } from "../../ui/table";

export function Agreement({ rating, columns, problem, result }: AgreementView) {
  const { to, editable } = usePanel();
  return (
    <>
      <Bar>
        <Select
          label="Rating"
          value={rating}
          disabled={!editable}
          choices={[[null, "None"], ...columns]}
          onChange={(column) => to("toolbar")("set_role", { role: "rating", column })}
        />
        {result && (
          <span>
            Correlation <strong>r = {coefficient(result.pearson)}</strong> over{" "}
            {plural(result.documents, "document")}
            {result.unscored > 0 && (
              <span class="tl-muted">; {count(result.unscored)} more are rated but unscored</span>
            )}
          </span>
        )}
      </Bar>
      {rating === null && (
        <Empty>
          Choose a column of stars, points or ratings in words, to see how well the scores agree
          with it and which documents to correct the lexicon from.
        </Empty>
      )}
      {problem && <Note>{problem}</Note>}
      {result && <div class="tl-muted">{result.notes.join(" ")}</div>}
      {result && <Comparison {...result} />}
    </>
  );
}

function Comparison({ chart, levels, bars, level, queues }: Correlation) {
  const { send } = usePanel<"sentiment">();
  const pick = (row?: Level) =>
    row && send("pick_rating", { name: row.rating, low: row.low, high: row.high });
  return (
    <>
      <Chart
        figure={chart}
        label="Mean score by rating"
        onClick={(point) => pick(bars[Number(point.x)])}
      />
      <div class="tl-split">
        <Table
          data={levels}
          label="Score by rating"
          onPick={pick}
          isPicked={(row) => row.rating === level}
          cells={BASE_CELLS}
        />
        <div class="tl-stack">
          <h3>Documents to review</h3>
          {queues.map(({ side, label, documents, picked }) => (
            <Button key={side} pressed={picked} onClick={() => send("pick_queue", { side })}>
              {label}: {count(documents)}
            </Button>
          ))}
          <p class="tl-muted">
            The furthest apart come first. Click a misread word to correct it, and the queue and the
            correlation follow. Scores here are overall, whatever feature is chosen.
          </p>
        </div>
      </div>
    </>
  );
}
