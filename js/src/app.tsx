import type { RenderProps } from "@anywidget/types";
import { render } from "preact";
import { Host, type HostValue, type PanelName } from "./kernel/host";
import { Link } from "./kernel/link";
import { keepKeysInside, undoByKeys } from "./kernel/shortcuts";
import { Root } from "./panels";
import { keepFocusInside } from "./ui/focus";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/layout.css";

export async function mount(
  { model, el, host, signal }: RenderProps,
  css: string,
  loadPlotly: () => Promise<unknown>,
) {
  const refs = Object.entries<string>(model.get("peers"));
  const links = await Promise.all(
    refs.map(async ([name, ref]) => [name, new Link(await host.getModel(ref))] as const),
  );
  const value: HostValue = {
    id: model.get("peers").project,
    links: Object.fromEntries(links) as HostValue["links"],
    editable: model.get("editable"),
    loadPlotly,
  };
  keepKeysInside(el, signal);
  keepFocusInside(el, signal);
  if (value.editable) {
    undoByKeys(el, (action) => value.links.toolbar.request(action, {}).catch(console.warn), signal);
  }
  el.style.minWidth = "0";
  el.style.flex = "1 1 auto";
  render(
    <Host.Provider value={value}>
      {/* The document's head would not reach a widget in a shadow root. */}
      <style>{css}</style>
      <Root name={model.get("kind") as PanelName | "explorer"} />
    </Host.Provider>,
    el,
  );
  return () => render(null, el);
}
