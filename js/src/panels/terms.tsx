import type { PanelProps } from "../kernel/panel";

export function Terms(_: PanelProps) {
  return null;
}
