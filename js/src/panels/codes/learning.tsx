import type { ComponentChildren } from "preact";
import type { Check, Learning, Shares } from "../../generated/codes";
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

function CheckButton({ checked, step }: Check) {
  const check = useQueue("check_sample");
  if (!usePanel().editable) return null;
  return (
    <Button title="Correct each answer’s codes, then press Enter" onClick={check}>
      Check {count(step)} {checked >= step ? "more" : "random answers"}
    </Button>
  );
}

/** How far the codes that came by meaning can be trusted, and the way to find out. */
export function Accuracy({ learning }: { learning: Learning }) {
  const { send } = usePanel<"codes">();
  const { accuracy, note, check, fit } = learning;
  return (
    <>
      <div class={`tl-bar tl-accuracy ${accuracy === null ? "tl-note" : ""}`}>
        <span>Coding by meaning: {note}</span>
        <CheckButton {...check} />
      </div>
      {fit && <FitNote note={fit} onRefit={() => send("learn_again")} />}
    </>
  );
}

/** What the shares rest on. `offer` adds the way to correct them. */
export function SharesNote({ shares, offer }: { shares: Shares; offer: boolean }) {
  return (
    <div class="tl-bar tl-muted">
      <span>{shares.note}</span>
      {offer && <CheckButton {...shares} />}
    </div>
  );
}
