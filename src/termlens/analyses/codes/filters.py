"""The answers behind each number in the Codes panel."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from termlens.analyses.codes import evidence, results
from termlens.analyses.codes.agreement import agreement
from termlens.analyses.codes.network import Source, network, network_rows
from termlens.analyses.codes.sample import QUICK_CHECK, sample_order
from termlens.coding.assignment import SOURCES
from termlens.coding.codeframe import Code, Codeframe, Decision
from termlens.coding.locating import TermLocator
from termlens.coding.matching import rule_places
from termlens.coding.variables import WORD_COUNT
from termlens.core.arrays import Bools, Floats, Ints, ranges
from termlens.engine.basics import corpus, rows_mask
from termlens.engine.cache import Snapshot, derived
from termlens.engine.filters import Filter, Highlights, RowFilter, in_slot
from termlens.text.cleaning import Occurrences

SLOT = "codes"
_WHO = {"person": "a person", "rule": "rule", "model": "the model"}


class CodeFilter(Filter):
    SLOT = SLOT


@dataclass(frozen=True)
class MatchesRule(CodeFilter):
    """A rule that is being typed."""

    LABEL = "rule: {rule}"
    rule: str

    def mask(self, now: Snapshot) -> Bools:
        return rows_mask(now, results.rule_rows(now)(self.rule))

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights:
        return _rule_highlights(now, [self.rule], rows)


@dataclass(frozen=True)
class Drafted(CodeFilter):
    """Some codes of a codebook that is not yet the explorer's: one being typed, or proposed."""

    LABEL = "{title}"
    title: str
    codebook: Codeframe
    names: tuple[str, ...]

    def mask(self, now: Snapshot) -> Bools:
        coded = results.drafted(now, self.codebook).assignment
        return rows_mask(now, np.concatenate([coded.rows(name) for name in self.names]))

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights:
        codes = list(map(self.codebook.code, self.names))
        return _code_highlights(now, results.drafted(now, self.codebook), codes, rows)

    def rank(self, now: Snapshot) -> Floats | None:
        """The likeliest first."""
        coded = results.drafted(now, self.codebook)
        return None if coded.learned is None else -evidence.best_chances(now, coded, self.names)


@dataclass(frozen=True)
class Quoted(RowFilter):
    """The answer with an example, which is its tokens ``first`` to ``last``."""

    SLOT = SLOT
    first: int
    last: int

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights:
        return Highlights(np.array([self.first]), np.array([self.last]))


@dataclass(frozen=True)
class InSample(CodeFilter):
    """Some of the random sample, from its answer ``start`` on, in the order drawn."""

    LABEL = "random check"
    start: int

    def mask(self, now: Snapshot) -> Bools:
        return rows_mask(now, sample_order(now)[self.start :][:QUICK_CHECK])

    def rank(self, now: Snapshot) -> Floats:
        return _sample_places(now)


@dataclass(frozen=True)
class HasCode(CodeFilter):
    """A code, or any code of a ``group``; with ``source``, only where that gave the code."""

    LISTS_NON_ANSWERS = True
    name: str
    group: bool = False
    source: str | None = None

    @property
    def label(self) -> str:
        return self.name if self.source is None else f"{self.name}, by {_WHO[self.source]}"

    def mask(self, now: Snapshot) -> Bools:
        coded = results.assignment(now)
        columns = [place for place, code in enumerate(coded.codebook.codes) if self._covers(code)]
        cells = coded.matrix[:, columns]
        wanted = slice(None) if self.source is None else cells.data == SOURCES.index(self.source)
        return rows_mask(now, cells.indices[wanted])

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights:
        codes = list(filter(self._covers, now.state.codebook.codes))
        return _code_highlights(now, results.at_hand(now), codes, rows)

    def _covers(self, code: Code) -> bool:
        return self.name == (code.group if self.group else code.name)


@dataclass(frozen=True)
class CodedBy(CodeFilter):
    LISTS_NON_ANSWERS = True
    source: str

    @property
    def label(self) -> str:
        return f"coded by {_WHO[self.source]}"

    def mask(self, now: Snapshot) -> Bools:
        coded: Bools = results.assignment(now).source == SOURCES.index(self.source)
        return coded

    def rank(self, now: Snapshot) -> Floats | None:
        """What the model is least sure of comes first."""
        coded = results.coded(now)
        is_ranked = self.source == "model" and coded.learned is not None
        return evidence.least_chances(now, coded) if is_ranked else None


@dataclass(frozen=True)
class Queue(CodeFilter):
    """The uncoded answers, most informative first once there is a coder.

    Those are no random sample, so every third answer is the sample's next, even if the model
    has coded it.

    ``opened`` holds the decisions made before the queue was opened. Answers decided since then
    keep their places, so that the list does not move under the keyboard.
    """

    LABEL = "coding queue"
    opened: tuple[Decision, ...]

    def mask(self, now: Snapshot) -> Bools:
        coded = results.assignment(now)
        since = (coded.decided >= 0) & (_decided(now, self.opened) < 0)
        return coded.uncoded | since | rows_mask(now, self._drawn(now))

    def rank(self, now: Snapshot) -> Floats:
        guessed, drawn = results.guesses(now), self._drawn(now)
        wanted = _sample_places(now) if guessed is None else guessed.margin
        rows = np.flatnonzero(self.mask(now))
        places = np.full(len(wanted), np.inf)
        places[rows[np.argsort(wanted[rows], kind="stable")]] = 1.5 * np.arange(len(rows))
        places[drawn] = np.minimum(places[drawn], 3 * np.arange(len(drawn)) + 2)
        return places

    def _drawn(self, now: Snapshot) -> Ints:
        """The sample's next answers, as they stood when the queue was opened."""
        before = results.by_hand_and_rule(now, replace(now.state.codebook, decisions=()))
        is_open = (before.source == 0) & (_decided(now, self.opened) < 0)
        order = sample_order(now)
        drawn: Ints = order[is_open[order]][:QUICK_CHECK]
        return drawn


