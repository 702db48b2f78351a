import type { ComponentChildren, ComponentType } from "preact";
import { useEffect, useErrorBoundary, useRef, useState } from "preact/hooks";
import type { PanelName } from "../kernel/host";
import type { Progress } from "../kernel/link";
import { CurrentPanel, type Panel, useWatched } from "../kernel/panel";
import { Button } from "./controls";

const NOTICE_MS = 4000;
const LETTER_MS = 60; // a longer notice stays long enough to be read
const SLOW_MS = 250;

/** Whether work has gone on long enough to show. Quick updates pass unseen, and cost no paint. */
function useSlow(busy: boolean): boolean {
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    if (!busy) return setSlow(false);
    const timer = setTimeout(() => setSlow(true), SLOW_MS);
    return () => clearTimeout(timer);
  }, [busy]);
  return busy && slow;
}

interface FrameProps {
  name: PanelName;
  view: (props: never) => ComponentChildren;
  /** For a control in a bar: no padding, and no progress line of its own. */
  bare?: boolean;
}

/** A panel with its progress, errors and notices. A fault in it leaves the others working. */
export function Frame({ name, view, bare }: FrameProps) {
  const { panel, content, error, setError, notice, notify, task } = useWatched(name);
  const { phase, message } = panel.status;
  const [crash, recover] = useErrorBoundary();
  const View = view as ComponentType<{ panel: Panel; content: object }>;
  const drawn = Object.keys(content).length > 0 && !crash;
  const busy = phase === "working" || phase === "stale";
  const slow = useSlow(busy);
  // Preact skips a node that it has already drawn, so the old content rests while work goes on.
  const shown = useRef<ComponentChildren>(null);
  if (!drawn) shown.current = null;
  else if (!busy || slow || !shown.current) {
    shown.current = (
      <CurrentPanel.Provider value={panel}>
        <div class="tl-content">
          <View key={bare ? 0 : (panel.status.table ?? 0)} panel={panel} content={content} />
        </div>
      </CurrentPanel.Provider>
    );
  }

  useEffect(() => {
    if (!notice) return;
    const timer = setTimeout(() => notify(null), NOTICE_MS + LETTER_MS * notice.length);
    return () => clearTimeout(timer);
  }, [notice, notify]);

  const again = () => {
    recover();
    panel.send("retry");
  };
  return (
    <div
      class={bare ? "tl-bare" : "tl-frame"}
      data-panel={name}
      data-phase={phase}
      data-outdated={busy ? slow : phase !== "ready"}
      data-version={panel.status.version}
      aria-busy={busy}
      onPointerDown={() => notify(null)}
    >
      <div class="tl-messages">
        {task && <Working {...task} />}
        {!task && slow && !bare && (
          <Working {...panel.status} cancel={() => panel.send("cancel")} />
        )}
        {notice && (
          <div class="tl-toast" role="status">
            {notice}
          </div>
        )}
        {error && (
          <Problem message={error}>
            <Button onClick={() => setError(null)}>Dismiss</Button>
          </Problem>
        )}
      </div>
      {(phase === "failed" || crash) && (
        <Problem message={crash ? `This panel could not be drawn: ${crash}` : (message ?? "")}>
          <Button onClick={again}>Try again</Button>
          <Button onClick={() => panel.send("reset")}>Reset this view</Button>
        </Problem>
      )}
      {phase === "cancelled" && (
        <Note>
          Cancelled, so what is shown here is out of date.{" "}
          <Button onClick={again}>Run again</Button>
        </Note>
      )}
      {shown.current}
    </div>
  );
}

function Working({ message, fraction, cancel }: Progress & { cancel: () => void }) {
  return (
    <div class="tl-toast tl-working" role="status">
      <progress value={fraction ?? undefined} aria-label="Progress" />
      {message ?? "Working…"}
      <Button onClick={cancel}>Cancel</Button>
    </div>
  );
}

/** Something that went wrong, with any buttons that help. */
export function Problem({ message, children }: { message: string; children?: ComponentChildren }) {
  return (
    <div class="tl-problem" role="alert">
      <span>{message}</span>
      {children}
    </div>
  );
}

/** A caveat that the reader should not miss. */
export function Note({ children }: { children: ComponentChildren }) {
  return <div class="tl-note">{children}</div>;
}

/** Stands where there is nothing to show: says why, and what to do. */
export function Empty({ children }: { children: ComponentChildren }) {
  return <div class="tl-empty">{children}</div>;
}
