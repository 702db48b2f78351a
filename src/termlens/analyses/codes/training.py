"""Train a coder on what the explorer has coded so far."""

from dataclasses import replace

import numpy as np
import pandas as pd

from termlens.analyses.codes.results import answer_keys, merges, without_model
from termlens.analyses.codes.settings import CODING, CodingSettings, ConfusionCell
from termlens.coding.assignment import RULE
from termlens.coding.evaluation import NO_CODE, mistakes
from termlens.coding.labels import Labels
from termlens.coding.matching import without_matches
from termlens.core.arrays import Bools
from termlens.core.progress import report
from termlens.engine.basics import corpus, repeats
from termlens.engine.basis import Basis
from termlens.engine.cache import Snapshot, derived
from termlens.engine.language_settings import LANGUAGE
from termlens.engine.model import FitNote
from termlens.text.corpus import Corpus

ENOUGH_BY_HAND = 50  # with fewer, the coder also learns from the answers that rules coded
MOST_BY_RULE = 2_000
UNCODED_SHARE = 0.5  # uncoded examples for each that a rule coded


@derived
def by_hand(now: Snapshot) -> Labels:
    """The answers that people coded. Rows that share a key were one decision, and count once."""
    coded = without_model(now)
    labels = coded.labels(coded.decided >= 0)
    return _once_each(now, labels) if len(labels.rows) else labels


def trained(now: Snapshot) -> CodingSettings:
    """The settings with a new coder, which is not yet accepted."""
    report("Gathering the coded answers…")
    from termlens.coding.training import train_coder

    labels, codebook = by_hand(now), now.state.codebook
    from_rules = len(labels.rows) < ENOUGH_BY_HAND and (without_model(now).source == RULE).any()
    texts = corpus(now).take(labels.rows).texts.to_pylist()
    if from_rules:
        more, more_texts = _by_rule(now)
        rows, given = np.append(labels.rows, more.rows), np.vstack([labels.given, more.given])
        labels, texts = Labels(labels.codes, rows, given), texts + more_texts
    has_none = ~labels.given.any(axis=1)
    if has_none.any() and not codebook.multiple:  # then it is one more code to tell apart
        given = np.column_stack([labels.given, has_none])
        labels = Labels((*labels.codes, NO_CODE), labels.rows, given)

    examples = Corpus(
        texts, now.state.language, now.state.non_answers, LANGUAGE.part(now, "by_row")
    )
    usable = np.flatnonzero(examples.n_tokens)
    if len(np.unique(labels.given[usable], axis=0)) < 2:
        raise ValueError(
            "The coder needs examples of at least two codes to tell apart. "
            "Code some answers by hand, write rules, or import a coded column."
        )
    settings = CODING.of(now)
    units = None if (known := repeats(now).units) is None else known[labels.rows]
    training = train_coder(
        examples, Labels(labels.codes, usable, labels.given[usable]), settings.model, units=units
    )
    keys = answer_keys(now).of(labels.rows[usable])
    tested = _cells(keys, training.labels.given, training.guessed)
    basis = Basis.of(now, len(usable), taught_by(now))
    return replace(
        settings,
        basis=basis,
        coder=training.coder,
        tested=tested,
        from_rules=bool(from_rules),
        accepted=False,
    )


def taught_by(now: Snapshot) -> dict[str, object]:
    """What a coder learns from, by the names that the screen uses."""
    codebook = now.state.codebook
    return {
        "the codes": [(code.name, code.rule) for code in codebook.codes],
        "the hand codes": [(way.yes, way.no, len(way.answers)) for way in codebook.decisions],
        "the kind of model": CODING.part(now, "model"),
    }


def coder_note(now: Snapshot) -> FitNote | None:
    if (basis := CODING.part(now, "basis")) is None:
        return None
    fitted = f"Trained on {basis.described(now, 'answer')}."
    return FitNote(fitted, basis.changes(now, taught_by(now)), [])


def _by_rule(now: Snapshot) -> tuple[Labels, list[str]]:
    """A sample of the rules' answers, and of uncoded answers as examples of no code.

    The rules' own words are hidden: the coder will code only answers that lack them, and would
    otherwise just learn the rules and look perfect. Without the uncoded examples it would force
    one of the codes on answers about something else.
    """
    coded, rng = without_model(now), np.random.default_rng(0)
    matched = rng.permutation(np.flatnonzero((coded.source == RULE) & (coded.decided < 0)))[
        :MOST_BY_RULE
    ]
    unmatched = rng.permutation(np.flatnonzero(coded.uncoded & (coded.decided < 0)))
    rows = np.sort(np.append(matched, unmatched[: round(UNCODED_SHARE * len(matched))]))
    given = coded.matrix.astype(bool).tocsr()[rows].toarray()
    labels = _once_each(now, Labels(tuple(coded.codebook.names), rows, given))
    rules = [code.rule for code in coded.codebook.codes]
    return labels, without_matches(corpus(now).take(labels.rows), rules, merges(now))


def _once_each(now: Snapshot, labels: Labels) -> Labels:
    return labels.take(~pd.Index(answer_keys(now).of(labels.rows)).duplicated())


def _cells(keys: list[str], given: Bools, guessed: Bools) -> tuple[ConfusionCell, ...]:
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
    return tuple(ConfusionCell(*cell, tuple(answers)) for cell, answers in sorted(cells.items()))
