import type { PanelProps } from "../kernel/panel";
import { Upload } from "../ui/controls";

export function OpenTable({ panel, content }: PanelProps<{ accept: string }>) {
  const open = async (file: object) => {
    const opened = await panel.send<string>("open_table", file);
    if (opened) panel.notify(opened);
  };
  return (
    <Upload accept={content.accept} onFile={open}>
      Open table…
    </Upload>
  );
}
