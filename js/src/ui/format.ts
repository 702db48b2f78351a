export type Kind = "text" | "count" | "number" | "score" | "percent" | "p";

const LOCALE = "en-US"; // as the kernel writes numbers in its sentences

export const count = (value: number) => Math.round(value).toLocaleString(LOCALE);

/** "1 document", "2 documents". */
export const plural = (value: number, noun: string) =>
  `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/** Three significant digits, or the whole number if that has more. `padded` keeps final zeros. */
export function number(value: number, padded = false): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e12)) return value.toExponential(1).replace(/^-/, "−");
  const minimumSignificantDigits = padded && !Number.isInteger(value) ? 3 : 1;
  const digits =
    size >= 100
      ? { maximumFractionDigits: 0 }
      : { minimumSignificantDigits, maximumSignificantDigits: 3 };
  return value.toLocaleString(LOCALE, digits).replace("-", "−");
}

/** With its sign, so that colour is never the only cue. */
export function score(value: number): string {
  const size =
    Math.abs(value) < 9.5 ? number(+Math.abs(value).toPrecision(2)) : count(Math.abs(value));
  return value > 0 ? `+${size}` : value < 0 ? `−${size}` : "0";
}

export const percent = (share: number) =>
  `${(100 * share).toFixed(share !== 0 && Math.abs(share) < 0.0995 ? 1 : 0).replace("-", "−")}%`;

/** A correlation or a kappa. */
export const coefficient = (value: number) => value.toFixed(2).replace("-", "−");

const pValue = (p: number) => (p < 0.001 ? "<0.001" : p.toFixed(3));

/** The class that colours a value by its sign. */
export const tone = (value: number | null | undefined) =>
  !value ? "" : value > 0 ? "tl-positive" : "tl-negative";

export function format(value: unknown, kind: Kind): string {
  if (value === null || value === undefined) return kind === "text" ? "" : "–";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value !== "number" || kind === "text") return String(value);
  if (kind === "number") return number(value, true);
  return { count, score, percent, p: pValue }[kind](value);
}
