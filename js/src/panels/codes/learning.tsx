import type { ComponentChildren } from "preact";
import type { Learning } from "../../generated/codes";
import { usePanel } from "../../kernel/panel";
import { Button } from "../../ui/controls";
import { FitNote } from "../../ui/fit-note";
import { count } from "../../ui/format";
import { Frame } from "../../ui/frame";
import { Switch } from "../meaning";
import { useQueue } from "./keyboard";

/** Says what meaning would add here, and turns it on. */
export function MeaningOffer({ children }: { children: ComponentChildren }) {
  if (!usePanel().editable) return null;
  return (
    <section class="tl-meaning-offer tl-stack" aria-label="Meaning">
      <b>{children}</b>
      <Frame name="meaning" view={Switch} bare />
    </section>
  );
}

/** How far the codes that came by meaning can be trusted, and the way to find out. */
export function Accuracy({ learning }: { learning: Learning }) {
  const { send, editable } = usePanel<"codes">();
  const { accuracy, note, sampled, checked, step, fit } = learning;
  const check = useQueue("check_sample");
  const offer =
    checked < sampled
      ? `Go on checking (${count(checked)} of ${count(sampled)} done)`
      : `Check ${count(step)} ${sampled ? "more" : "random answers"}`;
  return (
    <>
      <div class={`tl-bar tl-accuracy ${accuracy === null ? "tl-note" : ""}`}>
        <span>Coding by meaning: {note}</span>
        {editable && (
          <Button title="Correct each answer’s codes, then press Enter" onClick={check}>
            {offer}
          </Button>
        )}
      </div>
      {fit && <FitNote note={fit} onRefit={() => send("learn_again")} />}
    </>
  );
}
