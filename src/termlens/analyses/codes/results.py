"""The codes of the explorer's answers: by rule, by hand and by the accepted coder."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from termlens.analyses.codes.settings import CODING
from termlens.coding.answers import AnswerKeys
from termlens.coding.assignment import Assignment, assign, matched_rows
from termlens.coding.calibration import Guesses
from termlens.coding.codeframe import MOST_CODES
from termlens.coding.coder import Coder
from termlens.coding.labels import Labels
from termlens.core.arrays import Ints
from termlens.engine.basics import corpus
from termlens.engine.cache import Snapshot, derived
from termlens.text.corpus import Corpus


@derived
def answer_keys(now: Snapshot) -> AnswerKeys:
    name, table = now.state.id, now.state.table
    ids = None if name is None else table.column(name)
    return AnswerKeys(corpus(now), ids, lambda: map(table.column, table.columns))


@derived
def rule_rows(now: Snapshot) -> Callable[[str], Ints]:
    """From a rule to the rows it matches. It remembers, so editing one rule reruns no other."""
    return lru_cache(MOST_CODES + 50)(partial(matched_rows, corpus(now)))


@derived
def without_model(now: Snapshot) -> Assignment:
    codebook, rows = now.state.codebook, rule_rows(now)
    return assign(codebook, answer_keys(now), [rows(code.rule) for code in codebook.codes])


def coder(now: Snapshot) -> Coder | None:
    trained: Coder | None = CODING.part(now, "coder")
    return trained


@derived
def coder_corpus(now: Snapshot, language: str) -> Corpus:
    """The texts as a coder reads them: it keeps its language when the explorer's changes."""
    texts = corpus(now)
    return texts if texts.language == language else Corpus(texts, language, texts.non_answers)


@derived
def guesses(now: Snapshot) -> Guesses | None:
    """What the coder makes of every answer, accepted or not."""
    trained = coder(now)
    return None if trained is None else trained.guess(coder_corpus(now, trained.language))


def threshold(now: Snapshot) -> float:
    """The confidence that the accuracy asked for takes.

    Rules' answers are no sample of the rest, so a coder that learned only their commonest code
    is trusted with nothing.
    """
    trained = coder(now)
    if trained is None or (CODING.part(now, "from_rules") and not trained.beats_baseline):
        return np.inf
    return trained.threshold(CODING.part(now, "accuracy"))


@derived
def with_model(now: Snapshot) -> Assignment:
    """The codes as they stand once the coder's confident answers are accepted."""
    trained, guessed = coder(now), guesses(now)
    if trained is None or guessed is None:
        return without_model(now)
    rows = np.flatnonzero(guessed.confidence >= threshold(now))
    labels = Labels(trained.codes, rows, guessed.given[rows])
    return without_model(now).with_model(labels.combined(CODING.part(now, "combined")))


def assignment(now: Snapshot) -> Assignment:
    return with_model(now) if CODING.part(now, "accepted") else without_model(now)


def suggested(now: Snapshot, row: int) -> list[str]:
    """The coder's best guess at an answer that nobody has decided and nothing has coded."""
    trained, guessed, coded = coder(now), guesses(now), assignment(now)
    if trained is None or guessed is None or not coded.uncoded[row] or coded.decided[row] >= 0:
        return []
    names = [trained.names[code] for code in np.flatnonzero(guessed.given[row])]
    now_named = dict.fromkeys(CODING.part(now, "combined").get(name, name) for name in names)
    return [name for name in now_named if name in coded.codebook.names]
