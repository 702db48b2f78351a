import { useEffect, useState } from "preact/hooks";
import type { AnswerCodes, MarkedPassage, Reason } from "../../generated/codes";
import { usePanel } from "../../kernel/panel";
import { Button, Select } from "../../ui/controls";
import { score, tone } from "../../ui/format";

interface MarksProps {
  row: number;
  passage: number;
  name: string;
  marked?: boolean;
}

/** A second press takes the mark back. */
function Marks({ row, passage, name, marked }: MarksProps) {
  const send = usePanel().to("codes");
  const button = (applies: boolean, label: string) => (
    <Button
      look="quiet"
      pressed={marked === applies}
      title={`${label}: ${name}`}
      onClick={() =>
        send("mark_example", { row, passage, name, applies: marked === applies ? null : applies })
      }
    >
      {label}
    </Button>
  );
  return (
    <span class="tl-marks">
      {button(true, "This is an example")}
      {button(false, "Not this")}
    </span>
  );
}

/** What gave an answer a code by meaning: the passage, its words and its own sentiment. */
export function Why({ row, name, reason }: { row: number; name: string; reason: Reason }) {
  const { editable } = usePanel();
  const { text, words, passage } = reason;
  const pieces = text?.split(/([\p{L}\p{N}]+(?:['’][\p{L}]+)?)/u) ?? [];
  return (
    <div class="tl-why">
      {text && (
        <q dir="auto">
          {pieces.map((piece) =>
            words.includes(piece.toLowerCase()) ? <mark class="tl-match">{piece}</mark> : piece,
          )}
        </q>
      )}
      <span class="tl-muted">
        {name}
        {words.length > 0 && `, from “${words.join("”, “")}”`}
        {text && reason.score !== null && (
          <>
            ; sentiment <b class={tone(reason.score)}>{score(Math.round(reason.score))}</b>
          </>
        )}
      </span>
      {editable && <Marks {...{ row, passage, name }} />}
    </div>
  );
}

/** All of an answer's passages, to mark for or against any code. */
export function Passages({ row, detail }: { row: number; detail: AnswerCodes }) {
  const { to } = usePanel();
  const { names, codes, listed } = detail;
  const [passages, setPassages] = useState<MarkedPassage[]>([]);
  const [chosen, choose] = useState<string>();
  const name = [chosen, listed, codes[0]?.name, names[0]].find((it) => it && names.includes(it));
  useEffect(() => {
    if (detail) to("codes")("passages", { row }).then((found) => found && setPassages(found));
  }, [to, row, detail]);
  if (!name) return null;
  return (
    <div class="tl-stack tl-examples">
      <Select label="Examples for" value={name} choices={names} onChange={choose} />
      {passages.map(({ text, marks }, passage) => (
        <div key={passage} class="tl-why">
          {passages.length > 1 && <q dir="auto">{text}</q>}
          <Marks {...{ row, passage, name }} marked={marks[name]} />
        </div>
      ))}
    </div>
  );
}
