"""The Drivers panel: which terms go with the outcome, how surely, and how well they predict it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, Literal, cast

import msgspec
from msgspec import Meta

from termlens.analyses.drivers import documents, downloads, inputs, results
from termlens.analyses.drivers.lens import Contributions
from termlens.analyses.drivers.messages import DriversContent, Settings, TargetChoices
from termlens.analyses.drivers.models import method_name
from termlens.analyses.drivers.results import DRIVERS
from termlens.analyses.drivers.settings import MOST_TERMS, SETTINGS, DriversSettings, Recipe, Target
from termlens.analyses.drivers.views import VIEWS, DriversOptions, heading, terms_table
from termlens.core.errors import on_screen
from termlens.core.inputs import check_choice
from termlens.drivers.outcome import interpret
from termlens.drivers.settings import METHOD_NAMES, TUNING_NAMES
from termlens.engine.cache import Snapshot, derived
from termlens.engine.messages import Count, Download, action
from termlens.engine.model import Rows
from termlens.engine.paging import Tables, csv_download
from termlens.engine.panel import Panel
from termlens.engine.table import SAMPLE_ROWS
from termlens.engine.variables import predictors

Name = Annotated[str, Meta(max_length=1000)]

MOST_LISTED_POINTS = 11  # of a rating, offered one by one as the target
MOST_OFFERED = 6
NET_PROMOTER = ["0 to 6", "9 to 10"]


class DriversPanel(Panel[DriversOptions]):
    name = "drivers"
    default_options = DriversOptions()

    def render(self, now: Snapshot, options: DriversOptions, table: Tables) -> DriversContent:
        content = cast(DriversContent, _settings(now))
        if not DRIVERS.in_use(now):
            return content | {"likely": _likely_outcomes(now)}
        try:
            return {**content, **heading(now), "view": VIEWS[options.view](now, options, table)}
        except (ValueError, TypeError) as error:  # the controls above the message can mend it
            return content | {"problem": on_screen(error)}

    def controls(self, now: Snapshot) -> Settings:
        return _settings(now)

    def caption(self, content: DriversContent) -> str:
        return " ".join(content.get("facts", ()))

    def lens(self, options: DriversOptions) -> Contributions | None:
        about_documents = options.view in ("predictions", "accuracy", "models")
        return Contributions() if about_documents else None

    # From numbers to documents

    @action
    def pick(self, term: Name, kind: Literal["term", "predictor"] = "term") -> None:
        if kind == "term":
            self.workspace.filter(without=(results.SLOT,), term=term)
        else:
            self.workspace.filter(documents.HasPredictor(term), term=None)

    @action
    def pick_bin(self, rows: Name, number: Count) -> None:
        self.workspace.filter(documents.InBin(rows, number), term=None)

    @action
    def pick_row(self, row: Count) -> None:
        self.workspace.filter(documents.PredictedRow(row), term=None)

    @action
    def order_documents(self, order: documents.Order) -> None:
        self.workspace.filter(documents.ByPrediction(order))

    # Edits

    @action(edits=True)
    def set_target(self, levels: Annotated[list[Name], Meta(max_length=100)]) -> None:
        """Choose what counts as yes; with no levels, the default."""
        now = self.workspace.snapshot()
        name = inputs.outcome_name(now)
        interpret(now.state.table.column(name).rename(name), tuple(levels))
        label = f"Model {name}" + f" = {' or '.join(levels)}" * bool(levels)
        self._edit(label, lambda old: replace(old, target=Target(name, tuple(levels))))

    @action(edits=True)
    def set_recipe(self, changes: dict[str, Any]) -> None:
        """Fit in another way. The way used until now stays in the table of models."""
        state = self.workspace.state
        current = msgspec.to_builtins(inputs.recipe(self.workspace.snapshot()))
        if unknown := changes.keys() - current.keys():
            raise ValueError(f"A model has no setting {min(unknown)!r:.80}.")
        recipe = msgspec.convert(current | changes, Recipe)
        for name in filter(None, [*changes.get("controls", ()), changes.get("validation")]):
            state.table.check("column", name)
        offered = predictors(self.workspace.snapshot())
        for key in changes.get("predictors", ()):
            check_choice("predictors", key, list(offered))
        self._use(recipe)

    @action(edits=True)
    def set_input(self, kind: Literal["predictors", "controls"], name: Name, on: bool) -> None:
        """Add one predictor or control, or take it out, whatever the others are by now."""
        old = getattr(inputs.recipe(self.workspace.snapshot()), kind)
        self.set_recipe({kind: [each for each in old if each != name] + [name] * on})

    @action(edits=True)
    def control_for(self, name: Name) -> None:
        """Compare like with like, in the groups or periods in which the column explained terms."""
        old = inputs.recipe(self.workspace.snapshot())
        changes = {"controls": [*old.controls, name], "as_groups": sorted({*old.as_groups, name})}
        self.set_recipe(changes)

    @action(edits=True)
    def use_model(self, number: int) -> None:
        recipes = inputs.recipes(self.workspace.snapshot())
        if not 1 <= number <= len(recipes):
            raise ValueError(f"There is no model {number}.")
        self._use(recipes[number - 1])

    @action(edits=True)
    def forget_models(self) -> None:
        """Empty the table of models, but for the one in use."""
        self.workspace.edit(
            "Forget the other drivers models",
            lambda state: SETTINGS.update(state, tried=()),
        )

    @action(edits=True, slow=True)
    def refit(self, on: Rows = "all") -> None:
        label = "Fit the drivers on the selection" if on == "selection" else "Refit the drivers"
        self.workspace.edit(label, DRIVERS.refitting(self.workspace.snapshot(), on))

    def _use(self, recipe: Recipe) -> None:
        label = f"Fit drivers: {method_name(recipe)}"
        now = self.workspace.snapshot()
        tried, chose = inputs.recipes(now), recipe.candidates != inputs.recipe(now).candidates

        def change(old: DriversSettings) -> DriversSettings:
            if chose:
                return replace(old, recipe=recipe, tried=tried, prefer_codes=False)
            words, others = old.recipe.candidates
            return replace(old, recipe=replace(recipe, words=words, predictors=others), tried=tried)

        self._edit(label, change)

    def _edit(self, label: str, change: Callable[[DriversSettings], DriversSettings]) -> None:
        refit = DRIVERS.refitting(self.workspace.snapshot())
        self.workspace.edit(
            label, lambda state: refit(SETTINGS.set(state, change(SETTINGS.of(state))))
        )

    # Files

    @action(slow=True)
    def save_terms(self) -> Download:
        return csv_download("drivers", terms_table(self.workspace.snapshot()))

    @action(slow=True)
    def save_lexicon(self) -> Download:
        from termlens.sentiment.lexicon import lexicon_bytes

        lexicon = self.workspace.current(results.drivers).to_lexicon()
        return Download("drivers-lexicon.csv", lexicon_bytes(lexicon))

    @action(edits=True, slow=True)
    def save_predictions(self) -> Download:
        return csv_download("predictions", downloads.predictions_table(self.workspace.snapshot()))

    @action(edits=True, slow=True)
    def save_formula(self) -> Download:
        return Download("formula.zip", downloads.formula_archive(self.workspace.snapshot()))


def _settings(now: Snapshot) -> Settings:
    state = now.state
    usable = [name for name in state.table.named("category", "number") if name != state.text]
    return {
        "outcome": state.outcome,
        "outcomes": list(dict.fromkeys(filter(None, [*usable, state.outcome]))),
        "target": _target_choices(now),
        "by": None if state.by == state.outcome else state.by,
        "columns": [name for name in usable if name not in (state.outcome, state.by)],
        "sources": [
            {"key": each.key, "title": each.title, "available": each.available}
            for each in predictors(now).values()
        ],
        "recipe": inputs.recipe(now),
        "methods": list(METHOD_NAMES.items()),
        "tunings": list(TUNING_NAMES.items()),
        "mostTerms": MOST_TERMS,
    }


@derived
def _likely_outcomes(now: Snapshot) -> list[str]:
    """The columns that look like yes/no answers or ratings, those with the fewest values first."""
    table = now.state.table
    step = max(len(table) // SAMPLE_ROWS, 1)
    levels = {
        name: table.column(name).iloc[::step].dropna().astype(str).nunique()
        for name in table.named("category", "number")
        if name != now.state.text
    }
    few = [name for name in levels if 2 <= levels[name] <= MOST_LISTED_POINTS]
    return sorted(few, key=levels.__getitem__)[:MOST_OFFERED]


@derived
def _target_choices(now: Snapshot) -> TargetChoices | None:
    """What may count as yes, and what does. For a number, "" stands for the number itself."""
    if (name := now.state.outcome) is None:
        return None
    column = now.state.table.column(name)
    try:
        plain = interpret(column, ())
    except (ValueError, TypeError):  # the fit says what is wrong
        return None
    points = list(plain.levels)
    if plain.binomial:
        choices = points
    else:
        bands = NET_PROMOTER if plain.scale == (0, 10) else []
        ends = [" to ".join(points[-2:]), " to ".join(points[:2])] if len(points) > 3 else []
        choices = ["", *bands, *ends, *(points if len(points) <= MOST_LISTED_POINTS else [])]
    levels = frozen.levels if (frozen := DRIVERS.frozen(now)) else inputs.target_levels(now)
    chosen = " or ".join(levels) or plain.target or ""
    return {
        "chosen": chosen,
        "choices": list(dict.fromkeys([*choices, chosen])),
        "banded": not plain.binomial,
    }
