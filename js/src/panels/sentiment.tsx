import type { PanelProps } from "../kernel/panel";

export function Sentiment(_: PanelProps) {
  return null;
}
