"""A selection in an analyst's words, and as sentiment scores."""

from typing import Any

import numpy as np
import pandas as pd

from termlens.core.evidence import SIGNIFICANCE
from termlens.selection.fitting import Fitting
from termlens.selection.inference import adjusted_columns
from termlens.selection.model import NO_TEXT
from termlens.text.cleaning import MERGED

GIVEAWAY = 0.9  # correlation between having a term and the outcome
ALWAYS = 0.98  # the rate, with a term, of an outcome that is otherwise the rarer one
ALWAYS_COVERS = 0.25  # of the rows with that outcome
FEW_CASES = 20
TOP_SCORE = 90
TOP_QUANTILE = 0.95  # of the coefficients' sizes; it gets the top score


def number(value: float) -> str:
    """Three significant figures, never as a power of ten."""
    if abs(value) >= 1000:
        return f"{value:,.0f}"
    return np.format_float_positional(value, 3, unique=False, fractional=False, trim="-")


def percent(share: float) -> str:
    return f"{share:.1%}".replace(".0%", "%")


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def notes(fitting: Fitting, terms: pd.DataFrame) -> list[str]:
    study, found = fitting.study, []
    name, y = study.outcome.name, study.outcome.values[study.positions]
    drivers = terms[terms["q_value"] < SIGNIFICANCE]
    if drivers.empty:
        found.append(
            f"No drivers: none of the {len(terms):,} candidates is associated with {name} more "
            "strongly than chance would explain."
        )
    if giveaways := _giveaways(fitting, drivers):
        found.append(
            f"{listed([f'“{term}”' for term in giveaways[:3]])} all but "
            f"{'gives' if len(giveaways) == 1 else 'give'} away {name}. If the text was written "
            "after the outcome was known, make that a stop word and fit again."
        )
    if study.outcome.binomial and (cases := int(min(y.sum(), len(y) - y.sum()))) < FEW_CASES:
        found.append(
            f"Only {cases} of {len(y):,} documents have the rarer outcome, so only a very strong "
            "association could show."
        )
    return found


def _giveaways(fitting: Fitting, drivers: pd.DataFrame) -> list[str]:
    outcome = fitting.study.outcome
    y = outcome.values[fitting.study.positions]
    share = drivers["documents"] / len(y)
    gap = drivers["mean_with"] - drivers["mean_without"]
    telling = abs(gap) * np.sqrt(share * (1 - share)) > GIVEAWAY * y.std()
    if outcome.binomial:
        rate = y.mean()
        for with_term, overall in (
            (drivers["mean_with"], rate),
            (1 - drivers["mean_with"], 1 - rate),
        ):
            covers = share * with_term > ALWAYS_COVERS * overall
            telling |= (with_term > ALWAYS) & covers & (overall < 2 / 3)
    return list(drivers["term"][telling])


def describe(fitting: Fitting, row: "pd.Series[Any]") -> str:
    outcome = fitting.study.outcome
    subject = f"{outcome.name} = {outcome.target}" if outcome.binomial else outcome.name
    column = fitting.design.labels.index(row["term"])
    present = fitting.design.candidates.ones[column]
    lead = f"“{row['term']}”" if present else f"Each unit more of “{row['term']}”"
    if outcome.binomial:
        low, high = np.exp(np.clip([row["low"], row["high"]], -700, 700))
        size = f"{number(row['odds_ratio'])} times the odds of {subject}"
    else:
        low, high = row["low"], row["high"]
        way = "higher" if row["effect"] > 0 else "lower"
        size = f"{subject} {way} by {number(abs(row['effect']))}"
    show = percent if outcome.binomial else number
    sentences = [
        f"{lead} is associated with {size} (95% interval {number(low)} to {number(high)}), "
        f"{_adjustment(fitting, column)}."
    ]
    if row["q_value"] >= SIGNIFICANCE:
        sentences.append(f"That could be chance (q = {row['q_value']:.2f}).")
    if present or row["kind"] == "term":
        sentences.append(
            f"Unadjusted, the {'rate' if outcome.binomial else 'mean'} is {show(row['mean_with'])} "
            f"with it and {show(row['mean_without'])} without."
        )
    if row["reversed"]:
        sentences.append(
            "The two point in opposite directions: the raw figures reflect what else these "
            "documents have in common."
        )
    if row["together_with"]:
        sentences.append(
            f"It always or nearly always occurs with {row['together_with']}, so this is their "
            "joint association."
        )
    return " ".join(sentences)


def _adjustment(fitting: Fitting, column: int) -> str:
    design = fitting.design
    kept = adjusted_columns(design, fitting.reference.fit)
    kept = kept[(kept < design.n_groups) & (kept != design.group_of[column])]
    names = [control.name for control in design.controls if control.name != NO_TEXT]
    if others := int(design.group_sizes[kept].sum()):
        names.append(f"{others:,} other term{'s' * (others > 1)}")
    return f"adjusted for {listed(names)}" if names else "with nothing to adjust for"


def scores_for_lexicon(fitting: Fitting, terms: pd.DataFrame) -> dict[str, float]:
    """Scores in proportion to the coefficients, for every spelling of each selected term."""
    counts = fitting.study.counts
    kept = terms[terms["selected"] & (terms["kind"] == "term")]
    if counts is None or kept.empty:
        return {}
    top = kept["coefficient"].abs().quantile(TOP_QUANTILE)
    scores = (TOP_SCORE * kept["coefficient"] / top).clip(-100, 100).round()
    columns = pd.Index(counts.vocabulary.terms).get_indexer(pd.Index(kept["term"]))
    return {
        form: float(score)
        for term, column, score in zip(kept["term"], columns, scores, strict=True)
        if score and "<" not in term
        for form in counts.forms(int(column)) or [term.replace(MERGED, "")]
    }
