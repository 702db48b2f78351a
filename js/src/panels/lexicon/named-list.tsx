import { useState } from "preact/hooks";
import { Bar, Button, TextInput } from "../../ui/controls";

interface NamedListProps {
  name: string;
  terms: string[];
  hint: string;
  onSave: (name: string, text: string) => unknown;
  onRemove?: () => unknown;
}

/** A form for a name and its words: a category, or a group of features. */
export function NamedList(props: NamedListProps) {
  const [name, setName] = useState(props.name);
  const [text, setText] = useState(props.terms.join("\n"));
  return (
    <div class="tl-stack tl-wording">
      <Bar>
        <TextInput label="Name" live value={name} onChange={setName} />
      </Bar>
      <textarea
        aria-label="Words"
        rows={8}
        spellcheck={false}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <p class="tl-muted">{props.hint}</p>
      <Bar>
        <Button
          look="primary"
          disabled={!name.trim() || !text.trim()}
          onClick={() => props.onSave(name, text)}
        >
          Save
        </Button>
        {props.onRemove && <Button onClick={props.onRemove}>Remove</Button>}
      </Bar>
    </div>
  );
}
