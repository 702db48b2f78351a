"""The chances and codes that a learned codebook gives some answers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from termlens.coding.answers import AnswerKeys
from termlens.coding.assignment import MODEL, PERSON, Assignment
from termlens.coding.by_meaning import Themes
from termlens.coding.calibration import link
from termlens.coding.codeframe import Code, Codeframe
from termlens.coding.coder import Coder
from termlens.coding.examples import find_marks
from termlens.coding.learned import Learned
from termlens.coding.mixing import reach
from termlens.coding.space import Block, Frame, Space
from termlens.core.arrays import THREADS, Bools, Floats, Ints, in_parallel
from termlens.core.progress import report
from termlens.text.meaning.reading import Reading

MOST_KEPT = 5_000_000  # passages times codes
SECOND_SHARE = 0.7  # of a passage's best share, which another code needs for it to apply too
BLOCKS_AT_ONCE = 4 * THREADS


class Verdicts(NamedTuple):
    """For a block's documents, each code's chance and whether it applies; ``fits`` by passage."""

    block: Block
    chances: Floats
    given: Bools
    fits: Floats


class Scoring:
    """Codes some answers by what was learned, on these answers or on others."""

    def __init__(
        self, keys: AnswerKeys, reading: Reading | None, frame: Frame | None = None
    ) -> None:
        self.keys, self.space = keys, None if reading is None else Space(reading, frame)
        self._words: tuple[object, Floats] | None = None
        self._themed: tuple[object, Callable[[Block], Floats]] | None = None
        self._last: tuple[tuple[Code, ...], Learned, list[Verdicts]] | None = None

    def assign(self, assignment: Assignment, learned: Learned) -> Assignment:
        """With the model's codes, wherever no person has decided about them."""
        if self.space is None or learned.frame is None:
            return assignment
        book, shape = assignment.codebook, assignment.matrix.shape
        assignment = self._with_examples(assignment, self.space.reading)
        cells = [np.empty((2, 0), np.int64)]
        for found in self.all_verdicts(book, learned):
            given = found.given & applies_by_meaning(book, learned)
            if not book.multiple:
                best = np.where(given, found.chances, -1).argmax(axis=1, keepdims=True)
                given &= np.arange(shape[1]) == best
            documents, columns = np.divmod(np.flatnonzero(given), shape[1])
            cells.append(np.stack([found.block.rows[documents], columns]))
        cell = np.hstack(cells)
        distinct = sparse.csr_array((np.ones(cell.shape[1], bool), tuple(cell)), shape)
        rows, columns = distinct[self.space.reading.first_rows].nonzero()
        keep = self._is_open(assignment, rows, columns)
        if not book.multiple:
            keep &= assignment.source[rows] == 0
        added = np.full(keep.sum(), MODEL, np.int8), (rows[keep], columns[keep])
        return replace(assignment, matrix=assignment.matrix.maximum(sparse.csc_array(added, shape)))

    def chances(self, assignment: Assignment, learned: Learned) -> Floats:
        """Answers by codes: 1 where a person or a rule gave a code, 0 where a person refused it."""
        values = np.zeros(assignment.matrix.shape, np.float32)
        if self.space is not None and learned.frame is not None:
            reading = self.space.reading
            assignment = self._with_examples(assignment, reading)
            for found in self.all_verdicts(assignment.codebook, learned):
                values[found.block.rows] = found.chances
            copies = np.flatnonzero(reading.first_rows != np.arange(len(values)))
            values[copies] = values[reading.first_rows[copies]]
        elif learned.coder is not None:
            guessed = learned.coder.guess(self.keys.corpus)
            values[:, learned.columns] = np.nan_to_num(guessed.chances)
        decided = np.flatnonzero(assignment.decided >= 0)
        values[decided] *= assignment.verdicts(decided) == 0
        if not assignment.codebook.multiple:
            values[assignment.source > 0] = 0
        values[assignment.matrix.nonzero()] = 1
        return values

    def all_verdicts(self, codebook: Codeframe, learned: Learned) -> Iterable[Verdicts]:
        """Of every block. The last are kept if small, as the codes' passages are wanted next."""
        blocks, last = [] if self.space is None else self.space.blocks, self._last
        if last is not None and last[0] == codebook.codes and last[1] is learned:
            return last[2]
        found = self.verdicts(codebook, learned, blocks)
        if sum(len(block.at) for block in blocks) * len(codebook.codes) > MOST_KEPT:
            return found
        self._last = last = codebook.codes, learned, list(found)
        return last[2]

    def verdicts(
        self, codebook: Codeframe, learned: Learned, blocks: list[Block]
    ) -> Iterator[Verdicts]:
        """What the model makes of some blocks, before rules and people's decisions on answers."""
        if learned.names != tuple(codebook.names):
            raise ValueError("learned is for other codes. Call learn on this codebook.")
        space, frame, centres, coder = self.space, learned.frame, learned.centres, learned.coder
        if space is None or frame is None or centres is None:
            return
        themes, marks = (
            Themes(codebook.codes, space.reading.encoder),
            find_marks(codebook, self.keys),
        )
        by_theme = (
            learned.by_theme * np.isin(np.arange(len(learned.names)), themes.owners)
        ).astype(np.float32)
        scorer = coder.meaning if coder else None
        stacked = centres.stacked(frame)
        directions = scorer.directions if scorer else stacked
        width = len(directions)
        if scorer and not scorer.centres.same_as(centres):
            directions = np.vstack([directions, stacked])
        weights = space.weights(directions)
        themed_in = self._theme_chances(space, codebook, themes) if by_theme.any() else None
        by_words = self._word_scores(coder) if coder and scorer else np.empty(0)

        def judge(block: Block) -> Verdicts:
            products = block.products(weights)
            shares, on_topic = reach(block, products[:, -len(stacked) :], centres, frame)
            fits = shares * on_topic[:, None]
            needed = SECOND_SHARE * shares.max(axis=1, keepdims=True)
            applies = (shares >= needed) & (on_topic[:, None] > 0.5)
            if themed_in is not None:
                themed = themed_in(block)
                votes = np.where(applies, np.maximum(fits, 0.51), fits.clip(max=0.49))
                applies = by_theme * themed + (1 - by_theme) * votes > 0.5
                fits = by_theme * themed + (1 - by_theme) * fits
            at, marked = _within(block.at, marks.passages)
            fits[at, marks.codes[marked]] = applies[at, marks.codes[marked]] = marks.applies[marked]
            chances, given = block.best(fits), block.best(applies)
            if coder and scorer:
                scores = scorer.scores(block, products[:, :width], by_words[block.rows])
                if width < len(directions):  # the coder's own centres say how far it reaches
                    own = products[:, len(scorer.columns) : width]
                    on_topic = np.maximum(on_topic, reach(block, own, scorer.centres, frame)[1])
                pooled = block.best(on_topic)[:, None]
                chances, given = _with_coder(learned, coder, scores, chances, given, pooled)
                refused = marks.applies[marked] == 0
                where = block.owners[at[refused]], marks.codes[marked[refused]]
                unfit = ~block.best(applies)[where]  # no other passage speaks for the code
                where = where[0][unfit], where[1][unfit]
                chances[where], given[where] = 0, False
            return Verdicts(block, chances, given, fits)

        for start in range(0, len(blocks), BLOCKS_AT_ONCE):
            report("Coding by meaning…", start / len(blocks))
            yield from in_parallel(judge, blocks[start : start + BLOCKS_AT_ONCE])

    def _theme_chances(
        self, space: Space, codebook: Codeframe, themes: Themes
    ) -> Callable[[Block], Floats]:
        """They are kept if small, since no hand code or description changes them."""
        prototypes, known = [code.prototypes for code in codebook.codes], self._themed
        if known is not None and known[0] == prototypes:
            return known[1]
        weights, kept = space.weights(themes.directions), WeakKeyDictionary[Block, Floats]()
        is_small = len(space.reading.passages) * len(prototypes) <= MOST_KEPT

        def chances(block: Block) -> Floats:
            if (found := kept.get(block)) is None:
                products, lengths = block.products(weights), block.lengths[:, None]
                found = link(themes.odds(lambda at: block.in_context(products, at) * lengths), True)
                kept.update({block: found} if is_small else {})
            return found

        self._themed = prototypes, chances
        return chances

    def _word_scores(self, coder: Coder) -> Floats:
        known = self._words
        if known is None or known[0] is not coder.scorer:
            known = self._words = coder.scorer, coder.word_scores(self.keys.corpus)
        return known[1]

    def _is_open(self, assignment: Assignment, rows: Ints, columns: Ints) -> Bools:
        is_open = np.ones(len(rows), bool)
        at = np.flatnonzero(assignment.decided[rows] >= 0)
        is_open[at] = assignment.verdicts(rows[at])[np.arange(len(at)), columns[at]] == 0
        return is_open

    def _with_examples(self, assignment: Assignment, reading: Reading) -> Assignment:
        """An answer that holds an example has its code, unless a person refused it that code."""
        marks = find_marks(assignment.codebook, self.keys)
        if not marks.applies.any():
            return assignment
        shape, rows = assignment.matrix.shape, reading.passages.rows[marks.passages[marks.applies]]
        cells = np.ones(len(rows), bool), (rows, marks.codes[marks.applies])
        rows, columns = sparse.csr_array(cells, shape)[reading.first_rows].nonzero()
        keep, matrix = self._is_open(assignment, rows, columns), assignment.matrix
        if not assignment.codebook.multiple:  # the example then overrules a rule
            keep &= (assignment.source[rows] < PERSON) & (np.diff(rows, append=-1) != 0)
            others = np.bincount(rows[keep], minlength=shape[0]) == 0
            matrix = sparse.csc_array(matrix * others[:, None].astype(np.int8))
            matrix.eliminate_zeros()
        added = np.full(keep.sum(), PERSON, np.int8), (rows[keep], columns[keep])
        return replace(assignment, matrix=matrix.maximum(sparse.csc_array(added, shape)))


