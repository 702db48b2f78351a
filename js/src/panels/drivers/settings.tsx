import type { DriversContent, Recipe } from "../../generated/drivers";
import { usePanel } from "../../kernel/panel";
import { Button, Checkbox, NumberInput, Select, TextInput } from "../../ui/controls";
import { Menu } from "../../ui/popover";

const WEIGHTINGS = [
  ["binary", "Present or not"],
  ["count", "Count"],
  ["ternary", "0, 1 or more"],
  ["log", "Log of count"],
  ["tfidf", "TF-IDF"],
] as const;

const useRecipe = () => {
  const { send } = usePanel<"drivers">();
  return (changes: Partial<Recipe>) => send("set_recipe", { changes });
};

export function OutcomeFields({ outcome, outcomes, target }: DriversContent) {
  const { editable, send, to } = usePanel<"drivers">();
  const setTarget = (level: string) => send("set_target", { levels: level.trim() ? [level] : [] });
  const named = (name: string) => [name, name] as const;
  return (
    <>
      <Select<string | null>
        label="Outcome"
        value={outcome}
        choices={[[null, "None"], ...outcomes.map(named)]}
        disabled={!editable}
        onChange={(column) => to("toolbar")("set_role", { role: "outcome", column })}
      />
      {target && (
        <Select
          label="Target"
          value={target.chosen}
          choices={target.choices.map((level) => [level, level || "The number"] as const)}
          disabled={!editable}
          onChange={setTarget}
        />
      )}
      {target?.banded && editable && (
        <span class="tl-drivers-band">
          <TextInput
            label="Band"
            quiet
            placeholder="Or a band: from-to"
            value=""
            onChange={setTarget}
          />
        </span>
      )}
    </>
  );
}

export function ModelMenu({ recipe, methods, tunings, columns, mostTerms }: DriversContent) {
  const set = useRecipe();
  const stepwise = recipe.method === "stepwise";
  return (
    <Menu label="Method">
      <div class="tl-form">
        <Select
          label="Method"
          value={recipe.method}
          choices={methods}
          onChange={(method) => set({ method })}
        />
        {!stepwise && (
          <Select
            label="Tuning"
            value={recipe.tuning}
            choices={tunings}
            onChange={(tuning) => set({ tuning })}
          />
        )}
        <Select<string | null>
          label="Held-out rows"
          value={recipe.validation}
          choices={[
            [null, "Chosen at random"],
            ...columns.map((name) => [name, `Marked in ${name}`] as const),
          ]}
          onChange={(validation) => set({ validation })}
        />
        {!stepwise && recipe.tuning === "holdout" && recipe.validation === null && (
          <NumberInput
            label="Held out for tuning, %"
            value={Math.round(100 * recipe.holdout)}
            min={5}
            max={90}
            onChange={(share) => set({ holdout: share / 100 })}
          />
        )}
        <NumberInput
          label="Commonest terms"
          value={recipe.max_terms}
          min={1}
          max={mostTerms}
          onChange={(max_terms) => set({ max_terms })}
        />
        <Select
          label="Count a term as"
          value={recipe.weighting}
          choices={WEIGHTINGS}
          onChange={(weighting) => set({ weighting })}
        />
        <p class="tl-muted tl-drivers-hint">
          Method and tuning change the predictions. The evidence for each term stays the same.
        </p>
      </div>
    </Menu>
  );
}

/** With a codebook, one click goes between the codes' impact and the terms' logworth. */
export function CandidatesSwitch({ recipe, sources }: DriversContent) {
  const { setOptions } = usePanel<"drivers">();
  const set = useRecipe();
  if (!sources.some(({ key, available }) => key === "codes" && available)) return null;
  const words = !recipe.words;
  const change = () => {
    setOptions({ view: "terms", plot: words ? "ranked" : "impact" });
    set({ words, predictors: words ? [] : ["codes"] });
  };
  return <Button onClick={change}>{words ? "Show terms" : "Show codes"}</Button>;
}

export function InputsMenu({ recipe, by, columns, sources }: DriversContent) {
  const { send } = usePanel<"drivers">();
  const set = useRecipe();
  return (
    <Menu label="Inputs">
      <div class="tl-drivers-inputs">
        <fieldset class="tl-form">
          <legend>Select from</legend>
          <Checkbox label="Terms" value={recipe.words} onChange={(words) => set({ words })} />
          {sources.map(({ key, title, available }) => (
            <Checkbox
              key={key}
              label={title}
              value={recipe.predictors.includes(key)}
              disabled={!available && !recipe.predictors.includes(key)}
              onChange={(on) => send("set_input", { kind: "predictors", name: key, on })}
            />
          ))}
        </fieldset>
        <fieldset class="tl-form">
          <legend>Control for</legend>
          {by && (
            <Checkbox
              label={by}
              value={recipe.control_by}
              onChange={(control_by) => set({ control_by })}
            />
          )}
          <Checkbox
            label="Document length"
            value={recipe.length}
            onChange={(length) => set({ length })}
          />
          {[...new Set([...columns, ...recipe.controls])].map((name) => (
            <Checkbox
              key={name}
              label={name}
              value={recipe.controls.includes(name)}
              onChange={(on) => send("set_input", { kind: "controls", name, on })}
            />
          ))}
        </fieldset>
      </div>
    </Menu>
  );
}

const FILES = [
  { action: "save_terms", label: "Term table", ofRows: false },
  { action: "save_predictions", label: "Predictions", ofRows: true },
  { action: "save_formula", label: "Formula and document-term matrix", ofRows: true },
  { action: "save_lexicon", label: "Sentiment scores, to merge in Lexicon", ofRows: false },
] as const;

export function SaveMenu() {
  const { editable, send } = usePanel<"drivers">();
  return (
    <Menu label="Save">
      {(close) => (
        <div class="tl-list">
          {FILES.filter(({ ofRows }) => editable || !ofRows).map(({ action, label }) => (
            <Button
              key={action}
              look="quiet"
              onClick={() => {
                close();
                send(action);
              }}
            >
              {label}
            </Button>
          ))}
        </div>
      )}
    </Menu>
  );
}
