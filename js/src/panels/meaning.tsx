import { useEffect, useState } from "preact/hooks";
import type { Offer } from "../generated/meaning";
import type { PanelProps } from "../kernel/panel";
import { Button } from "../ui/controls";
import { count } from "../ui/format";
import { Note } from "../ui/frame";
import { Menu } from "../ui/popover";

type Props = PanelProps<"meaning">;

export function Meaning(props: Props) {
  const { on, absence } = props.content;
  return (
    <Menu label={`Meaning: ${on ? "on" : absence ? "missing" : "off"}`}>
      {(close) => <Switch {...props} close={close} />}
    </Menu>
  );
}

/** Also for a panel that would do better with meaning: `<Frame name="meaning" view={Switch} bare />`. */
export function Switch({ panel, content, close }: Props & { close?: () => void }) {
  const { send } = panel;
  const [offer, setOffer] = useState<Offer>();
  useEffect(() => void send("offer").then(setOffer), [send]);
  const act = (action: "turn_on" | "turn_off") => {
    close?.();
    send(action);
  };
  const size = offer?.megabytes ? `${count(offer.megabytes)} MB` : "the model";
  return (
    <div class="tl-stack tl-prose">
      {content.absence && <Note>{content.absence}</Note>}
      <p>
        A small sentence model reads what each answer means, whatever its words. It finds themes,
        codes from a description, searches by meaning, and scores sentiment in any language. It runs
        on this computer, and your text is sent nowhere.
      </p>
      {offer && (
        <p class="tl-muted">
          {offer.is_here
            ? `The model is ${offer.name}, which is already here.`
            : `This downloads ${size} once, from huggingface.co: ${offer.name}.`}
        </p>
      )}
      {offer && panel.editable && (
        <div>
          {content.on ? (
            <Button onClick={() => act("turn_off")}>Turn off</Button>
          ) : (
            <Button look="primary" onClick={() => act("turn_on")}>
              {offer.is_here ? "Turn on" : `Download ${size} and turn on`}
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
