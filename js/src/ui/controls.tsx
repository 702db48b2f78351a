import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { count } from "./format";
import { focused } from "./shadow";
import { useWording } from "./wording";

const MAX_UPLOAD_BYTES = 200_000_000; // as in the kernel, which has the last word

interface ButtonProps {
  onClick: () => unknown;
  children: ComponentChildren;
  look?: "primary" | "link" | "quiet";
  disabled?: boolean;
  pressed?: boolean;
  title?: string;
  /** Needed when the button shows only a symbol. */
  label?: string;
}

/** A disabled one is passed over by Tab, but keeps the focus that it has, as at the last page. */
export function Button({ onClick, children, look, disabled, pressed, title, label }: ButtonProps) {
  return (
    <button
      type="button"
      class={`tl-button ${look ? `tl-${look}` : ""}`}
      aria-disabled={disabled || undefined}
      tabIndex={disabled ? -1 : 0}
      aria-pressed={pressed}
      aria-label={label}
      title={title ?? label}
      onClick={() => disabled || onClick()}
    >
      {children}
    </button>
  );
}

interface DownloadProps extends Pick<ButtonProps, "onClick" | "disabled"> {
  what: string;
  format: "CSV" | "PNG" | "SVG";
}

export function DownloadButton({ what, format, ...rest }: DownloadProps) {
  return (
    <Button look="quiet" title={`Download ${what}`} {...rest}>
      ↓ {format}
      <span class="tl-unseen"> of {what}</span>
    </Button>
  );
}

/** Controls side by side, wrapping when there is no room. */
export function Bar({ children }: { children: ComponentChildren }) {
  return <div class="tl-bar">{children}</div>;
}

/** The controls at the far end of a `Bar`, which go to the next line together. */
export function BarEnd({ children }: { children: ComponentChildren }) {
  return <div class="tl-bar tl-end">{children}</div>;
}

/** A value that is its own label, or a value and its label. */
export type Choice<Value> = (Value & (string | number)) | readonly [Value, string];

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  choices: readonly Choice<NoInfer<Value>>[];
  onChange: (value: Value) => unknown;
}

const pairs = <Value,>(choices: readonly Choice<Value>[]) =>
  choices.map((choice) =>
    typeof choice === "object" ? choice : ([choice, String(choice)] as readonly [Value, string]),
  );

/** What the reader just chose, until the kernel's answer replaces it or has had time to. */
function useChosen<Value>(value: Value): [Value, (chosen: Value) => void] {
  const [chosen, choose] = useState<{ value: Value; over: Value } | null>(null);
  useEffect(() => {
    if (chosen && chosen.over !== value) return choose(null);
    const timer = setTimeout(() => choose(null), 4000);
    return () => clearTimeout(timer);
  }, [chosen, value]);
  const shown = chosen && chosen.over === value ? chosen.value : value;
  return [shown, (next) => choose({ value: next, over: value })];
}

interface SelectProps<Value> extends ChoiceProps<Value> {
  disabled?: boolean;
  quiet?: boolean;
  /** Sets the choices from one place on apart, under a heading. */
  group?: { from: number; label: string };
}

export function Select<Value>(props: SelectProps<Value>) {
  const options = pairs(props.choices);
  const [value, choose] = useChosen(props.value);
  const picked = (index: number) => {
    const option = options[index];
    if (!option) return;
    choose(option[0]);
    props.onChange(option[0]);
  };
  const index = options.findIndex(([each]) => each === value);
  const labels = useWording(options.map(([, label]) => label));
  const drawn = labels.map((label, place) => (
    <option key={place} value={place}>
      {label}
    </option>
  ));
  return (
    <label class="tl-field">
      <span class={props.quiet ? "tl-unseen" : ""}>{props.label}</span>
      <select
        aria-label={props.label}
        title={labels[index]}
        value={index}
        disabled={props.disabled}
        onChange={(event) => picked(event.currentTarget.selectedIndex)}
      >
        {drawn.slice(0, props.group?.from)}
        {props.group && (
          <optgroup label={props.group.label}>{drawn.slice(props.group.from)}</optgroup>
        )}
      </select>
    </label>
  );
}

