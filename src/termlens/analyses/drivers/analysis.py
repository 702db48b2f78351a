"""Drivers, as the rest of the explorer uses them."""

from collections.abc import Iterable

import pandas as pd

from termlens.analyses.drivers import inputs
from termlens.analyses.drivers.findings import searches
from termlens.analyses.drivers.results import DRIVERS, drivers
from termlens.analyses.drivers.settings import SETTINGS, DriversSettings
from termlens.charts.drivers_impact import impact_chart
from termlens.core.arrays import Floats
from termlens.engine.analysis import Analysis
from termlens.engine.basics import corpus
from termlens.engine.cache import Snapshot
from termlens.engine.findings import Search, Subject
from termlens.engine.report import (
    COUNT,
    NAMED,
    NUMBER,
    QUOTED,
    TEXT,
    Chapter,
    excerpts_at,
    quoted,
    short_table,
    some,
)
from termlens.engine.search import term_hits
from termlens.engine.state import State
from termlens.engine.variables import Number, Predictor


def chapter(now: Snapshot) -> Chapter | None:
    if not DRIVERS.in_use(now):
        return None
    found = drivers(now)
    top = found.drivers
    findings = [
        f"{len(top):,} of {len(found.terms):,} candidates are associated with "
        f"{found.model.subject} at a false discovery rate of 5%. An association is not a cause.",
        DRIVERS.note(now).text,
        *(found.describe(term) for term in top["term"].head(QUOTED)),
        *found.stand_ins.values(),
        *found.notes,
    ]
    size = "Effect" if found.target is None else "Effect, % points"
    columns = {
        "term": ("Term", TEXT),
        "documents": ("Documents", COUNT),
        "impact": (size, NUMBER),
        "impact_low": ("Low", NUMBER),
        "impact_high": ("High", NUMBER),
        "q_value": ("q-value", "{:.2g}"),
    }
    excerpts = []
    for term in top.loc[top["kind"] == "term", "term"].head(NAMED):
        runs = term_hits(now, term).runs
        middle = slice(len(runs.first) // 2, len(runs.first) // 2 + 1)
        reason = f"Mentions {quoted(term)}"
        excerpts += excerpts_at(corpus(now), runs.first[middle], runs.last[middle], reason)
    chart = impact_chart(found.terms, found.model)
    return Chapter(findings, chart, short_table(top, columns), excerpts)


def _prediction(now: Snapshot) -> Floats:
    """The probability of the target, or the numeric outcome."""
    return drivers(now).documents["prediction"].to_numpy()


class DriversAnalysis(Analysis):
    subject = "predictions"
    sections = (SETTINGS,)
    models = (DRIVERS,)
    panels = ("termlens.analyses.drivers.panel:DriversPanel",)
    results = {"drivers": drivers}
    chapters = {"Drivers": chapter}

    def findings(self, now: Snapshot, subject: Subject) -> Iterable[Search]:
        return searches(now, subject)

    def variables(self, now: Snapshot) -> list[Number]:
        return [Number("prediction", "Prediction", _prediction)] if DRIVERS.in_use(now) else []

    def predictors(self, now: Snapshot) -> list[Predictor]:
        return []

    def tables(self, now: Snapshot) -> dict[str, pd.DataFrame]:
        if not DRIVERS.in_use(now):
            return {}
        found = drivers(now)
        terms = found.terms.dropna(axis="columns", how="all")
        explained = found.terms["explained_by"].notna()
        return {
            "Drivers": terms[~explained].drop(columns="explained_by", errors="ignore"),
            **({"Stand-ins": terms[explained]} if explained.any() else {}),
            "Drivers model": found.summary.rename_axis("figure").reset_index(name="value"),
            "Prediction formula": found.formula,
        }

    def described(self, now: Snapshot) -> dict[str, object]:
        if not DRIVERS.in_use(now):
            return {}
        recipe = frozen.recipe if (frozen := DRIVERS.frozen(now)) else inputs.recipe(now)
        method = f"{recipe.method.replace('_', ' ')}, tuned by {recipe.tuning}"
        return {
            "Drivers": f"{method}. {DRIVERS.note(now).text}",
            "Other predictors": some(recipe.predictors),
        }

    def caveats(self, now: Snapshot) -> list[str]:
        outcome = now.state.outcome
        if not now.state.replaying or outcome is None or DRIVERS.frozen(now):
            return []
        return [
            f"The project holds no fitted model for {outcome!r}, so there is no prediction. "
            "Open it, and look at Drivers or save it."
        ]

    def on_other_table(self, state: State, related: bool) -> State:
        return state if related else SETTINGS.map(state, lambda _: DriversSettings())
