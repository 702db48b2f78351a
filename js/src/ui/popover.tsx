import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { controlsOf, useFocusReturn } from "./focus";

const MARGIN = 6;

/** Show an element in the top layer, below its anchor or else above, and inside the window. */
function place(box: HTMLElement, anchor: Element) {
  if (!box.matches(":popover-open")) box.showPopover();
  const at = anchor.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = box;
  const fitsBelow = at.bottom + height + 2 * MARGIN < innerHeight;
  box.style.left = `${Math.max(MARGIN, Math.min(at.left, innerWidth - width - MARGIN))}px`;
  box.style.top = `${fitsBelow ? at.bottom + MARGIN : Math.max(MARGIN, at.top - height - MARGIN)}px`;
}

interface PopoverProps {
  anchor: Element;
  label: string;
  onClose: () => void;
  /** Put the keyboard on the first control, rather than on the dialog. */
  enter?: boolean;
  children: ComponentChildren;
}

/** A small dialog beside an element. Tab goes round in it; Escape or a click elsewhere closes it. */
export function Popover({ anchor, label, onClose, enter, children }: PopoverProps) {
  const box = useRef<HTMLDivElement>(null);
  const stops = () => (box.current ? controlsOf(box.current) : []).filter((c) => c.tabIndex >= 0);
  const goRound = (event: KeyboardEvent) => {
    if (event.key !== "Tab") return;
    const all = event.shiftKey ? stops().reverse() : stops();
    if (event.target !== all.at(-1) && event.target !== box.current) return;
    event.preventDefault();
    all[0]?.focus();
  };
  useFocusReturn(box);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    place(element, anchor);
    ((enter && stops()[0]) || element).focus({ preventScroll: true });
    // Closing it is a resize too, which must not open it again.
    const resized = new ResizeObserver(
      () => anchor.isConnected && element.matches(":popover-open") && place(element, anchor),
    );
    resized.observe(element);
    return () => resized.disconnect();
  }, [anchor]);
  return (
    <div
      ref={box}
      class="tl-popover"
      popover="auto"
      role="dialog"
      aria-label={label}
      tabIndex={-1}
      onKeyDown={goRound}
      onToggle={(event) => event.target === box.current && event.newState === "closed" && onClose()}
    >
      {children}
    </div>
  );
}

interface MenuProps {
  label: string;
  disabled?: boolean;
  children: ComponentChildren | ((close: () => void) => ComponentChildren);
}

/** A button that opens a popover. */
export function Menu({ label, disabled, children }: MenuProps) {
  const [anchor, setAnchor] = useState<Element | null>(null);
  const wasOpen = useRef(false);
  const close = () => setAnchor(null);
  return (
    <>
      <button
        type="button"
        class="tl-button tl-menu"
        disabled={disabled}
        aria-haspopup="dialog"
        aria-label={label}
        aria-expanded={!!anchor}
        onPointerDown={() => {
          wasOpen.current = !!anchor;
        }}
        onClick={(event) => {
          setAnchor(wasOpen.current ? null : event.currentTarget);
          wasOpen.current = false;
        }}
      >
        {label}
      </button>
      {anchor && (
        <Popover anchor={anchor} label={label} onClose={close} enter>
          {typeof children === "function" ? children(close) : children}
        </Popover>
      )}
    </>
  );
}

/** A line of explanation, or several, beside an element. */
export function Tooltip({ anchor, lines, id }: { anchor: Element; lines: string[]; id?: string }) {
  const box = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    if (box.current) place(box.current, anchor);
  });
  return (
    <span ref={box} id={id} class="tl-popover tl-tooltip" popover="manual" role="tooltip">
      {lines.join("\n")}
    </span>
  );
}

interface ExplainedProps {
  lines: string[];
  onClick?: () => unknown;
  children: ComponentChildren;
}

/** Shows `lines`, such as a number's arithmetic, on hover and on focus. */
export function Explained({ lines, onClick, children }: ExplainedProps) {
  const [anchor, setAnchor] = useState<Element | null>(null);
  const id = useId();
  const show = (event: Event) => setAnchor(event.currentTarget as Element);
  const hide = () => setAnchor(null);
  return (
    <>
      <button
        type="button"
        class="tl-explained"
        aria-describedby={anchor ? id : undefined}
        onClick={onClick}
        onMouseEnter={show}
        onFocus={show}
        onMouseLeave={hide}
        onBlur={hide}
        onKeyDown={(event) => event.key === "Escape" && hide()}
      >
        {children}
      </button>
      {anchor && lines.length > 0 && <Tooltip id={id} anchor={anchor} lines={lines} />}
    </>
  );
}
