import type { ComponentChildren } from "preact";
import type { CompareContent, Estimate } from "../../generated/compare";
import { usePanel } from "../../kernel/panel";
import { Bar, Button, Select } from "../../ui/controls";
import { number, score, tone } from "../../ui/format";
import { Empty } from "../../ui/frame";

/** `shown` is the view's own content, and is absent when there is a `problem`. */
export type Content<Shown> = Omit<CompareContent, "shown"> & { shown?: Shown };

/** Chooses the column of groups or of dates. Where it may, it changes that role for good. */
export function RoleSelect(props: { content: Content<unknown>; of: "by" | "date" }) {
  const { editable, to, setOptions } = usePanel<"compare">();
  const { content, of: role } = props;
  const choose = (column: string | null) => {
    if (editable) to("toolbar")("set_role", { role, column });
    setOptions({ [role]: editable ? null : column });
  };
  if (content.columns[role].length < (role === "by" ? 1 : 2)) return null;
  return (
    <Select
      label={role === "by" ? "Groups" : "Date"}
      value={content.options[role]}
      choices={content.columns[role]}
      onChange={choose}
    />
  );
}

export type Trouble = Pick<CompareContent, "problem" | "unclear_date">;

/** Why there is nothing to show. Unclear dates get the question that settles them. */
export function Unshown({ problem, unclear_date }: Trouble) {
  const { editable, to } = usePanel<"compare">();
  const answer = (day_first: boolean) => to("compare")("set_day_first", { day_first });
  if (!problem) return null;
  if (!unclear_date || !editable) return <Empty>{problem}</Empty>;
  return (
    <Empty>
      In dates such as {unclear_date}, which comes first? The column does not settle it.
      <Bar>
        <Button onClick={() => answer(true)}>Day first</Button>
        <Button onClick={() => answer(false)}>Month first</Button>
      </Bar>
    </Empty>
  );
}

export function Interval({ estimate, low, high, signed = true }: Estimate & { signed?: boolean }) {
  const shown = signed ? score : number;
  if (estimate === null) return <strong>unknown</strong>;
  return (
    <>
      <strong class={signed ? tone(estimate) : ""}>{shown(estimate)}</strong>
      {low !== null && high !== null && ` (95% interval ${shown(low)} to ${shown(high)})`}
    </>
  );
}

export function Hint({ children }: { children: ComponentChildren }) {
  return <div class="tl-muted">{children}</div>;
}
