import type { PanelProps } from "../kernel/panel";

export function Features(_: PanelProps) {
  return null;
}
