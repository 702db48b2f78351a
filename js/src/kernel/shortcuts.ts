import { isWithin, originOf } from "../ui/shadow";

/**
 * Keep Jupyter's one-key shortcuts, which cut and convert cells, away from keys pressed in `root`.
 * They match any focused element, so the attribute must be on that element, and there before
 * Jupyter's own listener runs. Those with Ctrl or Cmd, such as Save, still work.
 */
export function keepKeysInside(root: HTMLElement, signal: AbortSignal) {
  const mark = (event: KeyboardEvent) => {
    const [target, { ctrlKey, metaKey }] = [originOf(event), event];
    if (target instanceof Element && root.contains(target)) {
      target.toggleAttribute(
        "data-lm-suppress-shortcuts",
        (!ctrlKey && !metaKey) || !!historyKey(event),
      );
    }
  };
  // JupyterLab also cancels Enter in every field inside a cell, whether it submits or adds a line.
  const allowEnter = (event: InputEvent) => {
    if (event.inputType === "insertLineBreak" && root.contains(originOf(event))) {
      event.stopPropagation();
    }
  };
  // Other hosts listen as the key bubbles, and cannot see that a field in a shadow root has it.
  const contain = (event: KeyboardEvent) => {
    if (!event.ctrlKey && !event.metaKey) event.stopPropagation();
  };
  root.addEventListener("keydown", contain, { signal });
  window.addEventListener("keydown", mark, { capture: true, signal });
  window.addEventListener("beforeinput", allowEnter, { capture: true, signal });
}

function historyKey({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent) {
  if (altKey || !(ctrlKey || metaKey)) return null;
  if (key.toLowerCase() === "z") return shiftKey ? "redo" : "undo";
  return ctrlKey && key === "y" ? "redo" : null;
}

/**
 * Ctrl+Z undoes the last edit, and Ctrl+Shift+Z or Ctrl+Y redoes it. A text field keeps them for
 * its own typing, unless it is empty and marked `data-undoes-edits`.
 */
export function undoByKeys(root: HTMLElement, send: (action: string) => void, signal: AbortSignal) {
  let clickedLast = false; // the focus is then around the explorer, if what was clicked has gone
  const clicked = (event: Event) => {
    clickedLast = root.contains(originOf(event));
  };
  const pressed = (event: KeyboardEvent) => {
    const action = historyKey(event);
    const field = originOf(event) as HTMLInputElement;
    if (!root.contains(field) && !(clickedLast && isWithin(root, field))) return;
    const typing = field.matches(
      "textarea, input:not([type=checkbox], [type=radio], [type=range])",
    );
    if (!action || (typing && (field.value || !("undoesEdits" in field.dataset)))) return;
    event.preventDefault();
    event.stopPropagation();
    send(action);
  };
  window.addEventListener("pointerdown", clicked, { capture: true, signal });
  window.addEventListener("keydown", pressed, { capture: true, signal });
}
