import type { PanelProps } from "../kernel/panel";

export function Drivers(_: PanelProps) {
  return null;
}

export function DriversLens(_: { row: number; detail: never }) {
  return null;
}
