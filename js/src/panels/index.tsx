import { useState } from "preact/hooks";
import type { PanelName } from "../kernel/host";
import { useAlive } from "../kernel/panel";
import { Button, Tabs } from "../ui/controls";
import { Frame, Problem } from "../ui/frame";
import { Codes } from "./codes";
import { Compare } from "./compare";
import { Documents } from "./documents";
import { Drivers } from "./drivers";
import { Features } from "./features";
import { Filters } from "./filters";
import { Lexicon } from "./lexicon";
import { Meaning } from "./meaning";
import { OpenTable } from "./open-table";
import { Keeping, Project } from "./project";
import { Sentiment } from "./sentiment";
import { ToneNote } from "./sentiment/tone";
import { Share } from "./share";
import { Repeats, Templates } from "./templates";
import { Terms } from "./terms";
import { Selection, Toolbar } from "./toolbar";
import { Topics } from "./topics";

const VIEWS = {
  documents: Documents,
  terms: Terms,
  sentiment: Sentiment,
  lexicon: Lexicon,
  features: Features,
  drivers: Drivers,
  topics: Topics,
  codes: Codes,
  compare: Compare,
  templates: Templates,
  repeats: Repeats,
  toolbar: Toolbar,
  filters: Filters,
  meaning: Meaning,
  open_table: OpenTable,
  share: Share,
  project: Project,
  tone: () => null, // every view has its note
};

const TABS = [
  ["terms", "Terms"],
  ["sentiment", "Sentiment"],
  ["lexicon", "Lexicon"],
  ["features", "Features"],
  ["drivers", "Drivers"],
  ["topics", "Topics"],
  ["codes", "Codes"],
  ["compare", "Compare"],
  ["templates", "Templates"],
] as const;

/** A visitor to an app has no cell to run. */
function Stopped() {
  const stopped = "The kernel has stopped or is not connected.";
  if (!document.body.dataset.voila) return <Problem message={`${stopped} Run the cell again.`} />;
  return (
    <Problem message={stopped}>
      <Button onClick={() => location.reload()}>Reload the page</Button>
    </Problem>
  );
}

export function Root({ name }: { name: PanelName | "explorer" }) {
  const alive = useAlive();
  const tall = name === "explorer" || name === "documents";
  return (
    <div
      class={`termlens ${tall ? "tl-tall" : ""} ${alive ? "" : "tl-stopped"} tex2jax_ignore mathjax_ignore`}
    >
      {!alive && <Stopped />}
      <Keeping />
      <ToneNote />
      {name === "documents" && <Frame name="toolbar" view={Selection} bare />}
      {name === "explorer" ? <Explorer /> : <Frame name={name} view={VIEWS[name]} />}
    </div>
  );
}

function Explorer() {
  const [tab, setTab] = useState<(typeof TABS)[number][0]>("terms");
  return (
    <>
      <Frame name="toolbar" view={Toolbar} bare />
      <div class="tl-columns">
        <div class="tl-left">
          <Tabs main label="Panels" value={tab} choices={TABS} onChange={setTab} />
          <Frame key={tab} name={tab} view={VIEWS[tab]} />
        </div>
        <Frame name="documents" view={Documents} />
      </div>
    </>
  );
}
