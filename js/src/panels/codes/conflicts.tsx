import type { ConflictRow, Conflicts as ConflictsData } from "../../generated/codes";
import { usePanel } from "../../kernel/panel";
import { Bar, Button } from "../../ui/controls";
import { count, plural } from "../../ui/format";
import { Table } from "../../ui/table";

/** Where a colleague's file and the codes here differ, with a choice between them for each. */
export function Conflicts({ data }: { data: ConflictsData }) {
  const { send, notify } = usePanel<"codes">();
  const finish = async () => {
    const outcome = await send("finish_import");
    if (outcome) notify(outcome);
  };
  const choice = (side: "ours" | "theirs") => (row: ConflictRow) => (
    <button
      type="button"
      class="tl-button"
      aria-pressed={row.side === side}
      onClick={() => send("settle", { side, key: row.key })}
    >
      <span class="tl-unseen">{side === "ours" ? "Yours: " : "Theirs: "}</span>
      {row[side]}
    </button>
  );
  return (
    <div class="tl-conflicts tl-stack">
      <p>
        <b>
          {data.file} differs from your work in {plural(data.count, "place")}.
        </b>{" "}
        Click the version to keep. Everything else in it is added to yours when you press Join.
      </p>
      <Bar>
        <Button look="primary" disabled={data.open > 0} onClick={finish}>
          Join
        </Button>
        <Button onClick={() => send("cancel_import")}>Cancel</Button>
        <span class="tl-spacer" />
        {data.open > 0 && (
          <>
            <span>For the {count(data.open)} still open:</span>
            <Button onClick={() => send("settle", { side: "ours" })}>Keep yours</Button>
            <Button onClick={() => send("settle", { side: "theirs" })}>Take theirs</Button>
          </>
        )}
      </Bar>
      <Table
        data={data.table}
        label="Conflicts"
        cells={{ ours: choice("ours"), theirs: choice("theirs") }}
      />
    </div>
  );
}