def applies_by_meaning(codebook: Codeframe, learned: Learned) -> Bools:
    """A code that has a rule goes by it alone, until it has a description or examples too."""
    taught = learned.taught
    return np.array(
        [
            not code.rule.strip()
            or bool(code.description or code.prototypes or code.examples)
            or code.name in taught
            for code in codebook.codes
        ],
        bool,
    )


def _with_coder(
    learned: Learned, coder: Coder, scores: Floats, chances: Floats, given: Bools, on_topic: Floats
) -> tuple[Floats, Bools]:
    """The coder speaks for the codes that it knows, and the rest keep some of their chances."""
    columns, line = learned.columns, coder.calibration
    known = link(np.float32(line.slope) * scores + line.shifts.astype(np.float32), line.multiple)
    needs_code = on_topic[:, 0] > 0.5
    if learned.heirs:
        needs_code &= columns[known.argmax(axis=1)] >= 0
        heirs, columns = columns, np.unique(columns[columns >= 0])
        known = np.minimum(known @ (heirs[:, None] == columns), 1)
    taught = chances * learned.allowed.astype(np.float32)
    if line.multiple:
        taught[:, columns] = known
        found = taught > 0.5
        others = np.setdiff1d(np.arange(len(learned.names)), columns)
        found[:, others] = given[:, others] & (learned.allowed[others] > 0.5)
    else:
        taught[:, columns] = known * (chances[:, columns].sum(axis=1, keepdims=True) + 1e-9)
        taught *= np.sqrt(on_topic) / taught.sum(axis=1, keepdims=True).clip(min=1e-30)
        found = np.zeros_like(given)
    mixed = learned.trust * taught + (1 - learned.trust) * chances
    if line.at_least_one:
        found[np.arange(len(found)), mixed.argmax(axis=1)] |= needs_code
    return mixed, found if learned.trust > 0.5 else given


def _within(among: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """The places in a sorted array of those ``wanted`` that are there, and which those are."""
    at = np.searchsorted(among, wanted).clip(max=len(among) - 1)
    there = np.flatnonzero(among[at] == wanted)
    return at[there], there
