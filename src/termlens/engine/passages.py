"""Documents cut into highlighted segments, as Python and JavaScript index strings differently."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from termlens.core.arrays import Ints, offsets_of, ranges
from termlens.engine.basics import corpus
from termlens.engine.cache import Snapshot, derived
from termlens.engine.filters import Highlights
from termlens.text.repair import repair, source_positions
from termlens.text.tokens import SENTENCE

SHORT_DOCUMENT = 110  # words; a longer one is shown as passages
AROUND = 22  # words on each side of a match
MOST_PASSAGES = 3
READING_PAGE = 2000  # words at a time of a document that is opened whole
LONGEST_PART = 2000  # characters of one word or gap


@dataclass(frozen=True)
class Segment:
    """``parts`` alternate between gaps and words, starting with a gap, which may be empty.

    Text that is ``left_out`` of the analysis has no words, and is one gap.
    """

    parts: list[str]
    match: bool = False
    score: float | None = None
    note: str | None = None
    left_out: bool = False


@dataclass(frozen=True)
class Passage:
    """Words ``start`` to ``stop`` of a document."""

    start: int
    stop: int
    segments: list[Segment]


@dataclass(frozen=True)
class Marked:
    """A document's text, with the match and the scored run that each word is in, or -1."""

    text: str
    starts: Ints
    ends: Ints
    sentence_ends: Ints
    matches: Ints
    runs: Ints
    scored: Highlights | None
    left_out: list[tuple[int, int]]

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def n_matches(self) -> int:
        return len(np.unique(self.matches[self.matches >= 0]))

    def excerpt(self) -> list[Passage]:
        """A short document whole; of a long one, the first matches or the strongest phrase."""
        if len(self) <= SHORT_DOCUMENT:
            return [self.passage(0, len(self))]
        anchors, reach = np.flatnonzero(self.matches >= 0), AROUND
        if not len(anchors):
            anchors, reach = np.array([self._strongest()]), 2 * AROUND
        passages: list[Passage] = []
        done = 0
        while len(passages) < MOST_PASSAGES and len(anchors := anchors[anchors >= done]):
            start, done = self._window(int(anchors[0]), reach, done)
            passages.append(self.passage(start, done))
        return passages

    def passage(self, start: int, stop: int) -> Passage:
        """The segments of some words. Those of a whole document join back to its text."""
        starts, ends = self.starts[start:stop].tolist(), self.ends[start:stop].tolist()
        matches, runs = self.matches[start:stop], self.runs[start:stop]
        asides_before = np.searchsorted([end for _, end in self.left_out], starts, "right")
        changes = np.flatnonzero(np.diff([matches, runs, asides_before]).any(axis=0)) + 1
        cursor = starts[0] if start else 0
        segments = []
        for first, after in pairwise([0, *changes.tolist(), len(starts)] if starts else []):
            *before, gap = self._between(cursor, starts[first])
            parts = [*gap.parts, self._cut(starts[first], ends[first])]
            for word in range(first + 1, after):
                parts += [
                    self._cut(ends[word - 1], starts[word]),
                    self._cut(starts[word], ends[word]),
                ]
            cursor = ends[after - 1]
            match, run = bool(matches[first] >= 0), int(runs[first])
            if match or run >= 0:  # the gap before a highlight is not part of it
                segments += [*before, gap, Segment(["", *parts[1:]], match, *self._score(run))]
            else:
                segments += [*before, Segment(parts)]
        end = int(self.starts[stop]) if stop < len(self) else len(self.text)
        return Passage(start, stop, [*segments, *self._between(cursor, end)])

    def _between(self, start: int, end: int) -> list[Segment]:
        """The text between two words, which ends with a plain gap."""
        segments = []
        for first, after in self.left_out:
            if start <= first and after <= end:
                aside = Segment([self._cut(first, after)], left_out=True)
                segments += [Segment([self._cut(start, first)]), aside]
                start = after
        return [*segments, Segment([self._cut(start, end)])]

    def _score(self, run: int) -> tuple[float | None, str | None]:
        if run < 0 or self.scored is None or self.scored.scores is None:
            return None, None
        notes = self.scored.notes
        return float(self.scored.scores[run]), None if notes is None else notes[run]

    def _cut(self, start: int, end: int) -> str:
        if end - start > LONGEST_PART:
            return self.text[start : start + LONGEST_PART] + "…"
        return self.text[start:end]

    def _strongest(self) -> int:
        """The word with the strongest score on the side that the document leans to."""
        words = np.flatnonzero(self.runs >= 0)
        if self.scored is None or self.scored.scores is None or not len(words):
            return 0
        scores = self.scored.scores[self.runs[words]]
        return int(words[np.argmax(scores * np.sign(scores.sum()))])

    def _window(self, anchor: int, reach: int, earliest: int) -> tuple[int, int]:
        """About ``reach`` words on each side, cut at the ends of sentences where there are any."""
        start, stop = max(anchor - reach, earliest), min(anchor + reach + 1, len(self))
        edges = self.sentence_ends + 1
        before = edges[(edges >= start) & (edges <= anchor)]
        after = edges[(edges > anchor + reach // 3) & (edges <= stop + reach)]
        return (
            int(before[0]) if len(before) and start else start,
            int(after[0]) if len(after) else stop,
        )


@derived
def _layouts(now: Snapshot, rows: tuple[int, ...]) -> list[tuple[str, Ints, Ints, Ints]]:
    """Each text as it is read, with "&" for "&amp;", and its words' and asides' places in that."""
    texts, listed = corpus(now), np.array(rows, np.intp)
    starts, ends = texts.token_spans(listed)
    bounds = offsets_of(texts.offsets[listed + 1] - texts.offsets[listed]).tolist()
    layouts = []
    for row, (here, there) in zip(rows, pairwise(bounds), strict=True):
        places = [starts[here:there], ends[here:there], np.array(texts.left_out(row), np.intp)]
        if (text := repair(written := texts.text(row))) != written:
            sources = source_positions(written)
            places = [np.searchsorted(sources, each) for each in places]
        layouts.append((text, places[0], places[1], places[2]))
    return layouts


def mark_up(
    now: Snapshot, rows: Ints, matches: list[Highlights], scored: Highlights | None
) -> list[Marked]:
    texts, layouts = corpus(now), _layouts(now, tuple(rows.tolist()))
    marked = []
    for row, (text, starts, ends, asides) in zip(rows, layouts, strict=True):
        tokens = slice(int(texts.offsets[row]), int(texts.offsets[row + 1]))
        marked.append(
            Marked(
                text,
                starts,
                ends,
                np.flatnonzero(texts.marks[tokens] & SENTENCE),
                _run_of_each_word(tokens, matches),
                _run_of_each_word(tokens, [] if scored is None else [scored]),
                scored,
                [(first, after) for first, after in asides.tolist()],
            )
        )
    return marked


def _run_of_each_word(tokens: slice, highlights: list[Highlights]) -> Ints:
    """Runs are numbered through all of ``highlights``, and a later one covers an earlier."""
    runs = np.full(tokens.stop - tokens.start, -1)
    numbered = 0
    for each in highlights:
        inside = np.flatnonzero((each.first >= tokens.start) & (each.first < tokens.stop))
        lengths = each.last[inside] - each.first[inside] + 1
        runs[ranges(each.first[inside] - tokens.start, lengths)] = np.repeat(
            inside + numbered, lengths
        )
        numbered += len(each.first)
    return runs
