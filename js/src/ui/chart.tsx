import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Figure } from "../generated/common";
import { useHost } from "../kernel/host";
import { saveFile } from "../kernel/link";
import { choicesAround, INK, LEAST_WIDTH, SCALE, titledImage } from "./chart-image";
import { move, type Point, type Stop, stopsOf } from "./chart-keys";
import { DownloadButton } from "./controls";
import { Problem } from "./frame";
import { PinButton } from "./pin";
import { copyStyle } from "./shadow";
import { watchTheme } from "./theme";

/** A box's two corners or a lasso's outline, in the units of the axes. */
export interface Region {
  shape: "box" | "lasso";
  x: (number | string)[];
  y: (number | string)[];
}

type Outline = Pick<Region, "x" | "y">;

interface Plot extends HTMLElement {
  on(event: "plotly_click", handle: (event: { points: Point[] }) => void): void;
  on(
    event: "plotly_selected",
    handle: (event?: { range?: Outline; lassoPoints?: Outline }) => void,
  ): void;
  on(event: "plotly_deselect", handle: () => void): void;
}

interface Plotly {
  react(element: HTMLElement, data: object[], layout: object, config: object): Promise<Plot>;
  purge(element: HTMLElement): void;
  Fx: {
    hover(element: HTMLElement, where: object, subplot: string): void;
    unhover(element: HTMLElement): void;
  };
  toImage(figure: Figure, options: object): Promise<string>;
}

interface ChartProps<Custom> {
  figure: Figure;
  /** Says what the chart shows, for screen readers and as the name of its image. */
  label: string;
  /** What the page says beside the chart and its image must say too, such as the colours' key. */
  caption?: string;
  onClick?: (point: Point<Custom>) => unknown;
  /** Needs `dragmode` "select" or "lasso" in the layout. A double click gives `null`. */
  onSelect?: (region: Region | null) => unknown;
}

const CONFIG = { displayModeBar: false, showTips: false, doubleClick: "reset" };

/** The width of an element, and its text colour, which changes with the theme. */
function useLook(element: { current: HTMLElement | null }) {
  const [look, setLook] = useState("");
  useEffect(() => {
    const box = element.current;
    if (!box) return;
    const read = () => setLook(`${box.clientWidth}|${getComputedStyle(box).color}`);
    const resized = new ResizeObserver(read);
    const unwatch = watchTheme(() => [0, 500].map((delay) => setTimeout(read, delay)));
    resized.observe(box);
    return () => {
      resized.disconnect();
      unwatch();
    };
  }, [element]);
  const [width = "0", color] = look.split("|");
  return { width: Number(width), color };
}

/** The arrow keys go from point to point and Enter clicks one; with Shift, they mark a range. */
function useKeys<Custom>(props: ChartProps<Custom>, show: (stops: Stop[]) => void) {
  const cursor = useRef({ from: -1, to: -1 });
  const ranged = !!props.onSelect && props.figure.layout.dragmode === "select";
  const onKeyDown = (event: KeyboardEvent) => {
    const stops = stopsOf(props.figure);
    const { from, to } = cursor.current;
    const [first, last] = [stops[Math.min(from, to)], stops[Math.max(from, to)]];
    const next = move(stops, to, event.key);
    if (next !== undefined) {
      const extend = ranged && event.shiftKey && stops[from]?.series === stops[next]?.series;
      cursor.current = { from: extend ? from : next, to: next };
      show(stops.filter((_, place) => place === next || place === cursor.current.from));
    } else if (event.key === "Escape") show([]);
    else if (!first || !last || (event.key !== "Enter" && event.key !== " ")) return;
    else if (first === last) props.onClick?.(first as Point<Custom>);
    else props.onSelect?.({ shape: "box", x: [first.x, last.x], y: [first.y, last.y] });
    event.preventDefault();
  };
  const help = [
    "Arrow keys move",
    ...(ranged ? ["Shift marks a range"] : []),
    ...(props.onClick ? ["Enter lists the documents"] : []),
  ];
  return { help: help.join(" · "), onKeyDown };
}

