"""The answers behind each number in the Codes panel, and the codes shown on each answer."""

from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.analyses.codes import results
from termlens.analyses.codes.agreement import agreement, coding_of
from termlens.analyses.codes.messages import AnswerCodes
from termlens.analyses.codes.network import Source, network, network_rows
from termlens.coding.assignment import PERSON, SOURCES
from termlens.coding.codeframe import Code, Decision
from termlens.coding.locating import TermLocator
from termlens.coding.matching import rule_places
from termlens.coding.variables import WORD_COUNT
from termlens.core.arrays import Bools, Floats, Ints, ranges
from termlens.engine.basics import corpus, rows_mask
from termlens.engine.cache import Snapshot, derived
from termlens.engine.filters import Filter, Highlights, Lens, in_slot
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
        rules = [code.rule for code in now.state.codebook.codes if self._covers(code)]
        return _rule_highlights(now, rules, rows)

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


@dataclass(frozen=True)
class Queue(CodeFilter):
    """The uncoded answers, most informative first once there is a coder.

    ``opened`` holds the decisions made before the queue was opened. Answers decided since then
    keep their places, so that the list does not move under the keyboard.
    """

    LABEL = "coding queue"
    opened: tuple[Decision, ...]

    def mask(self, now: Snapshot) -> Bools:
        coded = results.assignment(now)
        return coded.uncoded | ((coded.decided >= 0) & (_decided(now, self.opened) < 0))

    def rank(self, now: Snapshot) -> Floats:
        guessed = results.guesses(now)
        # With no coder yet, a random order makes the first answers coded a fair sample.
        rows = len(now.state.table)
        return np.random.default_rng(0).random(rows) if guessed is None else guessed.margin


@dataclass(frozen=True)
class Confident(CodeFilter):
    """The answers that the coder codes, or would once accepted; the least sure first."""

    LABEL = "coder is confident"

    def mask(self, now: Snapshot) -> Bools:
        return results.without_model(now).uncoded & ~results.with_model(now).uncoded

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
        wanted = pa.array(self.answers, pa.large_string())
        rows = pc.index_in(wanted, results.answer_keys(now).keys).drop_null().to_numpy()
        return rows_mask(now, rows)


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


@dataclass(frozen=True)
class Reviewed(CodeFilter):
    """A list, with the ``rows`` that hand coding would have taken from under the keyboard."""

    source: Filter
    rows: frozenset[int]

    @staticmethod
    def of(listed: Filter, rows: Ints) -> "Reviewed":
        held = listed.rows if isinstance(listed, Reviewed) else frozenset()
        return Reviewed(listed.listing, held.union(rows.tolist()))

    @property
    def listing(self) -> Filter:
        return self.source

    @property
    def label(self) -> str:
        return f"{self.source.label} + {len(self.rows):,} just reviewed"

    def mask(self, now: Snapshot) -> Bools:
        return self.source.mask(now) | rows_mask(now, np.fromiter(self.rows, np.intp))

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights | None:
        return self.source.highlights(now, rows)

    def rank(self, now: Snapshot) -> Floats | None:
        return self.source.rank(now)


def listed(now: Snapshot) -> Filter | None:
    """The list that was last asked for in the Codes panel."""
    found = in_slot(now, SLOT)
    return found and found.listing


@dataclass(frozen=True)
class CodingLens(Lens):
    """Each answer's codes with their sources, and the coder's suggestion while it has none.

    In a list of disagreements, also what each of the two codings gave it.
    """

    name: ClassVar[str] = "codes"

    def details(self, now: Snapshot, rows: Ints) -> list[AnswerCodes]:
        coded, names = results.assignment(now), now.state.codebook.names
        guessed, shown = results.guesses(now), listed(now)
        compared = (shown.first, shown.second) if isinstance(shown, Disagrees) else ()
        codings = [(name or "The codes here", coding_of(now, name)) for name in compared]
        return [
            {
                "names": names,
                "multiple": coded.codebook.multiple,
                "codes": [
                    {"name": names[code], "source": SOURCES[sources[code]]}
                    for code in np.flatnonzero(sources)
                ],
                "codings": [{"by": by, "codes": each.of(row)} for by, each in codings],
                "suggested": results.suggested(now, row),
                "confidence": guessed.confidence[row] if guessed else None,
                "dismissed": coded.source[row] == PERSON and not sources.any(),
                "decided": coded.decided[row] >= 0,
            }
            for row, sources in zip(rows, coded.matrix[rows].toarray(), strict=True)
        ]


@derived
def _decided(now: Snapshot, decisions: tuple[Decision, ...]) -> Ints:
    return results.answer_keys(now).find(decisions)


@derived
def _locator(now: Snapshot) -> TermLocator | None:
    if (trained := results.coder(now)) is None:
        return None
    return TermLocator(results.coder_corpus(now, trained.language), trained.variables.vocabulary)


@derived
def _coder_term(now: Snapshot, term: str) -> Occurrences | None:
    locator = _locator(now)
    return None if locator is None else locator.find(term)


def _rule_highlights(now: Snapshot, rules: list[str], rows: Ints) -> Highlights:
    """Matched again on just the rows on screen, and placed back in the whole corpus."""
    texts = corpus(now)
    page = texts.take(rows)
    positions = ranges(texts.offsets[rows], np.diff(page.offsets))
    first, last = rule_places(page, *rules)
    return Highlights(positions[first], positions[last])
