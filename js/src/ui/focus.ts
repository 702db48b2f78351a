import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { focused } from "./shadow";

type Control = HTMLElement | SVGElement;

const CONTROL = ":is(button, input, select, textarea, [tabindex]):not(:disabled, [hidden])";

/** What can take the focus in an element, itself included. */
export const controlsOf = (element: Element): Control[] => [
  ...(element.matches(CONTROL) ? [element as Control] : []),
  ...element.querySelectorAll<Control>(CONTROL),
];

/**
 * When the control that has the keyboard is removed or disabled, the one in its place takes over.
 * Left to the browser, the focus would fall out of the explorer, and keys would go to Jupyter.
 */
export function keepFocusInside(root: HTMLElement, signal: AbortSignal) {
  let held: Control | null = null;
  let places: [around: Element, place: number][] = [];
  const remember = ({ target, type }: Event) => {
    const byKeyboard = type === "keydown" || (target as Control).matches(":focus-visible");
    held = byKeyboard ? (target as Control) : null;
    places = [];
    for (let at = held?.parentElement; held && at && at !== root; at = at.parentElement) {
      places.push([at, controlsOf(at).indexOf(held)]);
    }
  };
  const forget = ({ target }: Event) =>
    setTimeout(() => {
      if (held === target && focused() !== held) held = null;
    });
  const changed = new MutationObserver(() => {
    if (!held || (held.isConnected && !held.matches(":disabled"))) return;
    if (![held, document.body].includes(focused() as Control)) return;
    for (const [around, place] of places) {
      const controls = around.isConnected ? controlsOf(around) : [];
      const heir = controls[place] ?? controls.at(-1);
      if (heir) return heir.focus({ preventScroll: true });
    }
  });
  changed.observe(root, { childList: true, subtree: true, attributeFilter: ["disabled"] });
  root.addEventListener("focusin", remember, { signal });
  root.addEventListener("keydown", remember, { capture: true, signal });
  root.addEventListener("focusout", forget, { signal });
  signal.addEventListener("abort", () => changed.disconnect());
}

/** Whatever had the focus when a component appeared gets it back, if the component still has it. */
export function useFocusReturn(box: RefObject<Element | null>) {
  useLayoutEffect(() => {
    const [element, opener] = [box.current, focused() as Control | null];
    return () => {
      if (element?.contains(focused())) opener?.focus({ preventScroll: true });
    };
  }, [box]);
}

/**
 * Props for a list whose children, such as rows, would take many presses of Tab to pass. Tab
 * visits one child; ↑, ↓, Home and End go to another, and ← and → to the next control.
 */
export function useRoving<List extends Element>() {
  const ref = useRef<List>(null);
  const current = useRef(0);
  const items = () => [...(ref.current?.children ?? [])].map(controlsOf).filter((c) => c.length);
  const placeOf = (target: unknown) => items().findIndex((c) => c.includes(target as Control));
  const mark = () => {
    const all = items();
    const open = Math.min(current.current, all.length - 1);
    all.forEach((controls, place) => {
      const index = place === open ? 0 : -1;
      for (const control of controls) if (control.tabIndex !== index) control.tabIndex = index;
    });
  };
  useLayoutEffect(mark);

  const onFocusIn = ({ target }: Event) => {
    current.current = Math.max(placeOf(target), 0);
    mark();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const target = event.target as Control;
    const [all, place] = [items(), placeOf(target)];
    const [flat, column] = [all.flat(), all[place]?.indexOf(target) ?? 0];
    const within = (to: number) => all[to]?.[column] ?? all[to]?.at(-1);
    const moves: Record<string, Control | undefined> = {
      ArrowDown: within(place + 1),
      ArrowUp: within(place - 1),
      ...(!target.matches("input:not([type=checkbox])") && {
        ArrowRight: flat[flat.indexOf(target) + 1],
        ArrowLeft: flat[flat.indexOf(target) - 1],
        Home: within(0),
        End: within(all.length - 1),
      }),
    };
    if (!(event.key in moves) || event.altKey || target.matches("select")) return;
    event.preventDefault();
    moves[event.key]?.focus();
  };
  return { ref, onFocusIn, onKeyDown };
}
