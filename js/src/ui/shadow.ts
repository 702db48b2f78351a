/** What the document hides of a shadow root, in which hosts such as marimo put each widget. */

const rootOf = (node: Node) => node.getRootNode() as Document | ShadowRoot;

/** The element with the focus, where `document.activeElement` gives the host of its shadow root. */
export function focused(): Element | null {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/** Where an event began, for a listener on the window. */
export const originOf = (event: Event) => event.composedPath()[0] as HTMLElement;

/** Whether `node` is in `outer`, through any shadow roots between them. */
export function isWithin(node: Node, outer: Node): boolean {
  const root = rootOf(node);
  return outer.contains(node) || (root instanceof ShadowRoot && isWithin(root.host, outer));
}

/** The selected text, if it begins or ends in `box`. */
export function selectedIn(box: Element): Range | null {
  const [root, selection] = [rootOf(box), getSelection()];
  if (!selection?.rangeCount) return null;
  const [ends = selection.getRangeAt(0)] =
    root instanceof ShadowRoot
      ? (selection.getComposedRanges?.({ shadowRoots: [root] }) ?? [])
      : [];
  const range = new Range();
  range.setStart(ends.startContainer, ends.startOffset);
  range.setEnd(ends.endContainer, ends.endOffset);
  const touches = box.contains(range.startContainer) || box.contains(range.endContainer);
  return touches && !range.collapsed ? range : null;
}

/** Copy a style sheet that a library put in the document's head to the shadow root of `node`. */
export function copyStyle(id: string, node: Node) {
  const root = rootOf(node);
  if (root.getElementById?.(id) !== null) return; // it has the sheet, or is not on the page
  const sheet = (document.getElementById(id) as HTMLStyleElement | null)?.sheet;
  const textContent = [...(sheet?.cssRules ?? [])].map((rule) => rule.cssText).join("");
  if (sheet) root.append(Object.assign(document.createElement("style"), { id, textContent }));
}
