import { useEffect, useState } from "preact/hooks";
import type { ProposalView, ProposedCode, Quote } from "../../generated/codes";
import { type PanelProps, usePanel } from "../../kernel/panel";
import { Bar, Button } from "../../ui/controls";
import { count, percent, plural } from "../../ui/format";
import { useTicks } from "../../ui/ticks";
import { MeaningOffer } from "./learning";

const MOST_CODES = 500;

/** Asks for proposed codes, and says so if there are none. */
export function usePropose() {
  const { send, notify } = usePanel<"codes">();
  return async (n: number | null = null, more = false) => {
    if ((await send("propose", { n, more })) === 0) notify("No new theme was found.");
  };
}

/** Proposed codes in their nets. None is in the codebook until it is kept. */
export function Proposal({ panel, content }: PanelProps<"codes", ProposalView>) {
  const { send, notify } = panel;
  const { nets, answers, uncoded, meaning, byMeaning, picked } = content.proposal;
  const names = nets.flatMap((net) => net.codes.map(({ name }) => name));
  const ticks = useTicks<string>((name) => name);
  const ticked = ticks.keys.filter((name) => names.includes(name));
  const [wanted, setWanted] = useState("");
  const n = Math.min(Math.round(Number(wanted)), MOST_CODES);
  const propose = usePropose();
  const [hadMeaning] = useState(meaning);
  useEffect(() => {
    if (meaning && !hadMeaning && !byMeaning) send("propose", {});
  }, [meaning, hadMeaning, byMeaning, send]);

  const keep = async () => {
    const kept = await send("keep_proposed", { names: ticked.length ? ticked : null });
    if (kept) notify(`Added ${plural(kept, "code")} to the codebook.`);
  };
  const merge = () => send("merge_proposed", { names: ticked }).then(ticks.clear);
  return (
    <>
      <Bar>
        <Button look="primary" onClick={keep}>
          {ticked.length ? `Keep ${count(ticked.length)} ticked` : "Keep all"}
        </Button>
        <Button disabled={ticked.length < 2} title="Tick two or more first" onClick={merge}>
          Merge
        </Button>
        <Button onClick={() => send("drop_proposed", { names: ticked.length ? ticked : null })}>
          {ticked.length ? `Drop ${count(ticked.length)} ticked` : "Drop all"}
        </Button>
        <span class="tl-spacer" />
        <label class="tl-field">
          <span>Number</span>
          <input
            type="number"
            min={1}
            max={MOST_CODES}
            placeholder="auto"
            value={wanted}
            onInput={({ currentTarget }) => setWanted(currentTarget.value)}
            onKeyDown={({ key }) => key === "Enter" && propose(n > 0 ? n : null)}
          />
        </label>
        <Button onClick={() => propose(n > 0 ? n : null)}>Propose again</Button>
        <Button
          title="Look for themes among the answers that these leave uncoded"
          disabled={!uncoded}
          onClick={() => propose(n > 0 ? n : null, true)}
        >
          Propose more
        </Button>
      </Bar>
      <p>
        <b>{plural(names.length, "proposed code")}</b>, found by {byMeaning ? "meaning" : "words"}.
        With them, {percent(1 - uncoded / answers)} of the {plural(answers, "answer")} have a code.
      </p>
      {!meaning && <MeaningOffer>Themes found by meaning are closer to a person’s.</MeaningOffer>}
      {nets.map((net) => (
        <section key={net.name} class="tl-net" aria-label={net.name}>
          {net.name && (
            <Bar>
              <h3>{net.name}</h3>
              <Size title={net.name} names={net.codes.map(({ name }) => name)} size={net.size} />
            </Bar>
          )}
          {net.codes.map((code) => (
            <Theme
              key={code.name}
              {...{ code, answers }}
              picked={picked.length === 1 && picked[0] === code.name}
              ticked={ticks.has(code.name)}
              onTick={() => ticks.toggle(code.name)}
            />
          ))}
        </section>
      ))}
    </>
  );
}

