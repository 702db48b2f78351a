import type { PanelProps } from "../kernel/panel";

export function Project(_: PanelProps) {
  return null;
}
