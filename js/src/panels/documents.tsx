import type { ComponentType } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Document, DocumentsOptions } from "../generated/documents";
import type { LensName, LensProps, PanelProps } from "../kernel/panel";
import { Bar, Button, NumberInput, Pager, Select } from "../ui/controls";
import { count, plural, score, tone } from "../ui/format";
import { Empty, Note } from "../ui/frame";
import { PinButton } from "../ui/pin";
import { Explained } from "../ui/popover";
import { useWording } from "../ui/wording";
import { CodesLens } from "./codes";
import { ReadingBar } from "./documents/reading";
import { anchorOf, type Pick, Text } from "./documents/text";
import { WordMenu } from "./documents/word-menu";
import { DriversLens } from "./drivers";
import "./documents/documents.css";

type Props = PanelProps<"documents">;

const LENSES: { [Name in LensName]: ComponentType<LensProps<Name>> } = {
  codes: CodesLens,
  drivers: DriversLens,
};

export function Documents(props: Props) {
  const { panel, content } = props;
  const { documents, options, filters } = content;
  const [pick, setPick] = useState<Pick | null>(null);
  const list = useRef<HTMLDivElement>(null);
  const listing = JSON.stringify([content.page, filters, options.order, options.seed]);
  useEffect(() => {
    if (listing && !list.current?.querySelector(".tl-reading")) list.current?.scrollTo(0, 0);
  }, [listing]);

  return (
    <>
      <Ordering {...props} />
      {content.unscored && <Note>{content.unscored}</Note>}
      {content.marks === "contribution" && (
        <div class="tl-muted">Highlights show what each word adds to the prediction.</div>
      )}
      <div ref={list} class="tl-documents">
        {documents.map((document) => (
          <Card key={document.row} {...props} document={document} onPick={setPick} />
        ))}
        {documents.length === 0 && filters.length > 0 && (
          <Empty>
            No documents match {filters.join(" and ")}.
            <Button onClick={() => panel.to("toolbar")("clear_selection")}>Clear selection</Button>
          </Empty>
        )}
        {documents.length === 0 && filters.length === 0 && (
          <Empty>No row has any text in this column. Choose another under Columns.</Empty>
        )}
      </div>
      {pick && (
        <WordMenu
          key={pick.text}
          pick={pick}
          onPick={setPick}
          onClose={() => setPick((now) => (now === pick ? null : now))}
        />
      )}
    </>
  );
}

function Ordering({ panel, content }: Props) {
  const { seed, strata } = content.options;
  const { order, orders } = content;
  const set = (changes: Partial<DocumentsOptions>) => panel.setOptions({ ...changes, page: 0 });
  return (
    <Bar>
      <Select
        label="Order"
        quiet
        value={order}
        choices={orders}
        // The first stays first, so that a filter with an order of its own can take its place.
        onChange={(next) => set({ order: next === orders[0]?.[0] ? "auto" : next })}
      />
      {order === "random" && (
        <>
          <NumberInput
            label="Seed"
            value={seed}
            min={0}
            max={1e9}
            onChange={(seed) => set({ seed })}
          />
          <Select
            label="Stratify by"
            value={strata}
            choices={[[null, "Nothing"], ...content.strata]}
            onChange={(strata) => set({ strata })}
          />
        </>
      )}
      <span class="tl-spacer" />
      <Pager {...content} onPage={(page) => panel.setOptions({ page })} />
    </Bar>
  );
}

function Card(props: Props & { document: Document; onPick: (pick: Pick) => void }) {
  const { panel, content, document } = props;
  const { row, passages, words, matches, reading } = document;
  const [cells, setCells] = useState<[string, string][] | undefined>();
  const names = useWording((cells ?? []).map(([name]) => name));
  const cut = passages.length > 1 || passages[0]?.start !== 0 || passages[0].stop < words;
  const open = (opened: number | null, opened_at = 0) => panel.setOptions({ opened, opened_at });
  const card = useRef<HTMLElement>(null);
  const close = () => {
    card.current?.firstElementChild?.scrollIntoView({ block: "nearest" });
    open(null);
  };
  const Lens = LENSES[content.lens as LensName] as ComponentType<LensProps<never>> | undefined;
  return (
    <article ref={card} class="tl-document" data-row={row} aria-label={`Row ${count(row + 1)}`}>
      <div class={`tl-score ${tone(document.score)}`}>
        {!content.unscored && (
          <Explained lines={document.steps}>
            {document.score === null ? (
              <span role="img" aria-label="No score">
                –
              </span>
            ) : (
              score(Math.round(document.score))
            )}
          </Explained>
        )}
      </div>
      <div class="tl-body">
        {reading && (
          <ReadingBar
            {...{ reading, words, matches }}
            size={content.readingPage}
            onGo={(at) => open(row, at)}
            onClose={close}
          />
        )}
        <Text passages={passages} words={words} at={reading?.at} onPick={props.onPick} />
        <div class="tl-about">
          {document.caption && <span>{document.caption}</span>}
          {cut && !reading && matches > 0 && (
            <span>{matches === 1 ? "1 match" : `${count(matches)} matches`}</span>
          )}
          {cut && !reading && (
            <Button look="quiet" onClick={() => open(row, passages[0] && anchorOf(passages[0]))}>
              Show all {plural(words, "word")}
            </Button>
          )}
          <Button
            look="quiet"
            pressed={!!cells}
            onClick={async () => setCells(cells ? undefined : await panel.send("row", { row }))}
          >
            Other columns
          </Button>
          <Button look="quiet" onClick={() => panel.to("topics")("more_like_this", { row })}>
            More like this
          </Button>
          <PinButton what="quote" row={row} label="this quote" />
        </div>
        {cells && (
          <dl class="tl-cells">
            {[["Row", count(row + 1)], ...cells].map(([name, value], place) => (
              <div key={name}>
                <dt>{names[place - 1] ?? name}</dt>
                <dd>{value}</dd>
              </div>
            ))}
          </dl>
        )}
        {Lens && document.detail !== null && (
          <Lens row={row} outcome={document.outcome} detail={document.detail as never} />
        )}
      </div>
    </article>
  );
}