/** Switches between views. The arrow keys move through them. */
export function Tabs<Value>(props: ChoiceProps<Value> & { main?: boolean }) {
  const options = pairs(props.choices);
  const [value, choose] = useChosen(props.value);
  const pick = (next: Value) => {
    choose(next);
    props.onChange(next);
  };
  const move = (event: KeyboardEvent, from: number) => {
    const last = options.length - 1;
    const [next, previous] = [from < last ? from + 1 : 0, from ? from - 1 : last];
    const to = { ArrowRight: next, ArrowLeft: previous, Home: 0, End: last }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const tabs = (event.currentTarget as HTMLElement).parentElement?.children;
    const tab = tabs?.[to] as HTMLElement | undefined;
    tab?.focus();
    tab?.click();
  };
  return (
    <div class={props.main ? "tl-tabs" : "tl-views"} role="tablist" aria-label={props.label}>
      {options.map(([each, label], place) => (
        <button
          key={props.main ? place : label}
          type="button"
          role="tab"
          aria-selected={each === value}
          tabIndex={each === value ? 0 : -1}
          onClick={() => pick(each)}
          onKeyDown={(event) => move(event, place)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

interface FieldProps<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => unknown;
  disabled?: boolean;
}

export function Checkbox(props: FieldProps<boolean>) {
  const [value, choose] = useChosen(props.value);
  return (
    <label class="tl-field">
      <input
        type="checkbox"
        checked={value}
        disabled={props.disabled}
        onChange={({ currentTarget }) => {
          choose(currentTarget.checked);
          props.onChange(currentTarget.checked);
        }}
      />
      {props.label}
    </label>
  );
}

/** What is being typed, which the kernel's echo of an earlier keystroke must not overwrite. */
function useDraft(value: string) {
  const input = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState(value);
  useEffect(() => {
    if (focused() !== input.current) setDraft(value);
  }, [value]);
  return { input, draft, setDraft };
}

interface TextProps extends FieldProps<string> {
  placeholder?: string;
  /** Report each keystroke, not just Enter and leaving the field. */
  live?: boolean;
  /** Keep the label for screen readers only. */
  quiet?: boolean;
  type?: "text" | "search";
}

export function TextInput(props: TextProps) {
  const { input, draft, setDraft } = useDraft(props.value);
  return (
    <label class="tl-field tl-text">
      <span class={props.quiet ? "tl-unseen" : ""}>{props.label}</span>
      <input
        ref={input}
        type={(props.type ?? "text") as "text"}
        value={draft}
        placeholder={props.placeholder}
        disabled={props.disabled}
        spellcheck={false}
        onInput={({ currentTarget }) => {
          setDraft(currentTarget.value);
          if (props.live) props.onChange(currentTarget.value);
        }}
        onChange={({ currentTarget }) => props.live || props.onChange(currentTarget.value)}
      />
    </label>
  );
}

interface NumberProps extends FieldProps<number> {
  min?: number;
  max?: number;
  step?: number | "any";
  quiet?: boolean;
}

/** Reports on Enter or on leaving the field, and only a number within its limits. */
export function NumberInput(props: NumberProps) {
  const { input, draft, setDraft } = useDraft(String(props.value));
  return (
    <label class="tl-field">
      <span class={props.quiet ? "tl-unseen" : ""}>{props.label}</span>
      <input
        ref={input}
        type="number"
        required
        value={draft}
        min={props.min}
        max={props.max}
        step={props.step}
        disabled={props.disabled}
        onInput={({ currentTarget }) => setDraft(currentTarget.value)}
        onChange={({ currentTarget }) =>
          currentTarget.reportValidity() && props.onChange(currentTarget.valueAsNumber)
        }
      />
    </label>
  );
}

interface UploadProps {
  children: ComponentChildren;
  accept?: string;
  /** Pass both on to an action with the parameters `name: str, data: bytes`. */
  onFile: (file: { name: string; data: ArrayBuffer }) => unknown;
}

export function Upload({ children, accept, onFile }: UploadProps) {
  const input = useRef<HTMLInputElement>(null);
  const [refused, refuse] = useState(false);
  const read = async (chooser: HTMLInputElement) => {
    const file = chooser.files?.[0];
    if (!file) return;
    refuse(file.size > MAX_UPLOAD_BYTES);
    if (file.size <= MAX_UPLOAD_BYTES) onFile({ name: file.name, data: await file.arrayBuffer() });
    chooser.value = "";
  };
  return (
    <>
      <Button onClick={() => input.current?.click()}>{children}</Button>
      <input
        ref={input}
        type="file"
        accept={accept}
        hidden
        onChange={(event) => read(event.currentTarget)}
      />
      {refused && <span role="alert">The file is over {MAX_UPLOAD_BYTES / 1e6} MB.</span>}
    </>
  );
}

interface PagerProps {
  /** What is counted, where that is not plain. */
  of?: string;
  page: number;
  size: number;
  total: number;
  onPage: (page: number) => unknown;
}

export function Pager({ of, page, size, total, onPage }: PagerProps) {
  const last = Math.min((page + 1) * size, total);
  return (
    <span class="tl-pager">
      {of && `${of} `}
      {total > 0 && `${count(page * size + 1)}–${count(last)} of ${count(total)}`}
      {total > size && (
        <>
          <Button
            look="quiet"
            label="Previous page"
            disabled={!page}
            onClick={() => onPage(page - 1)}
          >
            ‹
          </Button>
          <Button
            look="quiet"
            label="Next page"
            disabled={last >= total}
            onClick={() => onPage(page + 1)}
          >
            ›
          </Button>
        </>
      )}
    </span>
  );
}