export function Chart<Custom = unknown>(props: ChartProps<Custom>) {
  const { figure, label } = props;
  const { loadPlotly } = useHost();
  const frame = useRef<HTMLDivElement>(null);
  const area = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const plotly = useRef<Plotly | null>(null);
  const [failure, setFailure] = useState<string | null>(null);
  const { width, color } = useLook(frame);
  const height = Number(figure.layout.height ?? 300);
  // Plotly writes into what it is given, and an unchanged figure need not be drawn again.
  const source = JSON.stringify(figure);

  // A layout effect, so that the chart is painted in the same frame as its table.
  useLayoutEffect(() => {
    let wanted = true;
    const draw = async () => {
      const library = ((await loadPlotly()) as { default: Plotly }).default;
      if (!wanted || !area.current) return;
      const first = !plotly.current;
      plotly.current = library;
      copyStyle("plotly.js-style-global", area.current);
      const { data, layout }: Figure = JSON.parse(source);
      const themed = { ...layout, width, font: { ...(layout.font as object), color } };
      const plot = await library.react(area.current, data, themed, CONFIG);
      if (first) listen(plot, () => latest.current);
      setFailure(null);
    };
    if (width) draw().catch((error) => setFailure(`The chart could not be drawn: ${error}`));
    return () => {
      wanted = false;
    };
  }, [source, width, color, loadPlotly]);

  useEffect(() => {
    const element = area.current;
    return () => void (element && plotly.current?.purge(element));
  }, []);

  const [said, say] = useState("");
  const show = (stops: Stop[]) => {
    const [plot, [stop]] = [area.current, stops];
    if (!plot || !plotly.current) return;
    plotly.current.Fx.unhover(plot);
    // A heat map's cell is found by its place, and any other point by its number.
    const isCell = Array.isArray(stop?.pointNumber);
    if (stop)
      plotly.current.Fx.hover(plot, isCell ? { xval: stop.x, yval: stop.y } : stops, stop.subplot);
    say(
      [...plot.querySelectorAll(".hoverlayer :is(text:not(:has(.line)), .line)")]
        .map((line) => line.textContent)
        .join(", "),
    );
  };
  const keys = useKeys(props, show);

  const download = async () => {
    if (!plotly.current) return;
    const { data, layout }: Figure = JSON.parse(source);
    const onPaper = { ...layout, font: { ...(layout.font as object), color: INK } };
    const size = { width: Math.max(width, LEAST_WIDTH), height, scale: SCALE };
    const image = await plotly.current.toImage(
      { data, layout: onPaper },
      { format: "png", ...size },
    );
    const caption = [choicesAround(frame.current), props.caption ?? ""];
    saveFile(`${label}.png`, await titledImage(image, label, caption));
  };
  return (
    <div ref={frame} class={`tl-chart ${props.onClick ? "tl-clickable" : ""}`} data-chart={label}>
      {failure && <Problem message={failure} />}
      <div
        ref={area}
        role="application"
        aria-roledescription="chart"
        aria-label={label}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the arrow keys and Enter
        tabIndex={0}
        onKeyDown={keys.onKeyDown}
        onBlur={() => show([])}
        style={{ height }}
      />
      <span class="tl-keys">{keys.help}</span>
      <span class="tl-unseen" aria-live="polite">
        {said}
      </span>
      <div class="tl-chart-buttons">
        <PinButton what="chart" figure={figure} label={label} />
        <DownloadButton what={label} format="PNG" onClick={download} />
      </div>
    </div>
  );
}

function listen<Custom>(plot: Plot, props: () => ChartProps<Custom>) {
  plot.on(
    "plotly_click",
    ({ points }) => points[0] && props().onClick?.(points[0] as Point<Custom>),
  );
  plot.on("plotly_deselect", () => props().onSelect?.(null));
  plot.on("plotly_selected", (event) => {
    if (event?.lassoPoints) props().onSelect?.({ ...event.lassoPoints, shape: "lasso" });
    else if (event?.range) props().onSelect?.({ ...event.range, shape: "box" });
  });
}
