/**
 * Keep Jupyter's one-key shortcuts, which cut and convert cells, away from keys pressed in `root`.
 * They match any focused element, so the attribute must be on that element, and there before
 * Jupyter's own listener runs. Those with Ctrl or Cmd, such as Save, still work.
 */
export function keepKeysInside(root: HTMLElement, signal: AbortSignal) {
  const mark = ({ target, ctrlKey, metaKey }: KeyboardEvent) => {
    if (target instanceof Element && root.contains(target)) {
      target.toggleAttribute("data-lm-suppress-shortcuts", !ctrlKey && !metaKey);
    }
  };
  // JupyterLab also cancels Enter in every field inside a cell, whether it submits or adds a line.
  const allowEnter = (event: InputEvent) => {
    if (event.inputType === "insertLineBreak" && root.contains(event.target as Node)) {
      event.stopPropagation();
    }
  };
  window.addEventListener("keydown", mark, { capture: true, signal });
  window.addEventListener("beforeinput", allowEnter, { capture: true, signal });
}
