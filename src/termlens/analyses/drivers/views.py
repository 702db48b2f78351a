"""What each view of the Drivers panel shows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from termlens.analyses.drivers import documents, messages, models
from termlens.analyses.drivers.results import DRIVERS, checks, drivers
from termlens.charts import drivers as charts
from termlens.charts import drivers_fit
from termlens.charts.cloud import Cloud, cloud
from termlens.charts.drivers_impact import impact_chart
from termlens.core.evidence import SIGNIFICANCE
from termlens.core.wording import listed
from termlens.drivers.model import DriverModel, is_driver, odds
from termlens.drivers.narrative import REVERSED, describe
from termlens.engine.cache import Snapshot, derived_many
from termlens.engine.paging import Column, Tables

View = Literal["terms", "predictions", "accuracy", "path", "models"]
Plot = Literal["impact", "ranked", "volcano", "forest", "cloud"]

CLOUD_WORDS = 80
MOST_COMPARED = 4
PLOTS = {
    "impact": impact_chart,
    "ranked": charts.ranked_chart,
    "volcano": charts.volcano_chart,
    "forest": charts.forest_chart,
}

TERM = Column("term", "Term")
DOCUMENTS = Column("documents", "Documents", "count", "Selected documents that have the term")
COEFFICIENT = Column(
    "coefficient", "Coefficient", "number", "The shrunken value that predictions use"
)


@dataclass(frozen=True)
class DriversOptions:
    view: View = "terms"
    plot: Plot = "impact"


def heading(now: Snapshot) -> messages.Heading:
    """What stands above every view: what was fitted on which rows, and any caveats."""
    found, old = drivers(now), DRIVERS.frozen(now)
    model, figures = found.model, found.findings.figures
    of_selection = bool(DRIVERS.basis(now).selection)
    facts = [
        f"{figures['drivers']:,} of {figures['candidates']:,} candidates "
        f"{'is' if figures['drivers'] == 1 else 'are'} associated with {model.subject} "
        f"(q < {SIGNIFICANCE}) in {figures['rows']:,} {'selected ' * of_selection}rows"
        + f", controlling for {listed(model.control_names)}" * bool(model.control_names)
        + "."
    ]
    if (missing := figures["missing_outcomes"]) and not of_selection:
        facts.append(f"{missing:,} with no outcome are left out.")
    if now.state.weight is not None and old is None:
        facts.append(f"Weighted by {now.state.weight}.")
    stand_ins: list[messages.StandIn] = [
        {"column": name, "note": note, "controllable": name in now.state.table.columns}
        for name, note in found.stand_ins.items()
    ]
    return {"facts": facts, "standIns": stand_ins, "notes": found.notes, "fit": DRIVERS.note(now)}


def terms_table(now: Snapshot) -> pd.DataFrame:
    """The candidates as the panel lists them, with the interval of any odds ratio."""
    terms = documents.listed_terms(now)
    if drivers(now).target is None:
        return terms.drop(columns="odds_ratio")
    ends = {f"odds_ratio_{end}": odds(terms[end].to_numpy()) for end in ("low", "high")}
    return terms.assign(**ends)


def _terms_view(now: Snapshot, options: DriversOptions, table: Tables) -> messages.TermsContent:
    model, terms, chosen = drivers(now).model, terms_table(now), documents.chosen_place(now)
    row = terms.iloc[int(is_driver(terms).argmax()) if chosen is None else chosen]
    sentences = [each for each in describe(model, row) if each != REVERSED]
    content: messages.TermsContent = {
        "table": table("drivers", terms, _term_columns(model), size=10),
        "about": {
            "term": row["term"],
            "chosen": chosen is not None,
            "absent": now.state.term if chosen is None else None,
            "sentences": sentences,
            "flag": REVERSED if row["reversed"] else None,
        },
    }
    if options.plot == "cloud":
        return {**content, "cloud": _cloud(now)}
    return {**content, "figure": PLOTS[options.plot](terms, model, chosen)}


def _term_columns(model: DriverModel) -> list[Column]:
    adjusted = "Adjusted for the controls and other terms, and corrected for selection"
    size = Column("impact", "Effect" if model.target is None else "% points", "number", adjusted)
    low, high = "impact_low", "impact_high"
    ratio = [Column("odds_ratio", "Odds ratio", "number", adjusted)] * (model.target is not None)
    mean: Literal["number", "percent"] = "number" if model.target is None else "percent"
    return [
        TERM,
        DOCUMENTS,
        size,
        Column(low, "Low", "number", "The low end of the 95% interval"),
        Column(high, "High", "number", "The high end of the 95% interval"),
        *ratio,
        Column("logworth", "Logworth", "number", "−log₁₀ of the p-value: 2 is p = 0.01", bar=True),
        Column("q_value", "q", "p", "The share of false findings among terms this strong"),
        Column("mean_with", "With", mean, "The unadjusted outcome in rows with the term"),
        Column("mean_without", "Without", mean, "The unadjusted outcome in the other rows"),
    ]


@derived_many
def _cloud(now: Snapshot) -> Cloud:
    """The model's best-supported terms, sized by their coefficients."""
    terms = drivers(now).terms
    top = terms[terms["selected"] & (terms["kind"] == "term")].head(CLOUD_WORDS)
    values = top["coefficient"].to_numpy()
    return cloud(top["term"].tolist(), np.abs(values), values)


