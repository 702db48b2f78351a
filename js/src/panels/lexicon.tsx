import type { CategoriesView, EntriesView, ProposalsView } from "../generated/lexicon";
import type { PanelProps } from "../kernel/panel";
import { Bar, Button, Tabs } from "../ui/controls";
import { count, plural } from "../ui/format";
import { Categories } from "./lexicon/categories";
import { Changes, Entries, RuleWords } from "./lexicon/entries";
import { BaseSelect } from "./lexicon/files";
import { Import } from "./lexicon/import";
import { Suggestions, WordNet } from "./lexicon/proposals";
import { CoverageNote } from "./sentiment/coverage";
import "./sentiment/sentiment.css";

type Props = PanelProps<"lexicon">;

export function Lexicon(props: Props) {
  const { panel, content } = props;
  const { effect, options, changes } = content;
  return (
    <>
      <Bar>
        <BaseSelect base={content.base} bases={content.bases} />
        <span class="tl-spacer" />
        {panel.editable && <Import />}
        <Button label="Export the lexicon" onClick={() => panel.send("download")}>
          Export
        </Button>
      </Bar>
      <Tabs
        label="Lexicon views"
        value={options.view}
        choices={[
          ["sentiment", "Scores"],
          ["intensifier", "Intensifiers"],
          ["negator", "Negators"],
          ["changes", changes ? `Changes (${count(changes)})` : "Changes"],
          ["suggestions", "Suggestions"],
          ["wordnet", "WordNet"],
          ["categories", "Categories"],
          ["rules", "Rule words"],
        ]}
        onChange={(view) => panel.setOptions({ view })}
      />
      <CoverageNote coverage={content.coverage} />
      <div key={options.view} class="tl-stack tl-entries">
        <View {...props} />
      </div>
      <div class="tl-effect" role="status">
        {effect && (
          <>
            {effect.label}:{" "}
            <Button look="link" disabled={!effect.moved} onClick={() => panel.send("pick_moved")}>
              {plural(effect.moved, "document")} moved
            </Button>
          </>
        )}
      </div>
    </>
  );
}

function View({ content: { view, term, base, options } }: Props) {
  const [entries, proposals] = [view as EntriesView, view as ProposalsView];
  switch (options.view) {
    case "changes":
      return <Changes {...entries} term={term} base={base} />;
    case "suggestions":
      return <Suggestions {...proposals} term={term} />;
    case "wordnet":
      return <WordNet {...proposals} term={term} options={options} />;
    case "categories":
      return <Categories {...(view as CategoriesView)} />;
    case "rules":
      return <RuleWords {...entries} />;
    default:
      return <Entries {...entries} list={options.view} term={term} />;
  }
}
