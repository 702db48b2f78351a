import { useRef, useState } from "preact/hooks";
import { Bar, Button } from "./controls";
import { Popover } from "./popover";

interface ConfirmProps {
  label: string;
  question: string;
  onConfirm: () => unknown;
}

/** A link for what cannot be undone. It asks in the page, as VS Code blocks the browser's dialogs. */
export function Confirm({ label, question, onConfirm }: ConfirmProps) {
  const anchor = useRef<HTMLSpanElement>(null);
  const [asking, ask] = useState(false);
  const agree = () => {
    ask(false);
    onConfirm();
  };
  return (
    <span ref={anchor}>
      <Button look="link" onClick={() => ask(true)}>
        {label}
      </Button>
      {asking && anchor.current && (
        <Popover anchor={anchor.current} label={question} onClose={() => ask(false)} enter>
          <div class="tl-stack">
            <p>{question}</p>
            <Bar>
              <Button onClick={() => ask(false)}>Cancel</Button>
              <Button look="primary" onClick={agree}>
                {label}
              </Button>
            </Bar>
          </div>
        </Popover>
      )}
    </span>
  );
}
