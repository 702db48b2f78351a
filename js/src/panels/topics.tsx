import type { PanelProps } from "../kernel/panel";

export function Topics(_: PanelProps) {
  return null;
}
