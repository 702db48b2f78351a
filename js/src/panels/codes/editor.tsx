import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Draft, KnownCode, RuleFault } from "../../generated/codes";
import { usePanel } from "../../kernel/panel";
import { Bar, Button } from "../../ui/controls";
import { useFocusReturn } from "../../ui/focus";
import { plural } from "../../ui/format";

export interface Editing {
  was: string | null;
  name: string;
  rule: string;
  group: string;
  description: string;
}

interface EditorProps {
  editing: Editing;
  draft: Draft | null;
  meaning: boolean;
  groups: string[];
  codes: KnownCode[];
  onClose: () => void;
}

const PAUSE_MS = 60; // lets a burst of keys count as one change
const CONTEXT = 30; // characters shown on each side of a fault

export function Editor({ editing, draft, meaning, groups, codes, onClose }: EditorProps) {
  const { send, notify } = usePanel<"codes">();
  const [code, setCode] = useState(editing);
  const [fault, setFault] = useState<RuleFault | null>(null);
  const [read, setRead] = useState(false);
  const form = useRef<HTMLFormElement>(null);
  const id = useId();
  const { was, name, rule, group, description } = code;
  const decisions = codes.find((each) => each.name === was)?.decisions ?? 0;
  const going = decisions ? ` and its ${plural(decisions, "hand decision")}` : "";
  const into =
    was !== null && name.trim() !== was && codes.find((each) => each.name === name.trim())?.name;

  useFocusReturn(form);
  useLayoutEffect(() => {
    form.current?.querySelector<HTMLElement>(was === null ? "input" : "textarea")?.focus();
  }, [was]);
  useEffect(() => {
    if (meaning) send("read_for_meaning").then((done) => setRead(done === null));
  }, [meaning, send]);
  useEffect(() => {
    const typed = read ? { rule, name, description, was } : { rule };
    const check = async () => setFault((await send("try_rule", typed)) ?? null);
    const timer = setTimeout(check, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [rule, name, description, was, read, send]);
  useEffect(() => () => void send("close_rule"), [send]);

  const field = (part: keyof Editing) => ({
    value: code[part] ?? "",
    spellcheck: false,
    onInput: (event: Event) => {
      const { value } = event.currentTarget as HTMLInputElement;
      setCode((old) => ({ ...old, [part]: value }));
    },
  });
  const save = async () => {
    if (!form.current?.reportValidity()) return;
    if ((await send("save_code", { was, name, rule, group, description })) === null) onClose();
  };
  const remove = async () => {
    if (!was || (await send("delete_code", { name: was })) === undefined) return;
    notify(`Deleted “${was}”${going}. Undo brings it back.`);
    onClose();
  };
  const combine = async () => {
    if (!was || !into) return;
    if ((await send("combine_codes", { name: was, into, rule, description })) !== null) return;
    notify(`Combined “${was}” with “${into}”. Undo parts them again.`);
    onClose();
  };
  const pressed = (event: KeyboardEvent) => {
    if (event.key === "Escape") onClose();
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    if ((event.target as Element).matches("button")) return;
    event.preventDefault();
    if (into) form.current?.querySelector<HTMLElement>(".tl-combine button")?.focus();
    else save();
  };

  return (
    <form ref={form} class="tl-code-editor tl-stack" aria-label="Code" onKeyDown={pressed}>
      <Bar>
        <label class="tl-field tl-text">
          <span>Name</span>
          <input required {...field("name")} />
        </label>
      </Bar>
      {into && (
        <div class="tl-bar tl-combine">
          <span role="status">
            “{into}” is already a code. Together they keep the rules and hand decisions of both.
          </span>
          <Button look="primary" disabled={!!fault} onClick={combine}>
            Combine with “{into}”
          </Button>
        </div>
      )}
      <Bar>
        <label class="tl-field tl-text tl-description">
          <span>Description</span>
          <input
            placeholder="optional: what belongs here, in plain words"
            {...field("description")}
          />
        </label>
      </Bar>
      <textarea
        rows={2}
        aria-label="Rule"
        aria-invalid={!!fault}
        aria-describedby={id}
        placeholder='Rule, such as: (price or cost*) near/3 high not "low cost"'
        {...field("rule")}
      />
      <div id={id} class="tl-rule-status" role="status">
        {fault ? (
          <>
            <code>
              {fault.parts[0].slice(-CONTEXT)}
              <mark class="tl-negative">{fault.parts[1].slice(0, CONTEXT)}</mark>
              {fault.parts[2].slice(0, CONTEXT)}
            </code>{" "}
            {fault.message}
          </>
        ) : draft ? (
          <>
            <b>
              {draft.byMeaning ? "Applies to" : "Matches"} {plural(draft.matches, "answer")}
            </b>
            {draft.byMeaning && !draft.matches && (
              <span class="tl-muted">. None is like it, or another code fits them better.</span>
            )}
          </>
        ) : (
          <span class="tl-muted">
            {rule.trim()
              ? "Matching…"
              : meaning
                ? "A name or a description is enough. A rule adds the answers that have its words."
                : "Join words and phrases with and, or, not, near. * is any letters. With no rule, you code by hand, or turn Meaning on."}
          </span>
        )}
      </div>
      <Bar>
        <label class="tl-field tl-text">
          <span>Group</span>
          <input placeholder="optional" list={`${id}-groups`} {...field("group")} />
        </label>
        <datalist id={`${id}-groups`}>
          {groups.map((each) => (
            <option key={each} value={each} />
          ))}
        </datalist>
        <Button look="primary" disabled={!!fault || !!into} onClick={save}>
          Save code
        </Button>
        <Button onClick={onClose}>Cancel</Button>
        <span class="tl-spacer" />
        {was !== null && <Button onClick={remove}>Delete code{going}</Button>}
      </Bar>
    </form>
  );
}
