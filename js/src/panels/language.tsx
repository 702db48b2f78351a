import type { PanelProps } from "../kernel/panel";
import { Button, Checkbox, Select } from "../ui/controls";
import { count } from "../ui/format";
import { Menu } from "../ui/popover";

/** The language that the text is read in, and how many documents are in others. */
export function Language({ panel, content }: PanelProps<"toolbar">) {
  const { code, choices, byRow, mixed, counts } = content.language;
  const [own, ...others] = counts;
  const label = `Read as ${own?.name}${mixed ? ` and ${others.length > 1 ? "others" : others[0]?.name}` : ""}`;
  return (
    <Menu label={label}>
      {(close) => (
        <div class="tl-stack tl-languages">
          {panel.editable && (
            <>
              <Select
                label="Language"
                value={code}
                choices={choices}
                onChange={(language) => panel.send("set_language", { language })}
              />
              <Checkbox
                label="Read each document in its own language"
                value={byRow}
                onChange={(on) => panel.send("set_language_by_row", { on })}
              />
            </>
          )}
          <div class="tl-list">
            {counts.map(({ code, name, documents }) => (
              <Button
                key={code}
                look="quiet"
                onClick={() => {
                  panel.send("show_language", { language: code });
                  close();
                }}
              >
                {name}: {count(documents)}
              </Button>
            ))}
          </div>
          {byRow && <div class="tl-muted">Answers too short to tell count as {own?.name}.</div>}
        </div>
      )}
    </Menu>
  );
}
