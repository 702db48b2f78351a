import type { PanelProps } from "../kernel/panel";

export function Codes(_: PanelProps) {
  return null;
}

export function CodesLens(_: { row: number; detail: never }) {
  return null;
}
