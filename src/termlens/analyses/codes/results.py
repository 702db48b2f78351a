"""The codes of the explorer's answers: by hand, by rule, by an accepted coder and by meaning."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from termlens.analyses.codes.learned import StoredCodes, needs_learning
from termlens.analyses.codes.settings import CODING
from termlens.coding.answers import AnswerKeys
from termlens.coding.assignment import Assignment, assign
from termlens.coding.calibration import Guesses
from termlens.coding.codeframe import MOST_CODES, Codeframe
from termlens.coding.coder import Coder
from termlens.coding.labels import Labels
from termlens.coding.learned import Learned
from termlens.coding.matching import Merges
from termlens.coding.privacy import without_lone_centres, without_lone_slopes
from termlens.coding.scoring import Scoring
from termlens.coding.space import Frame
from termlens.core.arrays import Bools, Ints
from termlens.engine.basics import corpus, has_text
from termlens.engine.basis import Basis
from termlens.engine.cache import Derived, Snapshot, derived
from termlens.engine.meaning import MEANING, reading, sentence_model
from termlens.engine.model import FitNote, Model, Rows
from termlens.engine.state import CODEBOOK, State
from termlens.text.corpus import Corpus
from termlens.text.queries import Matcher, Node
from termlens.text.rules import TermRules

if TYPE_CHECKING:
    from termlens.coding.learning import Learner

FEW_ANSWERS = 200
CODEBOOKS_KEPT = 4  # the present one, a draft, and those that each came from


@derived
def answer_keys(now: Snapshot) -> AnswerKeys:
    name, table = now.state.id, now.state.table
    ids = None if name is None else table.column(name)
    return AnswerKeys(corpus(now), ids, lambda: map(table.column, table.columns))


@derived
def merges(now: Snapshot) -> Merges:
    return Merges(TermRules(now.state.language, recodes=now.part("terms.recodes")))


def rule_rows(now: Snapshot) -> Callable[[str], Ints]:
    """From a rule to the rows it matches."""
    rows, tree = _tree_rows(now), merges(now).tree
    return lambda rule: rows(tree(rule))


@derived
def _tree_rows(now: Snapshot) -> Callable[[Node], Ints]:
    """It remembers, so that editing a rule or a merge reruns no rule that it leaves alone."""
    texts = corpus(now)
    return lru_cache(MOST_CODES + 50)(lambda tree: np.flatnonzero(Matcher(texts).rows(tree)))


def _assign(now: Snapshot, codebook: Codeframe) -> Assignment:
    rows = rule_rows(now)
    return assign(codebook, answer_keys(now), [rows(code.rule) for code in codebook.codes])


by_hand_and_rule = Derived(_assign, CODEBOOKS_KEPT)


def without_model(now: Snapshot) -> Assignment:
    return by_hand_and_rule(now, now.state.codebook)


# The coder that is trained on request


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
def with_coder(now: Snapshot, coded: Assignment) -> Assignment:
    """Some codes as they stand once the coder's confident answers are accepted."""
    trained, guessed = coder(now), guesses(now)
    if trained is None or guessed is None:
        return coded
    rows = np.flatnonzero(guessed.confidence >= threshold(now))
    labels = Labels(trained.codes, rows, guessed.given[rows])
    return coded.with_model(labels.combined(CODING.part(now, "combined")))


def before_meaning(now: Snapshot, codebook: Codeframe) -> Assignment:
    coded = by_hand_and_rule(now, codebook)
    return with_coder(now, coded) if CODING.part(now, "accepted") else coded


def suggested(now: Snapshot, row: int) -> list[str]:
    """The coder's best guess at an answer that nobody has decided and nothing has coded."""
    trained, guessed, coded = coder(now), guesses(now), at_hand(now).assignment
    if trained is None or guessed is None or not coded.uncoded[row] or coded.decided[row] >= 0:
        return []
    names = [trained.names[code] for code in np.flatnonzero(guessed.given[row])]
    now_named = dict.fromkeys(CODING.part(now, "combined").get(name, name) for name in names)
    return [name for name in now_named if name in coded.codebook.names]


