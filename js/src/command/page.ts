// The page of `termlens open`. Its only widgets are the explorer's, so it hosts them itself, in
// place of the 4 MB of JupyterLab and MathJax with which Voila's own page can host any widget.
import type { RenderProps } from "@anywidget/types";
import loader from "../loader";
import { Connection, isRunning, type Message } from "./connection";

const WATCH_MS = 1000;

type State = Record<string, unknown>;
type Listener = (...details: unknown[]) => void;
type Data = { buffer_paths?: string[][] } & (
  | { method: "update_states"; states: Record<string, { state: State }> }
  | { method: "update"; state: State }
  | { method: "custom"; content: unknown }
);

/** What the explorer uses of a widget's model. */
class Model {
  private readonly listeners = new Map<string, Set<Listener>>();

  constructor(
    private readonly id: string,
    private readonly state: State,
    readonly widget_manager: { kernel: Connection },
  ) {}

  get(name: string): unknown {
    return this.state[name];
  }

  on(event: string, listener: Listener) {
    this.listeners.set(event, (this.listeners.get(event) ?? new Set()).add(listener));
  }

  off(event: string, listener: Listener) {
    this.listeners.get(event)?.delete(listener);
  }

  send(content: unknown, _callbacks?: unknown, buffers?: ArrayBuffer[]) {
    const data = { method: "custom", content };
    this.widget_manager.kernel.send("comm_msg", { comm_id: this.id, data }, {}, buffers);
  }

  emit(event: string, ...details: unknown[]) {
    for (const listener of [...(this.listeners.get(event) ?? [])]) listener(...details);
  }

  update(changes: State) {
    Object.assign(this.state, changes);
    for (const name of Object.keys(changes)) this.emit(`change:${name}`);
  }
}

/** Binary values travel beside a state, which names their places. */
function withBuffers<Value extends object>(state: Value, data: Data, buffers: DataView[]): Value {
  for (const [number, path] of (data.buffer_paths ?? []).entries()) {
    const holder = path.slice(0, -1).reduce((outer, key) => outer[key] as State, state as State);
    holder[path.at(-1) as string] = buffers[number];
  }
  return state;
}

/** The kernel's widgets by id, kept up to date. */
function modelsOf(kernelId: string): Promise<Map<string, Model>> {
  const models = new Map<string, Model>();
  return new Promise((resolve) => {
    const kernel = new Connection(kernelId, ({ type, content, buffers }: Message) => {
      const model = models.get(content.comm_id);
      const data = content.data as Data;
      if (type === "comm_close") model?.emit("comm:close");
      if (type !== "comm_msg") return;
      if (data.method === "custom") model?.emit("msg:custom", data.content, buffers);
      if (data.method === "update") model?.update(withBuffers(data.state, data, buffers));
      if (data.method !== "update_states") return;
      for (const [id, { state }] of Object.entries(withBuffers(data.states, data, buffers))) {
        models.set(id, new Model(id, state, { kernel }));
      }
      resolve(models);
    });
    const control = { comm_id: crypto.randomUUID(), target_name: "jupyter.widget.control" };
    kernel.send("comm_open", { ...control, data: {} }, { version: "1.0.0" });
    kernel.send("comm_msg", { comm_id: control.comm_id, data: { method: "request_states" } });
  });
}

const kernelId = document.body.dataset.kernel as string;
const notice = document.getElementById("notice") as HTMLElement;
const watch = setInterval(async () => {
  const running = await isRunning(kernelId);
  if (running) return;
  fail(
    running === null
      ? "termlens cannot be reached. If it has stopped, start it again in the terminal."
      : "termlens has stopped while opening the table, perhaps for lack of memory. " +
          "Reload the page to try again, or open fewer rows.",
  );
}, WATCH_MS);

function fail(message: string) {
  clearInterval(watch);
  Object.assign(notice, { role: "alert", textContent: message });
}

async function show(widget: string) {
  const models = await modelsOf(kernelId);
  const el = document.body.appendChild(document.createElement("main"));
  const host = { getModel: async (ref: string) => models.get(ref.replace("anywidget:", "")) };
  const props = { model: models.get(widget), el, host, signal: new AbortController().signal };
  await loader.render(props as unknown as RenderProps);
  clearInterval(watch);
  notice.remove();
}

const address = new URL(location.href);
address.searchParams.delete("token"); // a cookie has taken its place
history.replaceState(null, "", address);

const systemDark = matchMedia("(prefers-color-scheme: dark)");

/** The system's theme, unless the address names one. The explorer reads JupyterLab's mark. */
function setTheme() {
  const named = address.searchParams.get("theme");
  const dark = named ? named === "dark" : systemDark.matches;
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
  document.body.dataset.jpThemeLight = String(!dark);
}

setTheme();
systemDark.addEventListener("change", setTheme);

addEventListener("pagehide", () => {
  const form = new FormData();
  form.set("_xsrf", document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "");
  navigator.sendBeacon(`voila/api/shutdown/${kernelId}`, form);
});

// The template calls one of these when the notebook has run.
Object.assign(window, { termlens: { show, fail } });
