import { useEffect, useRef, useState } from "preact/hooks";
import { useHost } from "../kernel/host";
import { DownloadButton } from "./controls";
import { Problem } from "./frame";

/** A `plotly.graph_objects.Figure`, as the kernel sends it. */
export interface Figure {
  data: object[];
  layout: { height?: number; font?: object; [key: string]: unknown };
}

export interface Point<Custom = unknown> {
  curveNumber: number;
  pointNumber: number | number[];
  x: number | string;
  y: number | string;
  customdata: Custom;
}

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
  downloadImage(element: HTMLElement, options: object): Promise<string>;
}

interface ChartProps<Custom> {
  figure: Figure;
  /** Says what the chart shows, for screen readers and as the name of its image. */
  label: string;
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
    const themed = new MutationObserver(() => [0, 500].map((delay) => setTimeout(read, delay)));
    resized.observe(box);
    themed.observe(document.body, { attributes: true });
    return () => {
      resized.disconnect();
      themed.disconnect();
    };
  }, [element]);
  const [width = "0", color] = look.split("|");
  return { width: Number(width), color };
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
  // Plotly writes into what it is given, and an unchanged figure need not be drawn again.
  const source = JSON.stringify(figure);

  useEffect(() => {
    let wanted = true;
    const draw = async () => {
      const library = ((await loadPlotly()) as { default: Plotly }).default;
      if (!wanted || !area.current) return;
      const first = !plotly.current;
      plotly.current = library;
      const { data, layout }: Figure = JSON.parse(source);
      const themed = { ...layout, width, font: { ...layout.font, color } };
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

  const download = () =>
    area.current &&
    plotly.current?.downloadImage(area.current, { format: "png", scale: 2, filename: label });
  return (
    <div ref={frame} class={`tl-chart ${props.onClick ? "tl-clickable" : ""}`} data-chart={label}>
      {failure && <Problem message={failure} />}
      <div
        ref={area}
        role="img"
        aria-label={label}
        style={{ height: figure.layout.height ?? 300 }}
      />
      <DownloadButton what={label} format="PNG" onClick={download} />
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
