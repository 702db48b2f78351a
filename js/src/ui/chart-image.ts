/** A chart as an image that can be pasted anywhere: dark on white in any theme, and titled. */

export const INK = "#1b1f23";
export const LEAST_WIDTH = 640;
export const SCALE = 2;

const MARGIN = 12 * SCALE;
const LINE = 19 * SCALE;
const TITLE_FONT = `600 ${14 * SCALE}px system-ui, sans-serif`;
const CAPTION_FONT = `${12 * SCALE}px system-ui, sans-serif`;

/** What is chosen in the panel above a chart, such as "Outcome: churned · Target: Yes". */
export function choicesAround(chart: Element | null): string {
  const lists = chart?.closest("[data-panel]")?.querySelectorAll("select") ?? [];
  return [...lists]
    .filter((list) => list.clientWidth && !list.closest(".tl-table"))
    .map((list) => `${list.ariaLabel}: ${list.selectedOptions[0]?.text ?? ""}`)
    .join(" · ");
}

export async function titledImage(url: string, title: string, caption: string[]): Promise<Blob> {
  const chart = Object.assign(new Image(), { src: url });
  await chart.decode();
  const canvas = new OffscreenCanvas(chart.width + 2 * MARGIN, 1);
  const pen = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  const lines = [
    ...wrapped(pen, title, TITLE_FONT, chart.width),
    ...caption.flatMap((text) => wrapped(pen, text, CAPTION_FONT, chart.width)),
  ];
  const top = MARGIN + lines.length * LINE;
  canvas.height = top + chart.height + MARGIN;
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = INK;
  pen.textBaseline = "top";
  lines.forEach(({ text, font }, place) => {
    pen.font = font;
    pen.fillText(text, MARGIN, MARGIN + place * LINE, chart.width);
  });
  pen.drawImage(chart, MARGIN, top);
  return canvas.convertToBlob();
}

function wrapped(
  pen: OffscreenCanvasRenderingContext2D,
  text: string,
  font: string,
  width: number,
) {
  pen.font = font;
  const lines: { text: string; font: string }[] = [];
  for (const word of text.match(/\S+/g) ?? []) {
    const last = lines.at(-1);
    if (last && pen.measureText(`${last.text} ${word}`).width <= width) last.text += ` ${word}`;
    else lines.push({ text: word, font });
  }
  return lines;
}
