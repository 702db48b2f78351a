import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type LensProps, usePanel } from "../../kernel/panel";
import { Button } from "../../ui/controls";
import { count, percent } from "../../ui/format";
import { focused } from "../../ui/shadow";
import { Passages, Why } from "./passages";

const BROWSER = '[data-panel="documents"]';
const BOX = ".tl-coding input";
const KEYS = 9;
const MOST_OFFERED = 24;
const LONGEST_WAIT_MS = 5000;

const boxesIn = (browser?: Element | null) => [
  ...(browser?.querySelectorAll<HTMLInputElement>(BOX) ?? []),
];

/** Lists some answers to code, and puts the keyboard on the first once they are drawn. */
export function useQueue(action: "list_queue" | "check_sample" = "list_queue") {
  const { send } = usePanel<"codes">();
  return async () => {
    const browser = focused()?.closest(".termlens")?.querySelector(BROWSER);
    const focus = () => {
      redrawn.disconnect();
      boxesIn(browser)[0]?.focus();
    };
    const redrawn = new MutationObserver(() => browser?.ariaBusy === "false" && focus());
    if (browser) redrawn.observe(browser, { attributeFilter: ["data-version"] });
    setTimeout(() => redrawn.disconnect(), LONGEST_WAIT_MS);
    if ((await send(action)) === false) focus();
  };
}

/** Go to the answer above or below. Past the last, turn the page, and take no keys meanwhile. */
function step(from: HTMLInputElement, by: 1 | -1) {
  const browser = from.closest(BROWSER);
  const boxes = boxesIn(browser);
  const next = boxes[boxes.indexOf(from) + by];
  if (next) return next.focus();
  const pager = browser?.querySelector<HTMLButtonElement>('[aria-label="Next page"]');
  if (by === 1 && pager && !pager.ariaDisabled) {
    from.readOnly = true;
    setTimeout(() => from.removeAttribute("readonly"), LONGEST_WAIT_MS);
    pager.click();
  }
}

/** When the answer being coded leaves the list, the keyboard goes to the one in its place. */
function handOver(box: HTMLInputElement | null) {
  if (!box || focused() !== box) return;
  const browser = box.closest(BROWSER);
  const place = box.readOnly ? 0 : boxesIn(browser).indexOf(box);
  queueMicrotask(() => {
    const boxes = boxesIn(browser);
    (boxes[place] ?? boxes.at(-1))?.focus();
  });
}

const chance = (value: number | null) => (value === null ? "" : ` ${percent(value)}`);

const WITHIN_WORD = 3;

/** How well a name fits what was typed: all of it, its start, a word's start, or further in. */
function fit(name: string, typed: string) {
  const [whole, part] = [name.toLowerCase(), typed.toLowerCase()];
  if (whole.startsWith(part)) return whole === part ? 0 : 1;
  const spaced = (text: string) => ` ${text.replace(/[\s\p{P}]+/gu, " ").trim()}`;
  if (spaced(part).trim() && spaced(whole).includes(spaced(part))) return 2;
  return whole.includes(part) ? WITHIN_WORD : Infinity;
}

/** The codes whose names hold what was typed, best first, and the one that Enter gives.
 * Letters from the middle of a word are more likely a new name: "Cat" is not "Vacation". */
function matching(names: string[], typed: string) {
  const found = names
    .filter((name) => fit(name, typed) <= WITHIN_WORD)
    .sort((a, b) => fit(a, typed) - fit(b, typed));
  return { found, best: found.find((name) => fit(name, typed) < WITHIN_WORD) };
}

