import type { PanelProps } from "../kernel/panel";

export function Filters(_: PanelProps) {
  return null;
}
