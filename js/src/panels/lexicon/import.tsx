import { useState } from "preact/hooks";
import type { ImportPreview } from "../../generated/lexicon";
import { usePanel } from "../../kernel/panel";
import { Bar, Button, Select, Upload } from "../../ui/controls";
import { score, tone } from "../../ui/format";
import { Menu } from "../../ui/popover";
import "./import.css";

type Scale = [low: number, high: number];

interface File {
  name: string;
  data: ArrayBuffer;
}

const SCALES: Scale[] = [
  [-100, 100],
  [-10, 10],
  [-5, 5],
  [-4, 4],
  [-3, 3],
  [-2, 2],
  [-1, 1],
  [0, 1],
  [1, 5],
  [1, 7],
  [1, 9],
  [0, 10],
  [0, 100],
];

const nameOf = ([low, high]: Scale) => `${low} to ${high}`.replace("-", "−");

/** A lexicon file, which is shown as it was read before anything changes. */
export function Import() {
  return <Menu label="Import">{(close) => <Chooser close={close} />}</Menu>;
}

function Chooser({ close }: { close: () => void }) {
  const { send, notify } = usePanel<"lexicon">();
  const [read, setRead] = useState<{ file: File; preview: ImportPreview }>();
  const show = async (file: File, scale: Scale | null) => {
    const preview = await send("preview_upload", { ...file, scale });
    if (preview) setRead({ file, preview });
    else if (!scale) close(); // so that the error can be read
  };
  if (!read) {
    return (
      <div class="tl-stack tl-wording">
        <p>
          A lexicon exported from here, your own list of terms and scores, or a VADER, AFINN,
          SentiWS, NRC, Bing Liu, Loughran-McDonald or LIWC file. You see it before anything
          changes.
        </p>
        <Bar>
          <Upload onFile={(file) => show(file, null)}>Choose a file…</Upload>
        </Bar>
      </div>
    );
  }
  const { file, preview } = read;
  const apply = async (add: boolean) => {
    close();
    const said = await send("upload", { ...file, add, scale: preview.scale });
    if (said) notify(said);
  };
  return (
    <div class="tl-stack tl-wording tl-import">
      <p>
        <strong>{file.name}</strong>
        <br />
        {preview.summary}
      </p>
      {preview.scale && (
        <Select
          label="Its scores run from"
          value={nameOf(preview.scale)}
          choices={SCALES.map(nameOf)}
          onChange={(name) => show(file, SCALES.find((each) => nameOf(each) === name) ?? null)}
        />
      )}
      <ul aria-label="The first terms">
        {preview.terms.map(([term, value]) => (
          <li key={term}>
            <span>{term}</span> <span class={tone(value)}>{score(value)}</span>
          </li>
        ))}
      </ul>
      <p class="tl-muted">{preview.notes.join(" ")}</p>
      {preview.doubts.map((doubt) => (
        <p key={doubt} class="tl-note">
          {doubt}
        </p>
      ))}
      <div class="tl-import-ways">
        <Button onClick={() => apply(true)}>Add to the lexicon</Button>
        <span>{preview.adding}</span>
        <Button onClick={() => apply(false)}>Replace the lexicon</Button>
        <span>{preview.replacing}</span>
        <Button look="quiet" onClick={close}>
          Cancel
        </Button>
      </div>
    </div>
  );
}
