import type { PanelProps } from "../kernel/panel";
import { Button, Checkbox } from "../ui/controls";
import { Menu } from "../ui/popover";
import { useQuoting } from "./report/quoting";

export function Share({ panel, content }: PanelProps<"share">) {
  const [passages, setPassages] = useQuoting();
  return (
    <Menu label="Export">
      {(close) => {
        const item = (label: string, act: () => unknown) => (
          <Button
            look="quiet"
            onClick={() => {
              close();
              act();
            }}
          >
            {label}
          </Button>
        );
        return (
          <div class="tl-list">
            <h3>The report</h3>
            {item("Report (HTML)", () => panel.send("report", { passages }))}
            {item("Slides (PowerPoint)", () => panel.send("deck", { passages }))}
            {panel.editable && item("Workbook (Excel)", () => panel.send("workbook", { passages }))}
            <Checkbox label="Include quotes" value={passages} onChange={setPassages} />
            {panel.editable && (
              <>
                <h3>Rows with their scores</h3>
                {item("All rows (CSV)", () => panel.send("rows", { format: "csv" }))}
                {item("All rows (Parquet)", () => panel.send("rows", { format: "parquet" }))}
                {content.narrowed &&
                  item("Selected rows (CSV)", () =>
                    panel.send("rows", { format: "csv", selected: true }),
                  )}
                {item("Python script", () => panel.send("script"))}
              </>
            )}
          </div>
        );
      }}
    </Menu>
  );
}
