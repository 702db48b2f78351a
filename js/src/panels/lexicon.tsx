import type { PanelProps } from "../kernel/panel";

export function Lexicon(_: PanelProps) {
  return null;
}
