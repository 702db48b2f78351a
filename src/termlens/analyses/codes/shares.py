"""Shares of the codes that a model gave, corrected from the random sample."""

from contextlib import suppress

import numpy as np
import pandas as pd

from termlens.analyses.codes import results
from termlens.analyses.codes.sample import checked_rows
from termlens.coding.assignment import MODEL, RULE
from termlens.coding.codeframe import Decision
from termlens.coding.labels import Labels
from termlens.coding.shares import corrected_shares, held_out_chances
from termlens.compare.grouping import Groups
from termlens.core.arrays import Bools, Floats
from termlens.engine.basics import corpus, has_text, weights
from termlens.engine.cache import Snapshot, derived

FEWEST_CHECKED = 60  # with fewer, a correction adds more noise than it takes bias away


def estimates(now: Snapshot, groups: Groups, nets: bool = False) -> pd.DataFrame | None:
    """As ``corrected_shares``, for the codes or ``nets`` that the model gave, if it can be had."""
    coded = results.assignment(now)
    if not (coded.source == MODEL).any() or _checked(now, groups.grouped) < FEWEST_CHECKED:
        return None
    codes, rows, chances = coded.codebook.codes, checked_rows(now), _chances(now)
    if nets:
        coded, of_code = coded.by_group(), np.array([code.group for code in codes], object)
        within = of_code[:, None] == np.array(coded.codebook.names, object)
        chances = np.minimum(chances @ within, 1)
    names = np.array(coded.codebook.names, object)
    sample = Labels(tuple(names), rows, coded.matrix.tocsr()[rows].toarray() >= RULE)
    table = corrected_shares(sample, chances, groups.within(coded.has_text), weights(now))
    return table[table["code"].isin(names[(coded.matrix == MODEL).sum(axis=0) > 0])]


def with_estimates(
    now: Snapshot, summary: pd.DataFrame, within: Bools | None, nets: bool = False
) -> pd.DataFrame:
    """A summary in which an estimate, with ``low`` and ``high``, replaces each model's share."""
    everyone = Groups(np.zeros(len(now.state.table), np.intp), pd.RangeIndex(1))
    groups = everyone if within is None else everyone.within(within)
    if not len(summary) or (found := estimates(now, groups, nets)) is None:
        return summary
    found = found.set_index("code").reindex(summary["code"]).set_axis(summary.index)
    share = found["share"].fillna(summary["share"])
    return summary.assign(share=share, low=found["low"], high=found["high"])


def shares_note(now: Snapshot, within: Bools | None = None) -> str | None:
    """What the shares rest on, where a model gave codes."""
    if not (results.assignment(now).source == MODEL).any():
        return None
    if (checked := _checked(now, within)) >= FEWEST_CHECKED:
        return (
            f"Shares of codes that the model gave are estimates, corrected from {checked:,} random "
            "answers that people or rules coded."
        )
    so_far = f"{checked:,} so far" if checked else "there is no sample yet"
    return (
        "Shares count the model's codes, and may be biased. They are corrected once "
        f"{FEWEST_CHECKED} random answers are checked; {so_far}."
    )


def _checked(now: Snapshot, within: Bools | None) -> int:
    rows = checked_rows(now)
    return len(rows) if within is None else int(within[rows].sum())


@derived
def _chances(now: Snapshot) -> Floats:
    """Answers by codes, as known before a person looked: by a rule, or else by a model."""
    codebook, matches = now.state.codebook, results.rule_rows(now)
    by_rule = np.zeros((len(now.state.table), len(codebook.codes)), bool)
    for column, code in zip(by_rule.T, codebook.codes, strict=True):
        column[matches(code.rule)] = True
    learned = _learned_chances(now, tuple(codebook.names), codebook.decisions)
    return np.where(by_rule.any(axis=1, keepdims=True), by_rule, learned)


@derived
def _learned_chances(
    now: Snapshot, names: tuple[str, ...], decisions: tuple[Decision, ...]
) -> Floats:
    """From a model of its own, since the one that codes has seen the sample."""
    from termlens.coding.training import train_with

    keys = results.answer_keys(now)
    decided = keys.find(decisions)
    given = np.array([[name in way.yes for name in names] for way in decisions], bool)
    rows = np.flatnonzero((decided >= 0) & has_text(now))
    space = results.learner(now).space if results.has_meaning(now) else None
    with suppress(ValueError):  # with too little to learn from, the sample stands alone
        labels = Labels(names, rows, given.reshape(-1, len(names))[decided[rows]])
        return held_out_chances(
            corpus(now), train_with(corpus(now), labels, "linear", space), names
        )
    return np.zeros((len(decided), len(names)))
