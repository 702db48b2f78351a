import type { PanelProps } from "../kernel/panel";

export function Share(_: PanelProps) {
  return null;
}
