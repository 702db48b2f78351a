import { createContext } from "preact";
import { useContext, useEffect, useMemo, useReducer, useState } from "preact/hooks";
import type { Panels } from "../generated";
import type { Actions as CommonActions } from "../generated/common";
import { type PanelName, useHost } from "./host";
import { CancelledError, type Progress, type Status } from "./link";

/** With no name, what every panel has. */
type Messages<Name> = Name extends PanelName
  ? Panels[Name]
  : { actions: CommonActions; content: object; options: object };
type Actions<Name> = Messages<Name>["actions"];
type Arguments<Action> = Action extends (...args: infer Given) => unknown ? Given : never;
type Result<Action> = Action extends (...args: never) => infer Given ? Given : never;

/**
 * Call an `@action` in the kernel. A failure is shown in this panel's frame and gives `undefined`;
 * an action that returns nothing gives `null`.
 */
export type Send<Name> = <Action extends keyof Actions<Name>>(
  action: Action,
  ...args: Arguments<Actions<Name>[Action]>
) => Promise<Result<Actions<Name>[Action]> | undefined>;

export interface Panel<Name extends PanelName | null = null> {
  name: PanelName;
  editable: boolean;
  status: Status;
  send: Send<Name>;
  /** As `send`, but to another panel of the same explorer. */
  to: <Other extends PanelName>(name: Other) => Send<Other>;
  setOptions: (changes: Partial<Messages<Name>["options"]>) => void;
  /** Show a passing message, such as what an edit did. */
  notify: (message: string) => void;
}

/** `content` is what the panel's `render` returned, or one `View` of that, with its options. */
export interface PanelProps<Name extends PanelName, View = Panels[Name]["content"]> {
  panel: Panel<Name>;
  content: View & { options: Panels[Name]["options"] };
}

export type LensName = {
  [Name in keyof Panels]: "details" extends keyof Panels[Name] ? Name : never;
}[keyof Panels];

/** What a panel draws under each document, from its lens's `details`. */
export interface LensProps<Name extends LensName> {
  row: number;
  /** The row's cell in the outcome column. */
  outcome: string;
  detail: Panels[Name]["details"][number];
}

export interface Task extends Progress {
  cancel: () => void;
}

export const CurrentPanel = createContext<Panel | null>(null);

/** The panel that a component is drawn in. */
export function usePanel<Name extends PanelName | null = null>(): Panel<Name> {
  const panel = useContext(CurrentPanel);
  if (!panel) throw new Error("A termlens component was drawn outside a panel.");
  return panel as unknown as Panel<Name>;
}

/** Follow a panel in the kernel for as long as the calling component is on the page. */
export function useWatched(name: PanelName) {
  const { links, editable } = useHost();
  const link = links[name];
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const [error, setError] = useState<string | null>(null);
  const [notice, notify] = useState<string | null>(null);
  const [task, setTask] = useState<Task | null>(null);

  useEffect(() => {
    const watch = () => link.tell("watch", { version: link.status.version });
    const unsubscribe = link.subscribe(() => {
      redraw();
      if (link.status.phase !== "working") watch();
    });
    watch();
    redraw();
    return () => {
      unsubscribe();
      link.tell("unwatch");
    };
  }, [link]);

  const requests = useMemo(() => {
    const to =
      (target: PanelName) =>
      async (action: string, args: object = {}) => {
        const cancel = () => links[target].tell("cancel");
        let reported = false;
        setError(null);
        try {
          return await links[target].request(action, args, (progress) => {
            reported = true;
            setTask({ ...progress, cancel });
          });
        } catch (failure) {
          if (!(failure instanceof CancelledError)) setError((failure as Error).message);
          return undefined;
        } finally {
          if (reported) setTask(null);
        }
      };
    const setOptions = (changes: object) => void to(name)("set_options", { changes });
    return { to, send: to(name), setOptions };
  }, [links, name]);

  const panel: Panel = { name, editable, status: link.status, notify, ...requests } as Panel;
  return { panel, content: link.content, error, setError, notice, notify, task };
}

/** Whether the kernel is there. Nothing tells a widget when it dies, so this keeps asking. */
export function useAlive(): boolean {
  const link = useHost().links.toolbar;
  const [alive, setAlive] = useState(true);
  useEffect(() => {
    const timer = setInterval(() => setAlive(link.alive), 500);
    return () => clearInterval(timer);
  }, [link]);
  return alive;
}
