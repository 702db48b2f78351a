import type { PanelProps } from "../../kernel/panel";
import { Bar, Button } from "../../ui/controls";
import { count, plural } from "../../ui/format";
import { Note } from "../../ui/frame";

/** What was changed both here and elsewhere, with a choice for each. */
export function Conflicts({ panel: { send }, content }: PanelProps<"project">) {
  const total = content.conflict_count;
  return (
    <Note>
      <div class="tl-stack">
        <Bar>
          <span role="alert">
            <b>{plural(total, "edit")} clashed with work from another tab or person.</b> The rest is
            joined. Click the version to keep; until then both are saved.
          </span>
          {total > 1 && (
            <>
              <span class="tl-spacer" />
              <span>For all {count(total)}:</span>
              <Button onClick={() => send("settle", { side: "ours" })}>Keep yours</Button>
              <Button onClick={() => send("settle", { side: "theirs" })}>Use theirs</Button>
            </>
          )}
        </Bar>
        {content.conflicts.map(({ key, about, text, ours, theirs }) => (
          <div key={key} class="tl-clash">
            <span>
              {about}
              {text && <q>{text}</q>}
            </span>
            <Button onClick={() => send("settle", { side: "ours", key })}>Yours: {ours}</Button>
            <Button onClick={() => send("settle", { side: "theirs", key })}>
              Theirs: {theirs}
            </Button>
          </div>
        ))}
      </div>
    </Note>
  );
}
