import type { Cloud as CloudData, CloudWord } from "../generated/terms";
import { saveFile } from "../kernel/link";
import { DownloadButton } from "./controls";
import { useRoving } from "./focus";
import "./cloud.css";

interface CloudProps {
  data: CloudData;
  label: string;
  /** The numbers behind a word, shown on hover and read out on focus. */
  describe: (word: CloudWord) => string;
  onPick: (term: string) => unknown;
  picked?: string | null;
}

function fill(shade: number | null): string {
  const pole = (shade ?? 0) < 0 ? "--termlens-cloud-low" : "--termlens-cloud-high";
  const share = Math.round(100 * Math.abs(shade ?? 0));
  return `color-mix(in oklab, var(${pole}) ${share}%, var(--termlens-muted))`;
}

/** The drawing as a file, with the theme's colours and font written into it. */
function standalone(svg: SVGSVGElement): string {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const shown = svg.querySelectorAll("text");
  copy.querySelectorAll("text").forEach((word, place) => {
    const { fill, fontFamily } = getComputedStyle(shown[place] as Element);
    Object.assign(word.style, { fill, fontFamily });
  });
  // The words have the theme's colours, so they need its background.
  copy.style.background = getComputedStyle(svg.closest(".termlens") ?? svg).backgroundColor;
  return new XMLSerializer().serializeToString(copy);
}

export function Cloud({ data, label, describe, onPick, picked }: CloudProps) {
  const roving = useRoving<SVGSVGElement>();
  const svg = roving.ref;
  return (
    <div class="tl-cloud">
      <svg {...roving} viewBox={`0 0 ${data.width} ${data.height}`} aria-label={label}>
        {data.words.map((word) => (
          // biome-ignore lint/a11y/useSemanticElements: SVG has no button
          <text
            key={word.term}
            x={word.x}
            y={word.y + 0.32 * word.size}
            font-size={word.size}
            text-anchor="middle"
            textLength={word.width}
            lengthAdjust="spacingAndGlyphs"
            style={{ fill: fill(word.shade) }}
            role="button"
            tabindex={0}
            aria-pressed={word.term === picked}
            onClick={() => onPick(word.term)}
            onKeyDown={(event) => {
              if (event.key !== "Enter" && event.key !== " ") return;
              event.preventDefault();
              onPick(word.term);
            }}
          >
            <title>{`${word.term}: ${describe(word)}`}</title>
            {word.text}
          </text>
        ))}
      </svg>
      <DownloadButton
        what={label}
        format="SVG"
        onClick={() => svg.current && saveFile(`${label}.svg`, standalone(svg.current))}
      />
    </div>
  );
}
