import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { LexiconOptions, ProposalRow, ProposalsView } from "../../generated/lexicon";
import { usePanel } from "../../kernel/panel";
import { Bar, Button, Checkbox, NumberInput, Select, TextInput } from "../../ui/controls";
import { count, plural } from "../../ui/format";
import { Empty, Note } from "../../ui/frame";
import { Menu } from "../../ui/popover";
import { Table } from "../../ui/table";
import { useTicks } from "../../ui/ticks";
import { type ListProps, SCORE } from "./entries";

interface ProposalsProps extends ListProps<ProposalRow> {
  label: string;
  empty: string;
  /** Further things to do with the ticked terms. */
  actions: (terms: string[], done: () => void) => ComponentChildren;
}

/** Terms that could join the lexicon, each with a score that can be changed before it does. */
function Proposals({ table, term, label, empty, actions }: ProposalsProps) {
  const { send, editable } = usePanel<"lexicon">();
  const ticks = useTicks<ProposalRow>((row) => row.term);
  const [chosen, setChosen] = useState(new Map<string, number>());
  const scoreOf = (row: ProposalRow) => chosen.get(row.term) ?? row.score;
  const add = (rows: ProposalRow[]) =>
    send("add_scores", { scores: Object.fromEntries(rows.map((row) => [row.term, scoreOf(row)])) });
  const score = (row: ProposalRow) => (
    <span key={row.term} class="tl-field">
      <NumberInput
        label={`Score of ${row.term}`}
        quiet
        {...SCORE}
        value={scoreOf(row)}
        onChange={(value) => setChosen(new Map(chosen).set(row.term, value))}
      />
      <Button label={`Add ${row.term}`} onClick={() => add([row])}>
        Add
      </Button>
    </span>
  );
  return (
    <Table
      data={table}
      label={label}
      fill
      search="Find a term"
      onPick={(row) => send("pick_term", { term: row.term, scored: false })}
      isPicked={(row) => row.term === term}
      ticks={editable ? ticks : undefined}
      cells={editable ? { score } : undefined}
      empty={empty}
    >
      {editable && table.total > 0 && (
        <Button look="quiet" onClick={() => ticks.tickAll(table.rows)}>
          Tick this page
        </Button>
      )}
      {ticks.rows.length > 0 && (
        <>
          <Button look="primary" onClick={() => add(ticks.rows).then(ticks.clear)}>
            Add {count(ticks.rows.length)}
          </Button>
          {actions(ticks.keys, ticks.clear)}
          <Button look="quiet" onClick={ticks.clear}>
            Untick
          </Button>
        </>
      )}
    </Table>
  );
}

export function Suggestions(props: ProposalsView & { term: string | null }) {
  const { send, editable } = usePanel<"lexicon">();
  if (!props.table) return null;
  return (
    <>
      <Bar>
        <span class="tl-muted">
          Sentiment words that the lexicon may lack or misread. Click one to read it in context.
        </span>
        {editable && !!props.dismissed && (
          <Button look="link" onClick={() => send("dismiss")}>
            Bring back {count(props.dismissed)} dismissed
          </Button>
        )}
      </Bar>
      <Proposals
        table={props.table}
        term={props.term}
        label="Possible sentiment terms"
        empty="No unscored word is used often enough alongside the scored ones."
        actions={(terms, done) => (
          <Button onClick={() => send("dismiss", { terms }).then(done)}>
            Dismiss {count(terms.length)}
          </Button>
        )}
      />
    </>
  );
}

export function WordNet(props: ProposalsView & { term: string | null; options: LexiconOptions }) {
  const { setOptions, send } = usePanel<"lexicon">();
  const { table, options, unscored = [] } = props;
  return (
    <>
      <Bar>
        <TextInput
          label="Seed words"
          placeholder="rude, flimsy -40"
          value={options.seeds}
          onChange={(seeds) => setOptions({ seeds })}
        />
        <Select
          label="Steps"
          value={options.steps}
          choices={[1, 2, 3]}
          onChange={(steps) => setOptions({ steps })}
        />
        <Checkbox
          label={`Hide ${props.known ? plural(props.known, "term") : "terms"} in the lexicon`}
          value={options.new_only}
          onChange={(new_only) => setOptions({ new_only })}
        />
      </Bar>
      {!options.seeds.trim() && (
        <Empty>
          Type a few English words, with commas between, and press Enter. Their synonyms get the
          same score, and their antonyms the opposite.
        </Empty>
      )}
      {props.install && (
        <Note>
          This needs WordNet, an 11 MB download. Run <code>{props.install}</code> in a terminal,
          then <Button onClick={() => send("retry")}>Try again</Button>
        </Note>
      )}
      {props.problem && <Note>{props.problem}</Note>}
      {unscored.length > 0 && (
        <Note>
          No score is known for {unscored.join(", ")}, so +60 is assumed. Type one after the word,
          as in “{unscored[0]} -40”.
        </Note>
      )}
      {table && (
        <Proposals
          table={table}
          term={props.term}
          label="Related words"
          empty="WordNet has no further words for these seeds. Try more steps."
          actions={(terms, done) => <ToCategory terms={terms} done={done} />}
        />
      )}
    </>
  );
}

function ToCategory({ terms, done }: { terms: string[]; done: () => void }) {
  const { send, notify } = usePanel<"lexicon">();
  const [name, setName] = useState("");
  const add = async () => {
    if ((await send("set_category", { name, text: terms.join("\n") })) === undefined) return;
    notify(`${plural(terms.length, "word")} added to the category “${name}”`);
    done();
  };
  return (
    <Menu label="Add to a category">
      <Bar>
        <TextInput label="Category" live value={name} onChange={setName} />
        <Button look="primary" disabled={!name.trim()} onClick={add}>
          Add
        </Button>
      </Bar>
    </Menu>
  );
}
