import type { PanelProps } from "../kernel/panel";

export function Compare(_: PanelProps) {
  return null;
}