@dataclass(frozen=True)
class Confident(CodeFilter):
    """The answers that the coder codes, or would once accepted; the least sure first."""

    LABEL = "coder is confident"

    def mask(self, now: Snapshot) -> Bools:
        coded = results.without_model(now)
        return coded.uncoded & ~results.with_coder(now, coded).uncoded

    def rank(self, now: Snapshot) -> Floats | None:
        guessed = results.guesses(now)
        return None if guessed is None else guessed.confidence


@dataclass(frozen=True)
class Confused(CodeFilter):
    """A cell of the coder's confusion table: one row for each answer that it was tested on."""

    LABEL = "{title}"
    title: str
    answers: tuple[str, ...]

    def mask(self, now: Snapshot) -> Bools:
        return rows_mask(now, results.answer_keys(now).rows(self.answers))


@dataclass(frozen=True)
class HasCoderTerm(CodeFilter):
    """A term as the coder counts it, which may hold stop words or mark an answer's start or end."""

    LABEL = "{term}"
    term: str

    def mask(self, now: Snapshot) -> Bools:
        if self.term == WORD_COUNT:
            return np.ones(len(now.state.table), bool)
        found = _coder_term(now, self.term)
        return np.diff(found.offsets) > 0 if found else np.zeros(len(now.state.table), bool)

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights | None:
        found = _coder_term(now, self.term)
        if found is None:
            return None
        has_words = found.last >= found.first
        return Highlights(found.first[has_words], found.last[has_words])

    def rank(self, now: Snapshot) -> Floats | None:
        """The word count stands in every answer, so its answers are listed longest first."""
        return -np.diff(corpus(now).offsets).astype(float) if self.term == WORD_COUNT else None


@dataclass(frozen=True)
class Classified(CodeFilter):
    """A cell of the network's classification table."""

    LABEL = "{actual}, predicted as {predicted}"
    source: Source
    actual: str
    predicted: str

    def mask(self, now: Snapshot) -> Bools:
        mask = np.zeros(len(now.state.table), bool)
        with suppress(ValueError):  # the network or its levels have gone since the click
            found = network(now, self.source)
            levels = list(map(str, found.levels))
            cell = levels.index(self.actual) * len(levels) + levels.index(self.predicted)
            mask[network_rows(now, self.source)] = found.cells == cell
        return mask


@dataclass(frozen=True)
class Disagrees(CodeFilter):
    """Where two coded columns differ, about one ``code`` or about any."""

    first: str | None
    second: str | None
    code: str | None = None

    @property
    def label(self) -> str:
        about = "" if self.code is None else f" on {self.code}"
        return f"{self.first or 'codes here'} ≠ {self.second or 'codes here'}{about}"

    def mask(self, now: Snapshot) -> Bools:
        with suppress(ValueError, KeyError):  # the codes have gone since the click
            found = agreement(now, self.first, self.second)
            rows = found.differing if self.code is None else found.differing_on[self.code]
            return rows_mask(now, rows)
        return np.zeros(len(now.state.table), bool)


def listed(now: Snapshot) -> Filter | None:
    """The list that was last asked for in the Codes panel."""
    found = in_slot(now, SLOT)
    return found and found.listing


def _sample_places(now: Snapshot) -> Floats:
    places, rows = np.full(len(now.state.table), np.inf), sample_order(now)
    places[rows] = np.arange(len(rows))
    return places


@derived
def _decided(now: Snapshot, decisions: tuple[Decision, ...]) -> Ints:
    return results.answer_keys(now).find(decisions)


@derived
def _locator(now: Snapshot) -> TermLocator | None:
    if (trained := results.shown_coder(now)) is None:
        return None
    return TermLocator(results.coder_corpus(now, trained.language), trained.variables.vocabulary)


@derived
def _coder_term(now: Snapshot, term: str) -> Occurrences | None:
    locator = _locator(now)
    return None if locator is None else locator.find(term)


def _code_highlights(
    now: Snapshot, coded: results.Coded, codes: list[Code], rows: Ints
) -> Highlights:
    by_rule = _rule_highlights(now, [code.rule for code in codes], rows)
    by_meaning = evidence.highlights(now, coded, {code.name for code in codes}, rows)
    first = np.append(by_meaning.first, by_rule.first)
    return Highlights(first, np.append(by_meaning.last, by_rule.last))


def _rule_highlights(now: Snapshot, rules: list[str], rows: Ints) -> Highlights:
    """Matched again on just the rows on screen, and placed back in the whole corpus."""
    texts = corpus(now)
    page = texts.take(rows)
    positions = ranges(texts.offsets[rows], np.diff(page.offsets))
    first, last = rule_places(page, *rules, merges=results.merges(now))
    return Highlights(positions[first], positions[last])
