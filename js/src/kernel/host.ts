import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Panels } from "../generated";
import type { Link } from "./link";

export type PanelName = keyof Panels;

/** What every view of one explorer shares. */
export interface HostValue {
  id: string;
  links: Record<PanelName, Link>;
  editable: boolean;
  loadPlotly: () => Promise<unknown>;
}

export const Host = createContext<HostValue | null>(null);

export function useHost(): HostValue {
  const host = useContext(Host);
  if (!host) throw new Error("A termlens component was drawn outside its widget.");
  return host;
}
