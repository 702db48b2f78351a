"""Train a coder on what the explorer has coded so far."""

from dataclasses import replace

import numpy as np
import pandas as pd

from termlens.coding.evaluation import NO_CODE, mistakes
from termlens.coding.labels import Labels
from termlens.coding.matching import without_matches
from termlens.coding.settings import CodingSettings, Tested
from termlens.core.arrays import Bools
from termlens.core.progress import report
from termlens.text.corpus import Corpus
from termlens.workspace.basics import corpus
from termlens.workspace.codes.results import answer_keys, without_model
from termlens.workspace.results import Snapshot, derived

ENOUGH_BY_HAND = 50  # with fewer, the coder also learns from the answers that rules coded
MOST_BY_RULE = 3_000


@derived
def by_hand(now: Snapshot) -> Labels:
    """The answers that people coded. Rows that share a key were one decision, and count once."""
    coded = without_model(now)
    labels = coded.labels(coded.decided >= 0)
    return _once_each(now, labels) if len(labels.rows) else labels


def trained(now: Snapshot) -> CodingSettings:
    """The settings with a new coder, which is not yet accepted.

    Rules' answers are shown to it without the rules' own words. It will code only answers that
    lack those words, and would otherwise just learn the rules and look perfect.
    """
    report("Gathering the coded answers…")
    from termlens.coding.training import train_coder

    labels, coded, codebook = by_hand(now), without_model(now), now.state.codebook
    texts = corpus(now).take(labels.rows).texts.to_pylist()
    by_rule = coded.labels(coded.decided < 0)
    from_rules = len(labels.rows) < ENOUGH_BY_HAND and len(by_rule.rows) > 0
    if from_rules:
        sample = np.random.default_rng(0).permutation(len(by_rule.rows))[:MOST_BY_RULE]
        by_rule = _once_each(now, by_rule.take(np.sort(sample)))
        rules = [code.rule for code in codebook.codes]
        texts += without_matches(corpus(now).take(by_rule.rows), rules)
        rows, given = np.append(labels.rows, by_rule.rows), np.vstack([labels.given, by_rule.given])
        labels = Labels(labels.codes, rows, given)

    if not codebook.multiple:  # "no code applies" is then one more code to tell apart
        given = np.column_stack([labels.given, ~labels.given.any(axis=1)])
        labels = (
            Labels((*labels.codes, NO_CODE), labels.rows, given) if given[:, -1].any() else labels
        )
    examples = Corpus(texts, now.state.language)
    usable = np.flatnonzero(examples.n_tokens)
    if len(np.unique(labels.given[usable], axis=0)) < 2:
        raise ValueError(
            "The coder needs examples of at least two codes to tell apart. "
            "Code some answers by hand, write rules, or import a coded column."
        )
    settings = now.state.coding
    training = train_coder(
        examples, Labels(labels.codes, usable, labels.given[usable]), settings.model
    )
    keys = answer_keys(now).of(labels.rows[usable])
    tested = _cells(keys, training.labels.given, training.guessed)
    return replace(
        settings, coder=training.coder, tested=tested, from_rules=from_rules, accepted=False
    )


def _once_each(now: Snapshot, labels: Labels) -> Labels:
    return labels.take(~pd.Index(answer_keys(now).of(labels.rows)).duplicated())


def _cells(keys: list[str], given: Bools, guessed: Bools) -> tuple[Tested, ...]:
    cells: dict[tuple[int, int], list[str]] = {}
    for key, right, missed, added in zip(
        keys, given & guessed, *mistakes(given, guessed), strict=True
    ):
        pairs = [(code, code) for code in np.flatnonzero(right)]
        pairs += [
            (row, column) for row in np.flatnonzero(missed) for column in np.flatnonzero(added)
        ]
        for row, column in pairs:
            cells.setdefault((int(row), int(column)), []).append(key)
    return tuple(Tested(*cell, tuple(answers)) for cell, answers in sorted(cells.items()))
