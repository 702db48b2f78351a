import type { PanelProps } from "../kernel/panel";
import { Tabs } from "../ui/controls";
import { Banner } from "./compare/banner";
import { Changes } from "./compare/changes";
import type { Content } from "./compare/common";
import { HeatMap, MarkedTerms, NetPromoter, SentimentByGroup } from "./compare/groups";
import { OverTime } from "./compare/time";
import "./compare/compare.css";

const VIEWS = {
  terms: MarkedTerms,
  sentiment: SentimentByGroup,
  map: HeatMap,
  banner: Banner,
  nps: NetPromoter,
  time: OverTime,
  changes: Changes,
};

const TABS = [
  ["terms", "Marked terms"],
  ["sentiment", "Sentiment by group"],
  ["map", "Heat map"],
  ["banner", "Banner table"],
  ["nps", "NPS"],
  ["time", "Over time"],
  ["changes", "Changes"],
] as const;

export function Compare({ panel, content }: PanelProps<"compare">) {
  const { view } = content.options;
  const { shown } = content;
  const View = VIEWS[view];
  return (
    <>
      <Tabs
        label="Comparisons"
        value={view}
        choices={TABS}
        onChange={(view) => panel.setOptions({ view })}
      />
      <View content={content as Content<never>} />
      {shown && "dependence" in shown && <div class="tl-muted">{shown.dependence?.join(" ")}</div>}
    </>
  );
}
