import type { AgreementView } from "../../generated/codes";
import type { PanelProps } from "../../kernel/panel";
import { Bar, Button, Select } from "../../ui/controls";
import { coefficient, count, percent, plural } from "../../ui/format";
import { Empty } from "../../ui/frame";
import { Table } from "../../ui/table";

export function Agreement({ panel, content }: PanelProps<"codes", AgreementView>) {
  const { first, second, agreement } = content;
  const choices = [[null, "The codes here"] as const, ...content.columns];
  const list = (code?: string) => panel.send("list_disagreements", { first, second, code });
  return (
    <>
      <Bar>
        <Select
          label="First"
          value={first}
          choices={choices}
          onChange={(first) => panel.setOptions({ first })}
        />
        <Select
          label="Second"
          value={second}
          choices={choices}
          onChange={(second) => panel.setOptions({ second })}
        />
      </Bar>
      {agreement ? (
        <>
          <p>
            {agreement.kappa === null ? (
              "Kappa is not defined, since both give every answer the same code."
            ) : (
              <>
                <b>Cohen’s kappa is {coefficient(agreement.kappa)}</b> (95% interval{" "}
                {coefficient(agreement.low)} to {coefficient(agreement.high)}).
              </>
            )}{" "}
            They agree on {percent(agreement.observed)} of the {count(agreement.n)} answers that
            both code, and differ on{" "}
            <Button look="link" onClick={list}>
              {plural(agreement.differing, "answer")}
            </Button>
            .
          </p>
          <Table
            data={agreement.table}
            label="Agreement by code"
            onPick={({ code }) => list(code)}
          />
        </>
      ) : (
        <Empty>{content.problem ?? "Choose two coded columns, to see how well they agree."}</Empty>
      )}
    </>
  );
}
