import type { Figure } from "../generated/common";

export interface Point<Custom = unknown> {
  curveNumber: number;
  pointNumber: number | number[];
  x: number | string;
  y: number | string;
  customdata: Custom;
}

interface Trace {
  type?: string;
  orientation?: string;
  hoverinfo?: string;
  x?: (number | string | null)[];
  y?: (number | string | null)[];
  z?: (number | null)[][];
  xaxis?: string;
  yaxis?: string;
  customdata?: unknown[];
}

/** A point as a click would give it, with the series or the heat map's row that it is in. */
export interface Stop extends Point {
  series: string;
  subplot: string;
}

/** The points of a figure that a pointer could click, in the order that the keys visit them. */
export function stopsOf({ data }: Figure): Stop[] {
  return (data as Trace[]).flatMap((trace, curveNumber): Stop[] => {
    if (trace.hoverinfo === "skip") return [];
    const shared = { curveNumber, subplot: `${trace.xaxis ?? "x"}${trace.yaxis ?? "y"}` };
    if (trace.z) {
      return trace.z.flatMap((cells, row) =>
        cells.map((_, column) => ({
          ...shared,
          series: `${curveNumber} ${row}`,
          pointNumber: [row, column],
          x: trace.x?.[column] ?? column,
          y: trace.y?.[row] ?? row,
          customdata: undefined,
        })),
      );
    }
    return (trace.x ?? []).flatMap((x, pointNumber) => {
      const y = trace.y?.[pointNumber] ?? null;
      const flat = trace.type === "bar" && !(trace.orientation === "h" ? x : y);
      if (x === null || y === null || flat) return [];
      const customdata = trace.customdata?.[pointNumber];
      return { ...shared, series: `${curveNumber}`, pointNumber, x, y, customdata };
    });
  });
}

/** Where a key leads from the stop at `from`, which is -1 before the first key. */
export function move(stops: Stop[], from: number, key: string): number | undefined {
  const series = [...new Set(stops.map((stop) => stop.series))];
  const startOf = (name?: string) => stops.findIndex((stop) => stop.series === name);
  const across = (by: number) => {
    const own = stops[from]?.series ?? "";
    const other = series[series.indexOf(own) + by];
    if (other === undefined) return from;
    const last = stops.findLastIndex((stop) => stop.series === other);
    return Math.min(startOf(other) + Math.max(from - startOf(own), 0), last);
  };
  const grid = Array.isArray(stops[0]?.pointNumber);
  const to = {
    ArrowRight: from + 1,
    ArrowLeft: from - 1,
    ArrowDown: grid ? across(1) : from + 1,
    ArrowUp: grid ? across(-1) : from - 1,
    PageDown: across(1),
    PageUp: across(-1),
    Home: 0,
    End: stops.length - 1,
  }[key];
  return to === undefined ? to : Math.max(0, Math.min(to, stops.length - 1));
}
