import type { PanelProps } from "../kernel/panel";
import { Bar, Button, Tabs } from "../ui/controls";
import { count, plural } from "../ui/format";
import type { TableData } from "../ui/table";
import { Categories, type CategoriesContent } from "./lexicon/categories";
import { Changes, Entries, RuleWords } from "./lexicon/entries";
import { type Base, type BaseChoices, BaseSelect, type List } from "./lexicon/files";
import { Import } from "./lexicon/import";
import { Suggestions, WordNet, type WordNetOptions } from "./lexicon/proposals";
import { type Standing, StandingNote } from "./sentiment/standing";
import "./sentiment/sentiment.css";

interface Options extends WordNetOptions {
  view: List | "changes" | "suggestions" | "wordnet" | "categories" | "rules";
}

interface Content {
  standing: Standing;
  base: Base;
  bases: BaseChoices;
  changes: number;
  effect: { label: string; moved: number } | null;
  term: string | null;
  /** The content of the view that the options name. */
  view: CategoriesContent & { table: TableData<never> };
}

type Props = PanelProps<Content, Options>;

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
      <StandingNote standing={content.standing} />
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
  const { table }: { table: TableData<never> } = view;
  switch (options.view) {
    case "changes":
      return <Changes table={table} term={term} base={base} />;
    case "suggestions":
      return <Suggestions {...view} table={table} term={term} />;
    case "wordnet":
      return <WordNet {...view} table={table} term={term} options={options} />;
    case "categories":
      return <Categories {...view} />;
    case "rules":
      return <RuleWords table={view.table} />;
    default:
      return <Entries list={options.view} table={table} term={term} />;
  }
}
