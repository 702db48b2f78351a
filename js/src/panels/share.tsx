import { useState } from "preact/hooks";
import type { PanelProps } from "../kernel/panel";
import { Button, Checkbox } from "../ui/controls";
import { Menu } from "../ui/popover";

interface Content {
  narrowed: boolean;
}

export function Share({ panel, content }: PanelProps<Content>) {
  const [passages, setPassages] = useState(true);
  return (
    <Menu label="Export">
      {(close) => {
        const item = (label: string, action: string, args?: object) => (
          <Button
            look="quiet"
            onClick={() => {
              close();
              panel.send(action, args);
            }}
          >
            {label}
          </Button>
        );
        return (
          <div class="tl-list">
            <h3>Findings, from all documents</h3>
            {item("Report (HTML)", "report", { passages })}
            <Checkbox label="Quote passages in it" value={passages} onChange={setPassages} />
            {panel.editable && (
              <>
                {item("Workbook (Excel)", "workbook")}
                {item("Python script", "script")}
                <h3>Rows with their scores</h3>
                {item("All rows (CSV)", "rows", { format: "csv" })}
                {item("All rows (Parquet)", "rows", { format: "parquet" })}
                {content.narrowed &&
                  item("Selected rows (CSV)", "rows", { format: "csv", selected: true })}
              </>
            )}
          </div>
        );
      }}
    </Menu>
  );
}
