import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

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
  children: ComponentChildren;
}

/** A small dialog beside an element. Escape or a click elsewhere closes it. */
export function Popover({ anchor, label, onClose, children }: PopoverProps) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const opener = document.activeElement as HTMLElement | null;
    place(element, anchor);
    element.focus({ preventScroll: true });
    // Closing it is a resize too, which must not open it again.
    const resized = new ResizeObserver(
      () => anchor.isConnected && element.matches(":popover-open") && place(element, anchor),
    );
    resized.observe(element);
    return () => {
      resized.disconnect();
      if (element.contains(document.activeElement)) opener?.focus({ preventScroll: true });
    };
  }, [anchor]);
  return (
    <div
      ref={box}
      class="tl-popover"
      popover="auto"
      role="dialog"
      aria-label={label}
      tabIndex={-1}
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
        <Popover anchor={anchor} label={label} onClose={close}>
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

/** Shows `lines`, such as a number's arithmetic, on hover and on focus. */
export function Explained({ lines, children }: { lines: string[]; children: ComponentChildren }) {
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
