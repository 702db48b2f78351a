import type { ComponentChildren } from "preact";
import { useEffect, useReducer } from "preact/hooks";
import type { ProjectContent } from "../generated/project";
import { useHost } from "../kernel/host";
import type { PanelProps } from "../kernel/panel";
import { Confirm } from "../ui/confirm";
import { Bar, Button, Upload } from "../ui/controls";
import { plural } from "../ui/format";
import { Frame, Note, Problem } from "../ui/frame";
import { Menu } from "../ui/popover";
import { Conflicts } from "./project/conflicts";
import { describe, useDrafting, useRestorable } from "./project/drafts";
import "./project/project.css";

type Props = PanelProps<"project">;

const NO_STORAGE =
  "This browser will not keep a draft, so edits last only as long as the kernel. " +
  "Download the project to keep them.";

/** By explorer, its views on the page in order of arrival, each as the way to redraw it. */
const views = new Map<string, (() => void)[]>();

/** The first of an explorer's views, whole or a lone panel, keeps its draft and shows its notes. */
export function Keeping() {
  const { id } = useHost();
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  useEffect(() => {
    views.set(id, [...(views.get(id) ?? []), redraw]);
    redraw();
    return () => {
      const rest = (views.get(id) ?? []).filter((other) => other !== redraw);
      if (rest.length) views.set(id, rest);
      else views.delete(id);
      rest[0]?.();
    };
  }, [id]);
  return views.get(id)?.[0] === redraw ? <Frame name="project" view={Banners} bare /> : null;
}

function Banners({ panel, content }: Props) {
  const { editable, send } = panel;
  const wanted = editable && content.kept === "browser" ? content.revision : 0;
  const copied = useDrafting(send, wanted);
  const { offers, answer, restore } = useRestorable(panel, content.columns);
  const [newest] = offers;
  const link = useHost().links.project;
  useEffect(() => {
    link.tell("follow", { on: true });
    return () => link.tell("follow", { on: false });
  }, [link]);
  return (
    <div class="tl-banners" data-copied={copied === wanted}>
      {newest && (
        <Banner
          message={`There is a draft from ${describe(newest)}.${
            offers.length > 1
              ? ` The Project menu has ${plural(offers.length - 1, "older draft")}.`
              : ""
          }`}
        >
          <Button look="primary" onClick={() => restore(newest)}>
            Restore
          </Button>
          <Button title="The draft stays in the Project menu" onClick={answer}>
            Not now
          </Button>
        </Banner>
      )}
      {copied === null && <Problem message={NO_STORAGE} />}
      {content.lost && <Problem message={content.lost} />}
      {editable && content.conflict_count > 0 && <Conflicts panel={panel} content={content} />}
      {content.notes.length > 0 && (
        <Banner message={content.notes.join(" ")}>
          <Button onClick={() => send("dismiss_notes")}>Dismiss</Button>
        </Banner>
      )}
    </div>
  );
}

function Banner({ message, children }: { message: string; children: ComponentChildren }) {
  return (
    <Note>
      <Bar>
        <span role="status">{message}</span>
        {children}
      </Bar>
    </Note>
  );
}

export function Project({ panel, content }: Props) {
  if (!panel.editable) return null;
  return (
    <Menu label="Project">
      {(close) => (
        <div class="tl-stack tl-project">
          <span class="tl-muted">{whereKept(content)}</span>
          <Bar>
            <Button onClick={() => panel.send("download").then(close)}>Download project</Button>
            <Upload accept=".json" onFile={(file) => panel.send("open_file", file).then(close)}>
              Open project…
            </Upload>
          </Bar>
          {content.outdated && (
            <Banner message={content.outdated}>
              <Button onClick={() => panel.send("update_lexicon")}>Use the new version</Button>
            </Banner>
          )}
          <Drafts panel={panel} content={content} close={close} />
        </div>
      )}
    </Menu>
  );
}

function whereKept({ kept, file, lost }: ProjectContent): string {
  if (lost) return lost;
  if (file) return `Every edit is saved in ${file}.`;
  const place = kept === "disk" ? "your own data folder" : "this browser";
  return `Edits are kept as a draft in ${place}. Download the project to keep or share them.`;
}

function Drafts({ panel, content, close }: Props & { close: () => void }) {
  const { drafts, restore, remove } = useRestorable(panel, content.columns);
  if (!drafts.length) return null;
  return (
    <div class="tl-list">
      <h3>Restore a draft</h3>
      {drafts.map((draft) => (
        <div key={draft.id} class="tl-draft">
          <Button look="quiet" onClick={() => restore(draft).then(close)}>
            {describe(draft)}
          </Button>
          <Confirm
            label="Delete"
            question="Delete this draft? It cannot be brought back."
            onConfirm={() => remove(draft)}
          />
        </div>
      ))}
    </div>
  );
}
