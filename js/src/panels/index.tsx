import { useCallback, useState } from "preact/hooks";
import type { PanelName } from "../kernel/host";
import { useAlive } from "../kernel/panel";
import { Button, Tabs } from "../ui/controls";
import { Frame, Problem } from "../ui/frame";
import { OpenTab } from "../ui/tabs";
import { useDark } from "../ui/theme";
import { Codes } from "./codes";
import { Compare } from "./compare";
import { Documents } from "./documents";
import { Drivers } from "./drivers";
import { Features } from "./features";
import { Filters } from "./filters";
import { Lexicon } from "./lexicon";
import { Meaning } from "./meaning";
import { OpenTable } from "./open-table";
import { Overview } from "./overview";
import { Keeping, Project } from "./project";
import { Report } from "./report";
import { Sentiment } from "./sentiment";
import { ToneNote } from "./sentiment/tone";
import { Share } from "./share";
import { Repeats, Templates } from "./templates";
import { Terms } from "./terms";
import { Selection, Toolbar } from "./toolbar";
import { Topics } from "./topics";

const VIEWS = {
  documents: Documents,
  overview: Overview,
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
  report: Report,
  toolbar: Toolbar,
  filters: Filters,
  meaning: Meaning,
  open_table: OpenTable,
  share: Share,
  project: Project,
  tone: () => null, // every view has its note
};

const TABS = [
  ["overview", "Overview"],
  ["codes", "Codes"],
  ["sentiment", "Sentiment"],
  ["drivers", "Drivers"],
  ["compare", "Compare"],
  ["terms", "Terms"],
  ["features", "Features"],
  ["lexicon", "Lexicon"],
  ["report", "Report"],
] as const;
const FOLDED = [
  ["topics", "Topics"],
  ["templates", "Templates"],
] as const;
const MORE = ["more", "More…"] as const;

type Tab = (typeof TABS | typeof FOLDED)[number][0];

/** A visitor to an app knows of no kernel, and has no cell to run. */
function Stopped() {
  const [isServed, setServed] = useState(true);
  const reload = () =>
    fetch(location.href, { method: "HEAD" }).then(
      () => location.reload(),
      () => setServed(false),
    );
  if (!document.body.dataset.voila) {
    return <Problem message="The kernel has stopped or is not connected. Run the cell again." />;
  }
  const stopped = "termlens has stopped or is not connected.";
  return (
    <Problem message={isServed ? stopped : "The server is not running. It must be started again."}>
      <Button onClick={reload}>Reload the page</Button>
    </Problem>
  );
}

export function Root({ name }: { name: PanelName | "explorer" }) {
  const [alive, dark] = [useAlive(), useDark()];
  const tall = name === "explorer" || name === "documents";
  return (
    <div
      class={`termlens ${tall ? "tl-tall" : ""} ${alive ? "" : "tl-stopped"} tex2jax_ignore mathjax_ignore`}
      data-dark={dark}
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
  const [tab, setTab] = useState<Tab>("overview");
  const [unfolded, unfold] = useState(false);
  const open = useCallback((name: string) => {
    if (name === MORE[0] || FOLDED.some(([each]) => each === name)) unfold(true);
    setTab(name === MORE[0] ? FOLDED[0][0] : (name as Tab));
  }, []);
  const choices = unfolded ? [...TABS, ...FOLDED] : [...TABS, MORE];
  return (
    <OpenTab.Provider value={open}>
      <Frame name="toolbar" view={Toolbar} bare />
      <div class="tl-columns">
        <div class="tl-left">
          <Tabs<string> main label="Panels" value={tab} choices={choices} onChange={open} />
          <Frame key={tab} name={tab} view={VIEWS[tab]} />
        </div>
        <Frame name="documents" view={Documents} />
      </div>
    </OpenTab.Provider>
  );
}