# Learning by meaning, which follows the edits


@dataclass(frozen=True, eq=False)
class Coded:
    """Some codes, and what gave those that came by meaning, if any could."""

    assignment: Assignment
    scoring: Scoring | None = None
    learned: Learned | None = None


def has_meaning(now: Snapshot) -> bool:
    return sentence_model(now) is not None and bool(has_text(now).any())


def learner(now: Snapshot) -> "Learner":
    """With the text read, which is the slow part."""
    return _learner(now, _kept_frame(now))


@derived
def _learner(now: Snapshot, frame: Frame | None) -> "Learner":
    from termlens.coding.learning import Learner

    if not has_meaning(now):
        raise ValueError("Meaning is off. Turn it on in the toolbar.")
    read = reading(now) if frame is None else frame.read(corpus(now), sentence_model(now))
    found = Learner(answer_keys(now), read, frame)
    _ = found.space and found.space.blocks
    return found


def _kept_frame(now: Snapshot) -> Frame | None:
    earlier = LEARNED.earlier(now)
    return None if earlier is None else earlier[1].learned.frame


def _learn(now: Snapshot, codebook: Codeframe) -> Learned:
    """As it will be saved, so that a replay agrees; but a few answers need every example."""
    given, scoring = by_hand_and_rule(now, codebook), learner(now)
    if (kept := _kept(now, codebook)) is None:
        found = without_lone_slopes(scoring, given, scoring.learn(given))
    else:
        found = scoring.revise(given, *kept)
    is_small = has_text(now).sum() < FEW_ANSWERS
    return found if is_small else without_lone_centres(scoring, given, found)


def _kept(now: Snapshot, codebook: Codeframe) -> tuple[Learned, Ints, Bools] | None:
    """What another table taught and what became of its codes, unless none of them is left."""
    if (earlier := LEARNED.earlier(now)) is None:
        return None
    heirs, same = earlier[1].heirs(codebook, CODING.part(now, "later_names"))
    return (earlier[1].learned, heirs, same) if (heirs >= 0).any() else None


def kept_note(now: Snapshot) -> FitNote | None:
    """Where the codes were learned, if that was not on these answers."""
    if LEARNED.frozen(now) is not None:
        return replace(LEARNED.note(now), refits=["all"])
    if (earlier := LEARNED.earlier(now)) is None or _kept(now, now.state.codebook) is None:
        return None
    fitted = f"Fitted on {earlier[0].described(now)}, and kept but for the codes changed since."
    return FitNote(fitted, None, ["all"])


def _apply(now: Snapshot, codebook: Codeframe, scoring: Scoring, learned: Learned) -> Coded:
    return Coded(scoring.assign(before_meaning(now, codebook), learned), scoring, learned)


_learned, _applied = Derived(_learn, CODEBOOKS_KEPT), Derived(_apply, CODEBOOKS_KEPT)


@derived
def _named(now: Snapshot, stored: StoredCodes, names: tuple[str, ...]) -> Learned:
    return stored.named(names)


def _as_stored(now: Snapshot, codebook: Codeframe, scoring: Scoring, stored: StoredCodes) -> Coded:
    return _applied(now, codebook, scoring, _named(now, stored, tuple(codebook.names)))


@derived
def _is_same_model(now: Snapshot, frame: Frame) -> bool:
    """A model in a folder can be the one that had another name."""
    if (model := sentence_model(now)) is None:
        return False
    if frame.model == getattr(model, "name", type(model).__name__):
        return True
    try:
        frame.read(Corpus([]), model)
    except ValueError:
        return False
    return True


