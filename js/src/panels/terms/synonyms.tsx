import { useState } from "preact/hooks";
import type { Synonyms as Suggested } from "../../generated/terms";
import { usePanel } from "../../kernel/panel";
import { Bar, Button, Checkbox } from "../../ui/controls";
import { Empty } from "../../ui/frame";
import { MeaningOffer } from "../codes/learning";

interface Props {
  data: Suggested;
  /** What joining them is called. */
  verb: string;
  onJoin: (terms: string[], name: string) => unknown;
}

/** Words that mean much the same. Any that do not belong are unticked before the rest are joined. */
export function Synonyms({ data: { groups }, verb, onJoin }: Props) {
  const { editable } = usePanel();
  const [unticked, setUnticked] = useState<string[]>([]);
  if (!groups) return <MeaningOffer>Synonyms are found by meaning, which is off.</MeaningOffer>;
  if (!groups.length) return <Empty>No two of the common words mean much the same.</Empty>;
  const toggle = (term: string, on: boolean) =>
    setUnticked(on ? unticked.filter((each) => each !== term) : [...unticked, term]);
  return (
    <section class="tl-stack" aria-label="Synonyms">
      <p class="tl-muted">
        These are used in much the same way, which opposites and neighbours can be too. Untick any
        that do not belong.
      </p>
      {groups.map((group) => {
        const terms = group.filter((term) => !unticked.includes(term));
        const name = (terms[0] ?? "").replaceAll("·", "");
        return (
          <Bar key={group[0]}>
            {group.map((term) => (
              <Checkbox
                key={term}
                label={term}
                value={terms.includes(term)}
                disabled={!editable}
                onChange={(on) => toggle(term, on)}
              />
            ))}
            <span class="tl-spacer" />
            {editable && (
              <Button disabled={terms.length < 2} onClick={() => onJoin(terms, name)}>
                {verb} as “{name}”
              </Button>
            )}
          </Bar>
        );
      })}
    </section>
  );
}
