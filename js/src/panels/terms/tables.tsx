import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { PanelProps } from "../../kernel/panel";
import { Bar, Button, Select } from "../../ui/controls";
import { count } from "../../ui/format";
import { Menu } from "../../ui/popover";
import { Table } from "../../ui/table";
import { useTicks } from "../../ui/ticks";

const useTerms = () =>
  useTicks<{ term?: string; phrase?: string }>((row) => row.phrase ?? row.term ?? "");

function phrasePicking({ panel, content }: PanelProps<"terms">) {
  return {
    isPicked: ({ phrase }: { phrase: string }) => phrase === content.phrase,
    onPick: ({ phrase }: { phrase: string }) =>
      panel.send("pick_phrase", { phrase: phrase === content.phrase ? null : phrase }),
  };
}

export function TermList(props: PanelProps<"terms">) {
  const { panel, content } = props;
  const ticks = useTerms();
  const picked = content.term ?? content.phrase;
  const [pickedLast, setPickedLast] = useState(true);
  useEffect(() => setPickedLast(true), [picked]);
  useEffect(() => setPickedLast(false), [ticks.keys.length]);
  if (!content.terms || !content.phrases) return null;
  // The buttons act on what was chosen last, but never on unseen ticks beside a highlighted row.
  const listed = [
    ...content.terms.rows.map(({ term }) => term),
    ...content.phrases.rows.map(({ phrase }) => phrase),
  ];
  const ticksShow = ticks.keys.some((key) => listed.includes(key));
  const untickPicked = () => {
    const row = ticks.rows[ticks.keys.indexOf(picked ?? "")];
    if (row) ticks.toggle(row);
  };
  const onPicked =
    !!picked && (!ticks.keys.length || pickedLast || (!ticksShow && listed.includes(picked)));
  return (
    <>
      <Actions
        {...props}
        terms={onPicked ? [picked] : ticks.keys}
        ticked={!onPicked}
        onDone={onPicked ? untickPicked : ticks.clear}
      >
        {onPicked && ticks.keys.length > 0 && (
          <Button
            look="link"
            title={ticks.keys.join(", ")}
            onClick={() => panel.send("pick_term", { term: null })}
          >
            Use the {count(ticks.keys.length)} ticked
          </Button>
        )}
        {!onPicked && ticks.keys.length > 0 && (
          <Button look="link" onClick={ticks.clear}>
            Untick {count(ticks.keys.length)}
          </Button>
        )}
      </Actions>
      <div class="tl-split">
        <Table
          data={content.terms}
          label="Terms"
          fill
          search="Find a term"
          ticks={panel.editable ? ticks : undefined}
          isPicked={({ term }) => term === content.term}
          onPick={({ term }) =>
            panel.send("pick_term", { term: term === content.term ? null : term })
          }
          note={
            content.terms.rows.some(({ term }) => term.includes("·"))
              ? "A dot joins word forms"
              : undefined
          }
          empty="The selected documents have no terms."
        />
        <Table
          data={content.phrases}
          label="Suggested phrases"
          fill
          search="Find a phrase"
          ticks={panel.editable ? ticks : undefined}
          {...phrasePicking(props)}
          empty="No run of words recurs."
        >
          <Select
            label="Rank phrases"
            quiet
            value={content.options.ranking}
            choices={[
              ["count", "Commonest"],
              ["association", "Strongest"],
            ]}
            onChange={(ranking) => panel.setOptions({ ranking })}
          />
        </Table>
      </div>
    </>
  );
}

interface ActionsProps extends PanelProps<"terms"> {
  terms: string[];
  /** Whether they are the ticked terms, or the one that was clicked. */
  ticked: boolean;
  onDone: () => void;
  children: ComponentChildren;
}

