// Sent with every widget, so it does no more than import the shared app and hand over to it.
import type { RenderProps } from "@anywidget/types";
import type * as App from "./app";

type Modules = Map<string, Promise<unknown>>;
const page = globalThis as { termlensModules?: Modules };

async function importGzipped(bytes: DataView<ArrayBuffer>): Promise<unknown> {
  const source = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const script = new Blob([await new Response(source).blob()], { type: "text/javascript" });
  const url = URL.createObjectURL(script);
  return import(url).finally(() => URL.revokeObjectURL(url));
}

async function render(props: RenderProps) {
  const ref: string = props.model.get("assets");
  const assets = await props.host.getModel(ref);
  const load = (name: string) => {
    page.termlensModules ??= new Map();
    const module = page.termlensModules.get(ref + name) ?? importGzipped(assets.get(name));
    page.termlensModules.set(ref + name, module);
    return module;
  };
  const app = (await load("app")) as typeof App & { css: string };
  return app.mount(props, app.css, () => load("plotly"));
}

export default { render };
