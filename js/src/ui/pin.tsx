import type { Figure, Paging } from "../generated/common";
import { type PanelName, useHost } from "../kernel/host";
import { usePanel } from "../kernel/panel";
import { Button } from "./controls";

/** Their charts and tables are controls or previews, not results. */
const UNPINNED: PanelName[] = ["report", "filters", "open_table", "project", "toolbar"];

type PinProps = { label: string; look?: "link" } & (
  | { what: "chart"; figure: Figure }
  | { what: "table"; name: string; paging: Paging }
  | { what: "page"; name: string }
  | { what: "quote"; row: number }
);

/** Where a figure lies in a panel's content. A view may have given it a layout of its own. */
function pathTo(figure: Figure, within: unknown): string[] | undefined {
  if (typeof within !== "object" || within === null) return;
  if ((within as Figure).data === figure.data) return [];
  for (const [key, part] of Object.entries(within)) {
    const rest = pathTo(figure, part);
    if (rest) return [key, ...rest];
  }
}

/** Adds something to the report, with the filters and options that it is shown under. */
export function PinButton(props: PinProps) {
  const panel = usePanel();
  const link = useHost().links[panel.name];
  if (!panel.editable || UNPINNED.includes(panel.name)) return null;

  const pin = async () => {
    const send = panel.to("report");
    if (props.what === "quote") return send("pin_quote", { row: props.row });
    if (props.what === "page") return send("pin", { what: "page", name: props.name, label });
    const { options } = link.content as { options?: Record<string, unknown> };
    const view = { label, origin: panel.name, options };
    if (props.what === "table")
      return send("pin", { what: "table", name: props.name, paging: props.paging, ...view });
    const path = pathTo(props.figure, link.content);
    if (!path) return "This chart is being redrawn. Pin it when it is ready.";
    return send("pin", { what: "chart", name: path.join("/"), ...view });
  };
  const { label } = props;
  const clicked = async () => {
    const notice = await pin();
    if (notice) panel.notify(notice);
  };
  return (
    <Button look={props.look ?? "quiet"} label={`Pin ${label} to the report`} onClick={clicked}>
      Pin
    </Button>
  );
}