function Size({ title, names, size }: { title: string; names: string[]; size: number }) {
  const { send } = usePanel<"codes">();
  return (
    <Button
      look="link"
      title={`List the answers under ${title}`}
      onClick={() => send("list_proposed", { names, title })}
    >
      {plural(size, "answer")}
    </Button>
  );
}

interface ThemeProps {
  code: ProposedCode;
  answers: number;
  picked: boolean;
  ticked: boolean;
  onTick: () => void;
}

function Theme({ code, answers, picked, ticked, onTick }: ThemeProps) {
  const { send } = usePanel<"codes">();
  const { name, size, typical, borderline } = code;
  const [renaming, setRenaming] = useState(false);
  const [open, setOpen] = useState(false);
  const act = (label: string, onClick: () => unknown) => (
    <Button look="quiet" label={`${label} ${name}`} onClick={onClick}>
      {label}
    </Button>
  );
  return (
    <article class="tl-theme" aria-label={name} data-picked={picked}>
      {renaming ? (
        <Renaming code={code} onClose={() => setRenaming(false)} />
      ) : (
        <>
          <Bar>
            <label class="tl-field">
              <input type="checkbox" checked={ticked} onChange={onTick} />
              <b>{name}</b>
            </label>
            <Size title={name} names={[name]} size={size} />
            <span class="tl-muted">{percent(size / answers)}</span>
            <span class="tl-spacer" />
            <span>
              {act("Keep", () => send("keep_proposed", { names: [name] }))}
              {act("Rename", () => setRenaming(true))}
              {act("Split", () => send("split_proposed", { name }))}
              {act("Drop", () => send("drop_proposed", { names: [name] }))}
            </span>
          </Bar>
          <p>
            {code.description} {code.rule && <span class="tl-muted">Rule: {code.rule} </span>}
          </p>
        </>
      )}
      <div class="tl-quotes" data-open={open}>
        <Quotes kind="Typical" quotes={open ? typical : typical.slice(0, 1)} />
        <Quotes kind="Borderline" quotes={open ? borderline : borderline.slice(0, 1)} />
      </div>
      {typical.length > 1 && (
        <Button look="link" onClick={() => setOpen(!open)}>
          {open ? "Fewer examples" : "More examples"}
        </Button>
      )}
    </article>
  );
}

function Quotes({ kind, quotes }: { kind: string; quotes: Quote[] }) {
  const { send } = usePanel<"codes">();
  return (
    <>
      {quotes.map(({ first, last, text }, place) => (
        <button key={first} type="button" onClick={() => send("list_quoted", { first, last })}>
          <span class="tl-muted">{place ? "" : kind}</span>
          <span dir="auto">{text}</span>
        </button>
      ))}
    </>
  );
}

function Renaming({ code, onClose }: { code: ProposedCode; onClose: () => void }) {
  const { send } = usePanel<"codes">();
  const [name, setName] = useState(code.name);
  const [description, setDescription] = useState(code.description);
  const [input, setInput] = useState<HTMLInputElement | null>(null);
  useEffect(() => input?.select(), [input]);
  const save = async (event: Event) => {
    event.preventDefault();
    const done = await send("rename_proposed", { name: code.name, new_name: name, description });
    if (done === null) onClose();
  };
  return (
    <form class="tl-bar" onSubmit={save} onKeyDown={({ key }) => key === "Escape" && onClose()}>
      <input
        ref={setInput}
        aria-label="Name"
        required
        value={name}
        onInput={({ currentTarget }) => setName(currentTarget.value)}
      />
      <input
        class="tl-spacer"
        aria-label="Description"
        value={description}
        onInput={({ currentTarget }) => setDescription(currentTarget.value)}
      />
      <button type="submit" class="tl-button tl-primary">
        Save
      </button>
      <Button onClick={onClose}>Cancel</Button>
    </form>
  );
}
