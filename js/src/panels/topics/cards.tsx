import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { CardsContent, Topic } from "../../generated/topics";
import { usePanel } from "../../kernel/panel";
import { Bar, Button, DownloadButton } from "../../ui/controls";
import { useRoving } from "../../ui/focus";
import { count, percent, plural, score, tone } from "../../ui/format";
import { Explained } from "../../ui/popover";

const LONGEST_NAME = 80;

export function Cards({ cards, unplaced, picked, term }: CardsContent) {
  const { send } = usePanel<"topics">();
  const roving = useRoving<HTMLDivElement>();
  const peak = Math.max(...cards.map(({ share }) => share ?? 0));
  return (
    <>
      <div class="tl-topics" {...roving}>
        {cards.map((card, topic) => (
          <Card key={topic} {...{ card, topic, term, peak }} picked={topic === picked} />
        ))}
      </div>
      <Bar>
        <span class="tl-muted">
          Each document counts under one topic, if it uses that topic’s leading terms.
        </span>
        {unplaced > 0 && (
          <Button look="link" onClick={() => send("pick_topic", { topic: null })}>
            {count(unplaced)} with no clear topic
          </Button>
        )}
        <span class="tl-spacer" />
        <DownloadButton
          what="the topics"
          format="CSV"
          onClick={() => send("download_table", { name: "topics" })}
        />
      </Bar>
    </>
  );
}

interface CardProps {
  card: Topic;
  topic: number;
  term: string | null;
  peak: number;
  picked: boolean;
}

function Card({ card, topic, term, peak, picked }: CardProps) {
  const { send, editable } = usePanel<"topics">();
  const [naming, setNaming] = useState(false);
  const pick = (lead?: number) => send("pick_topic", { topic, lead });
  const named = (name: string | null) => {
    setNaming(false);
    if (name !== null && name.trim() !== card.given) send("rename", { topic, name });
  };
  return (
    <article
      class={`tl-topic ${picked ? "tl-picked" : ""}`}
      style={{ "--colour": card.colour, "--share": `${(100 * (card.share ?? 0)) / (peak || 1)}%` }}
      aria-label={`Topic ${topic + 1}`}
    >
      <div class="tl-topic-head">
        <span class="tl-muted">{topic + 1}</span>
        {naming ? (
          <Name card={card} onDone={named} />
        ) : (
          <button
            type="button"
            class="tl-topic-name"
            title={card.name}
            aria-pressed={picked}
            onClick={() => pick()}
          >
            {card.name}
          </button>
        )}
        {editable && !naming && (
          <Button look="quiet" label={`Rename topic ${topic + 1}`} onClick={() => setNaming(true)}>
            Rename
          </Button>
        )}
      </div>
      <div class="tl-topic-figures">
        <span class="tl-topic-share" />
        <button type="button" class="tl-topic-size" onClick={() => pick()}>
          {percent(card.share ?? 0)} · {plural(card.documents, "document")}
        </button>
        {card.sentiment !== null && (
          <Explained lines={[`Mean of the ${plural(card.scored, "document")} with a score`]}>
            <span class="tl-muted">sentiment </span>
            <span class={tone(card.sentiment)}>{score(card.sentiment)}</span>
          </Explained>
        )}
      </div>
      <Terms terms={card.terms} chosen={term} />
      {card.opposite.length > 0 && <Terms label="As against" terms={card.opposite} chosen={term} />}
      {card.passages.map(({ row, text }) => (
        <button
          key={row}
          type="button"
          class="tl-topic-quote"
          title={text}
          onClick={() => pick(row)}
        >
          <span>“{text}”</span>
        </button>
      ))}
    </article>
  );
}

/** Enter or leaving the field gives the name, and Escape gives `null`. */
function Name({ card, onDone }: { card: Topic; onDone: (name: string | null) => void }) {
  const input = useRef<HTMLInputElement>(null);
  const dropped = useRef(false);
  useLayoutEffect(() => input.current?.select(), []);
  return (
    <input
      ref={input}
      aria-label="Topic name"
      defaultValue={card.given}
      placeholder={card.given ? "Leave empty to name it by its terms" : card.name}
      maxLength={LONGEST_NAME}
      onBlur={({ currentTarget }) => onDone(dropped.current ? null : currentTarget.value)}
      onKeyDown={(event) => {
        const { key, isComposing, currentTarget } = event;
        dropped.current = key === "Escape";
        if (isComposing || !(dropped.current || key === "Enter")) return;
        event.preventDefault(); // or Enter would press the button that takes the focus
        currentTarget.closest("article")?.querySelector<HTMLElement>(".tl-topic-size")?.focus();
      }}
    />
  );
}

export function Terms(props: { terms: string[]; chosen: string | null; label?: string }) {
  const { send } = usePanel<"topics">();
  return (
    <div class="tl-topic-terms">
      {props.label && <span class="tl-muted">{props.label}</span>}
      {props.terms.map((term) => (
        <button
          key={term}
          type="button"
          aria-pressed={term === props.chosen}
          onClick={() => send("pick_term", { term })}
        >
          {term}
        </button>
      ))}
    </div>
  );
}