/** An answer's codes with their sources, and the box in which they are changed. */
export function CodesLens({ row, detail }: LensProps<"codes">) {
  const panel = usePanel();
  const { names, codes, suggested, confidence } = detail;
  const box = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [active, setActive] = useState(false);
  const [marking, setMarking] = useState(false);
  const isListed = codes.some(({ name }) => name === detail.listed);
  const isExplained = (name: string) => !isListed || name === detail.listed;
  const typed = text.trim();
  const { found, best } = matching(names, typed);
  const offered = found.slice(0, MOST_OFFERED);
  const isNew = !!typed && offered[0]?.toLowerCase() !== typed.toLowerCase();

  useLayoutEffect(() => {
    const answer = active && box.current?.closest("article");
    if (!answer) return;
    answer.scrollIntoView({ block: "nearest" });
    // Where both do not fit, the text matters more than the list of keys.
    answer.querySelector(".tl-passages")?.scrollIntoView({ block: "nearest" });
  }, [active]);

  useLayoutEffect(() => {
    const element = box.current;
    return () => handOver(element);
  }, []);

  const send = panel.to("codes");
  const move = (by: 1 | -1) => box.current && step(box.current, by);
  const finish = (action: "confirm" | "dismiss") => {
    send(action, { row });
    move(1);
  };
  const pick = (name: string | undefined, toggle = true) => {
    if (name === undefined) return;
    send("pick", { row, name, toggle });
    setText("");
    if (box.current) box.current.value = "";
    if (!detail.multiple) move(1);
  };
  const pressed = (event: KeyboardEvent) => {
    const { key } = event;
    const entry = box.current?.value.trim(); // the state may lag behind fast typing
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (box.current?.readOnly) return;
    if (key === "ArrowDown" || key === "ArrowUp") move(key === "ArrowDown" ? 1 : -1);
    else if (key === "Escape") setText("");
    else if (entry && key === "Enter")
      pick(event.shiftKey ? entry : (matching(names, entry).best ?? entry), false);
    else if (entry) return;
    else if (key === "Enter") finish("confirm");
    else if (key === "0") finish("dismiss");
    else if (key === "Delete") send("take_back", { row });
    else if (/^[1-9]$/.test(key)) pick(names[Number(key) - 1]);
    else return;
    event.preventDefault();
  };

  return (
    <div class="tl-coding">
      {detail.codings.map(({ by, codes }) => (
        <div key={by} class="tl-coded-by">
          <span class="tl-muted">{by}:</span> {codes.join(", ") || "No code"}
        </div>
      ))}
      <div class="tl-bar">
        {codes.map(({ name, source, reason }) => (
          <span key={name} class="tl-code" data-source={source}>
            {name}
            <small>
              {source}
              {source === "model" && chance(reason?.chance ?? confidence)}
            </small>
            {panel.editable && (
              <button
                type="button"
                aria-label={`Take ${name} off`}
                onClick={() => send("refuse", { row, name })}
              >
                ×
              </button>
            )}
          </span>
        ))}
        {detail.dismissed && (
          <span class="tl-code" data-source="person">
            No code applies <small>person</small>
          </span>
        )}
        {suggested.length > 0 && (
          <span class="tl-muted">
            Perhaps {suggested.join(" + ")} ({percent(confidence ?? 0)})
          </span>
        )}
        {panel.editable && (
          <input
            ref={box}
            aria-label={`Code row ${count(row + 1)}`}
            placeholder="+ Code"
            data-undoes-edits
            autocomplete="off"
            spellcheck={false}
            value={text}
            onInput={({ currentTarget }) => setText(currentTarget.value)}
            onKeyDown={pressed}
            onFocus={() => setActive(true)}
            onBlur={() => setActive(false)}
          />
        )}
        {panel.editable && detail.meaning && names.length > 0 && (
          <Button look="quiet" pressed={marking} onClick={() => setMarking(!marking)}>
            Examples…
          </Button>
        )}
      </div>
      {marking ? (
        <Passages row={row} detail={detail} />
      ) : (
        codes.map(
          ({ name, reason }) =>
            reason && isExplained(name) && <Why key={name} {...{ row, name, reason }} />,
        )
      )}
      {active && (
        <div class="tl-palette" onPointerDown={(event) => event.preventDefault()}>
          {offered.map((name, place) => (
            <Key
              key={name}
              keys={typed ? (name === best ? "Enter" : "") : place < KEYS ? `${place + 1}` : ""}
              pressed={codes.some((code) => code.name === name)}
              label={name}
              onPress={() => pick(name, !typed)}
            />
          ))}
          {isNew && (
            <Key
              keys={best ? "Shift Enter" : "Enter"}
              label={`New code “${typed}”`}
              onPress={() => pick(typed)}
            />
          )}
          {!typed && names.length > 0 && (
            <Key keys="0" label="None" onPress={() => finish("dismiss")} />
          )}
          {!typed && detail.decided && (
            <Key keys="Del" label="Take back" onPress={() => send("take_back", { row })} />
          )}
          <p class="tl-muted">
            Type a name to find or add a code. Enter confirms and goes on; ↑ and ↓ move; Ctrl+Z
            undoes.
          </p>
        </div>
      )}
    </div>
  );
}

/** A choice for the mouse, labelled with the keys that make it. The focus stays in the box. */
function Key(props: { keys: string; label: string; pressed?: boolean; onPress: () => unknown }) {
  return (
    <button
      type="button"
      class="tl-button"
      tabIndex={-1}
      aria-pressed={props.pressed}
      onClick={props.onPress}
    >
      {props.keys && <kbd>{props.keys}</kbd>}
      {props.label}
    </button>
  );
}