class _CodesModel(Model[Learned, StoredCodes]):
    name = "codes"

    def fit(self, now: Snapshot) -> Learned:
        return _learned(now, now.state.codebook)

    def freeze(self, now: Snapshot, result: Learned) -> StoredCodes:
        kept = without_lone_centres(learner(now), without_model(now), result)
        return StoredCodes.of(kept, now.state.codebook)

    def apply(self, now: Snapshot, stored: StoredCodes) -> Learned:
        return _named(now, stored, tuple(CODEBOOK.part(now, "names")))

    def suits(self, now: Snapshot, stored: StoredCodes) -> bool:
        frame = stored.learned.frame
        is_for_codes = stored.is_for(CODEBOOK.part(now, "codes"))
        return is_for_codes and frame is not None and _is_same_model(now, frame)

    def earlier(self, now: Snapshot) -> tuple[Basis, StoredCodes] | None:
        """The last fit to another table. An edit revises that, as its hand codes may be gone."""
        for fit in reversed(self.section.part(now, "frozen")):
            if not fit.basis.is_of(now) and _is_same_model(now, fit.model.learned.frame):
                return fit.basis, fit.model
        return None

    def refitting(self, now: Snapshot, on: Rows = "same") -> Callable[[State], State]:
        return lambda state: self.section.set(state, self.section(state).freezing(lambda _: False))

    def is_wanted(self, now: Snapshot) -> bool:
        return MEANING.of(now) != MEANING.default and needs_learning(now.state.codebook)

    def settings(self, now: Snapshot) -> dict[str, object]:
        codebook = now.state.codebook
        return {
            "the rules": [code.rule for code in codebook.codes],
            "the examples": [code.examples for code in codebook.codes],
            "the hand codes": sorted(len(way.answers) for way in codebook.decisions),
        }


LEARNED = _CodesModel()


def drafted(now: Snapshot, codebook: Codeframe) -> Coded:
    """What some codebook would give, were it the explorer's."""
    if not (has_meaning(now) and needs_learning(codebook)):
        return Coded(before_meaning(now, codebook))
    stored = LEARNED.frozen(now)
    if stored and stored.learned.frame and stored.is_for(codebook.codes):
        return _as_stored(now, codebook, _learner(now, stored.learned.frame), stored)
    return _applied(now, codebook, learner(now), _learned(now, codebook))


def coded(now: Snapshot) -> Coded:
    if has_meaning(now) and needs_learning(now.state.codebook):
        LEARNED.current(now)  # so that the fit is recorded, or its absence is told in a replay
    return drafted(now, now.state.codebook)


def assignment(now: Snapshot) -> Assignment:
    return coded(now).assignment


def learned(now: Snapshot) -> Learned | None:
    return coded(now).learned


def shown_coder(now: Snapshot) -> Coder | None:
    """The one whose figures are shown: what meaning learned from hand codes, or the trained one."""
    by_meaning = learned(now)
    return (by_meaning and by_meaning.coder) or coder(now)


def scoring_at_hand(now: Snapshot) -> Scoring | None:
    """None until the text has been read for meaning."""
    if (stored := LEARNED.frozen(now)) and stored.learned.frame:
        return _learner.peek(now, stored.learned.frame)
    return _learner.peek(now, _kept_frame(now))


def at_hand(now: Snapshot) -> Coded:
    """The codes for the documents on screen, which wait neither for reading nor for learning.

    The last fit stands in while the next is made, and no fit while the text is being read.
    """
    codebook = now.state.codebook
    if not needs_learning(codebook) or scoring_at_hand(now) is None:
        return Coded(before_meaning(now, codebook))
    return standing_in(now) or drafted(now, codebook)


def standing_in(now: Snapshot) -> Coded | None:
    """The codes under the last fit, if that still suits them and the next is yet to be made."""
    codebook, stored = now.state.codebook, LEARNED.stored(now)
    if stored is None or not needs_learning(codebook) or (scoring := scoring_at_hand(now)) is None:
        return None
    if not LEARNED.suits(now, stored) or _learned.peek(now, codebook):
        return None
    return _as_stored(now, codebook, scoring, stored)