/** What can be done with some terms, which it names. */
function Actions({ panel, content, terms, ticked, onDone, children }: ActionsProps) {
  const [first = ""] = terms;
  const finish = (result: unknown) => result !== undefined && onDone();
  const act = (action: "add_stop_words" | "add_phrases" | "keep_unstemmed") =>
    panel.send(action, { terms }).then(finish);
  const makeCode = async () => {
    if ((await panel.to("codes")("code_from_terms", { terms })) === undefined) return;
    panel.notify("The new code is in the Codes panel.");
    onDone();
  };
  const inContext = async () => {
    const isPhrase = content.phrases?.rows.some(({ phrase }) => phrase === first);
    if (ticked)
      await (isPhrase
        ? panel.send("pick_phrase", { phrase: first })
        : panel.send("pick_term", { term: first }));
    panel.setOptions({ view: "context", page: 0 });
  };
  const forms = ticked ? [] : (content.forms ?? []);
  const spelled = forms.some((form) => form !== first) ? ` counts ${forms.join(", ")}` : "";
  const none = terms.length === 0;
  return (
    <Bar>
      {panel.editable && (
        <>
          <Button
            disabled={none}
            title="Leave it out of the terms"
            onClick={() => act("add_stop_words")}
          >
            Stop word
          </Button>
          <Button
            disabled={none || !terms.every((term) => term.includes(" "))}
            title="Count these words as one term"
            onClick={() => act("add_phrases")}
          >
            Phrase
          </Button>
          <Menu label={terms.length > 1 ? "Merge" : "Rename"} disabled={none}>
            {(close) => (
              <form
                class="tl-field"
                onSubmit={(event) => {
                  event.preventDefault();
                  const into = String(new FormData(event.currentTarget).get("into"));
                  panel.send("merge", { terms, into }).then(finish);
                  close();
                }}
              >
                <input
                  name="into"
                  aria-label="Count as"
                  required
                  defaultValue={first.replaceAll("·", "")}
                />
                <button type="submit" class="tl-button tl-primary">
                  Count as this
                </button>
              </form>
            )}
          </Menu>
          <Button
            disabled={!terms.some((term) => term.includes("·"))}
            title="Count its forms apart"
            onClick={() => act("keep_unstemmed")}
          >
            Unstem
          </Button>
          <Button
            disabled={none}
            title="Add a code for the documents that have it"
            onClick={makeCode}
          >
            Make code
          </Button>
        </>
      )}
      <Button disabled={terms.length !== 1} onClick={inContext}>
        Show in context
      </Button>
      {children}
      {none ? (
        <span class="tl-hint tl-muted">Click or tick a term first</span>
      ) : (
        <span class="tl-forms" title={terms.join(", ") + spelled}>
          <strong>{terms.join(", ")}</strong>
          {spelled}
        </span>
      )}
    </Bar>
  );
}

export function Spellings({ panel, content }: PanelProps<"terms">) {
  const ticks = useTicks<{ word: string }>(({ word }) => word);
  const { keys: ticked, clear } = ticks;
  if (!content.spellings) return null;
  const accept = async (words: string[] | null) => {
    await panel.send("accept_spellings", { words });
    clear();
  };
  return (
    <Table
      data={content.spellings}
      label="Likely misspellings"
      fill
      search="Find a word"
      ticks={panel.editable ? ticks : undefined}
      isPicked={({ word }) => word === content.phrase}
      onPick={({ word }) => panel.send("pick_phrase", { phrase: word })}
      empty="No rare word looks like a misspelling of a common one."
    >
      {panel.editable && (
        <>
          <Button disabled={!ticked.length} onClick={() => accept(ticked)}>
            Merge ticked
          </Button>
          <Button
            disabled={!content.spellings.total || !!content.spellings.paging.search}
            onClick={() => accept(null)}
          >
            Merge all {count(content.spellings.total)}
          </Button>
        </>
      )}
      <span class="tl-muted">Nothing changes until you merge it.</span>
    </Table>
  );
}

export function Names(props: PanelProps<"terms">) {
  const { panel, content } = props;
  const ticks = useTerms();
  const { keys: ticked, clear } = ticks;
  if (!content.names) return null;
  return (
    <Table
      data={content.names}
      label="Names"
      fill
      search="Find a name"
      ticks={panel.editable ? ticks : undefined}
      {...phrasePicking(props)}
      empty="No run of capitalised words recurs."
    >
      {panel.editable && (
        <Button
          disabled={!ticked.length}
          onClick={() => panel.send("add_phrases", { terms: ticked }).then(clear)}
        >
          Count ticked as phrases
        </Button>
      )}
    </Table>
  );
}
