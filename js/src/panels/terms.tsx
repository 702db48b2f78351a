import type { Settings } from "../generated/terms";
import type { PanelProps } from "../kernel/panel";
import { Cloud } from "../ui/cloud";
import { Bar, Checkbox, NumberInput, Select, Tabs } from "../ui/controls";
import { count, number, score } from "../ui/format";
import { Problem } from "../ui/frame";
import { Menu } from "../ui/popover";
import { Context } from "./terms/context";
import { Lists } from "./terms/lists";
import { Synonyms } from "./terms/synonyms";
import { Names, Spellings, TermList } from "./terms/tables";
import "./terms/terms.css";

export function Terms(props: PanelProps<"terms">) {
  const { panel, content } = props;
  return (
    <>
      <Bar>
        <Tabs
          label="Views of the terms"
          value={content.options.view}
          choices={[
            ["list", "List"],
            ["cloud", "Cloud"],
            ["context", "In context"],
            ["spelling", "Spelling"],
            ["synonyms", "Synonyms"],
            ["names", "Names"],
            ["lists", "Word lists"],
          ]}
          onChange={(view) => panel.setOptions({ view, page: 0 })}
        />
        <span class="tl-spacer" />
        {panel.editable && <SettingsMenu {...props} />}
      </Bar>
      {content.problem && <Problem message={content.problem} />}
      <TermList {...props} />
      <TermCloud {...props} />
      {content.context && <Context {...props} data={content.context} />}
      <Spellings {...props} />
      {content.synonyms && (
        <Synonyms
          data={content.synonyms}
          verb="Merge"
          onJoin={(terms, into) => panel.send("merge", { terms, into })}
        />
      )}
      <Names {...props} />
      {content.lists && <Lists key={content.options.list} {...props} data={content.lists} />}
    </>
  );
}

function TermCloud({ panel, content }: PanelProps<"terms">) {
  const { cloud, colour = null, centre = null, columns = [] } = content;
  if (!cloud) return null;
  const [measure, show] = colour === null ? ["sentiment", score] : [colour, number];
  return (
    <>
      <Bar>
        <Select
          label="Colour by"
          value={colour}
          choices={[[null, "Sentiment"], ...columns]}
          onChange={(colour) => panel.setOptions({ colour })}
        />
        {centre !== null && (
          <span class="tl-muted">
            {show(cloud.low)}
            <span class="tl-scale" />
            {show(cloud.high)} · grey is the mean of all documents, {show(centre)}
          </span>
        )}
      </Bar>
      <Cloud
        data={cloud}
        label="Word cloud"
        picked={content.term}
        describe={({ amount, value }) =>
          `${count(amount)} times${value === null ? "" : `, mean ${measure} ${show(value)}`}`
        }
        onPick={(term) => panel.send("pick_term", { term: term === content.term ? null : term })}
      />
    </>
  );
}

function SettingsMenu({ panel, content: { settings } }: PanelProps<"terms">) {
  const field = <Name extends keyof Settings>(name: Name) => ({
    value: settings[name],
    onChange: (value: Settings[Name]) => panel.send("set_setting", { name, value }),
  });
  return (
    <Menu label="Term settings">
      <div class="tl-form">
        <Select
          label="Stemming"
          {...field("stemming")}
          choices={[
            ["none", "None"],
            ["combine", "Combine forms that occur"],
            ["all", "Stem every word"],
            ["lemma", "Dictionary forms"],
          ]}
        />
        <Select
          label="Terms are"
          {...field("ngrams")}
          choices={[
            [1, "Single words"],
            [2, "Up to two words"],
            [3, "Up to three words"],
          ]}
        />
        <NumberInput label="Fewest documents" min={0} step="any" {...field("min_docs")} />
        <Checkbox label="Join words across stop words" {...field("bridge_stop_words")} />
        <Checkbox label="Mark the first and last word" {...field("markers")} />
        <Checkbox label="Count masks, addresses and long numbers" {...field("keep_private")} />
        <Checkbox label="Count links, @handles and RT" {...field("keep_links")} />
        <Select
          label="Matrix weighting"
          {...field("weighting")}
          choices={["count", "binary", "ternary", "log", "tfidf", "entropy", "proportion"]}
        />
        <button type="button" class="tl-button" onClick={() => panel.send("export_matrix")}>
          Download the documents-by-terms matrix
        </button>
      </div>
    </Menu>
  );
}