def _predictions_view(
    now: Snapshot, options: DriversOptions, table: Tables
) -> messages.PredictionsContent:
    found = drivers(now)
    listed_now = documents.listed_terms(now)[["term", "kind", "documents"]]
    summary = found.contributions.drop(columns="documents").merge(listed_now, on="term")
    columns = [
        TERM,
        DOCUMENTS,
        COEFFICIENT,
        Column("total", "Total", "number", "Its contributions, added up over all rows"),
        Column("share", "Share", "percent", "Its part of all contributions", bar=True),
    ]
    place = documents.chosen_place(now)
    orders = [each.order for each in now.state.filters if isinstance(each, documents.ByPrediction)]
    return {
        "figure": charts.contributions_chart(summary, found.model) if len(summary) else None,
        "table": table("contributions", summary, columns, size=8),
        "chosen": None if place is None else found.terms["term"].iloc[place],
        "order": next(iter(orders), None),
    }


def _accuracy_view(
    now: Snapshot, options: DriversOptions, table: Tables
) -> messages.AccuracyContent:
    found, old, named = drivers(now), DRIVERS.frozen(now), checks(now)
    scores: list[messages.Score] = [
        {"rows": name, "score": each.score, "size": len(each.rows)} for name, each in named.items()
    ]
    if old is not None and old.held_out_score is not None:
        scores.append({"rows": "Held out when fitted", "score": old.held_out_score, "size": None})
    content: messages.AccuracyContent = {"measure": _measure(found.model), "scores": scores}
    if not named:
        return content
    name, last = list(named.items())[-1]
    kind: Literal["number", "percent"] = "number" if found.target is None else "percent"
    bins = last.calibration().rename_axis("number").reset_index()
    bins = bins.assign(rows=name, group=[f"{name}, group {at + 1}" for at in bins["number"]])
    columns = [
        Column("group", "By rising prediction"),
        Column("documents", "Rows", "count"),
        Column("predicted", "Predicted", kind),
        Column("actual", "Actual", kind),
    ]
    return {
        **content,
        "calibration": drivers_fit.calibration_chart(named),
        "fit": drivers_fit.fit_chart(named),
        "table": table("calibration", bins, columns),
    }


def _path_view(now: Snapshot, options: DriversOptions, table: Tables) -> messages.PathContent:
    findings = drivers(now).findings
    path, figures = findings.path, findings.figures
    text = (
        f"The chosen model keeps {figures['selected']:,} of {figures['candidates']:,} candidates."
    )
    if "error" in path:
        best = path.iloc[path["criterion"].argmin()]
        simplest = path["terms"][path["criterion"] <= best["criterion"] + best["error"]].iloc[0]
        text += (
            f" The best keeps {best['terms']:,}; the simplest within one standard error of it "
            f"keeps {simplest:,}."
        )
    elif figures["tuning"] != "bonferroni":
        text += " Tune by cross-validation to see the one-standard-error rule."
    return {
        "path": drivers_fit.path_chart(findings),
        "tuning": drivers_fit.tuning_chart(findings),
        "text": text,
    }


def _models_view(now: Snapshot, options: DriversOptions, table: Tables) -> messages.ModelsContent:
    if now.state.outcome is None:
        raise ValueError("Models are compared on an outcome. Choose one.")
    measure, tried = _measure(drivers(now).model), models.models_table(now)
    tried["current"] &= DRIVERS.frozen(now) is None
    columns = [
        Column("model", "Model"),
        Column("inputs", "Inputs"),
        Column("selected", "Kept", "count", "Terms and predictors that the model keeps"),
        Column("aicc", "AICc", "count", "Lower is better, among models fitted on the same rows"),
        Column("training", "Training", "number", f"{measure} on the rows it was fitted on"),
        Column("held_out", f"Held-out {measure}", "number", "On rows that the fit never saw"),
    ]
    compared = tried[tried["held_out"].notna()].sort_values("current", kind="stable")
    predictions = models.held_out_predictions(now, sorted(compared["number"].tail(MOST_COMPARED)))
    return {
        "table": table("models", tried, columns),
        "figure": drivers_fit.scatter_matrix(predictions) if len(predictions) else None,
    }


def _measure(model: DriverModel) -> str:
    return "R²" if model.target is None else "AUC"


VIEWS: dict[View, Callable[[Snapshot, DriversOptions, Tables], messages.ViewContent]] = {
    "terms": _terms_view,
    "predictions": _predictions_view,
    "accuracy": _accuracy_view,
    "path": _path_view,
    "models": _models_view,
}
