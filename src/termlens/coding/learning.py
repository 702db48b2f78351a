"""Learn a codebook's codes from names, descriptions, themes, rules, examples and hand codes."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from termlens.coding.answers import AnswerKeys
from termlens.coding.assignment import RULE, Assignment
from termlens.coding.by_meaning import Themes
from termlens.coding.centres import Anchors, fit_centres, statement
from termlens.coding.examples import find_marks
from termlens.coding.labels import Labels
from termlens.coding.learned import Learned
from termlens.coding.mixing import HandCoded
from termlens.coding.scoring import Scoring
from termlens.coding.space import Frame, Space
from termlens.coding.training import FEWEST_ANSWERS, Training, train_coder, with_meaning
from termlens.core.arrays import Bools, Floats, Ints
from termlens.core.blas import sparing_cores
from termlens.text.meaning.encoders import unit
from termlens.text.meaning.reading import Reading
from termlens.text.repeats import form_letters

ENOUGH_BY_HAND = 8  # answers, from which a coder is trained on words and meaning
MOST_REFUSALS = 2_000
RULE_EXAMPLES = 2.0  # how many examples all the answers that meet a rule are worth
THEME_EXAMPLES = 8.0  # how many examples a proposed theme is worth
TOLERATED_MISTAKES = 1.5  # hand-coded answers wrongly claimed by a code that none has, to halve it


class _Lesson(NamedTuple):
    """What the hand codes alone teach, which no other edit changes."""

    labels: Labels
    training: Training | None
    coded: HandCoded | None


class Learner(Scoring):
    """Learns codebooks on some answers. Keep it, as it remembers what an edit does not change.

    Without a ``reading`` it learns from the hand codes' words alone.
    """

    def __init__(
        self, keys: AnswerKeys, reading: Reading | None, frame: Frame | None = None
    ) -> None:
        super().__init__(keys, reading, frame)
        self._lesson: _Lesson | None = None
        self._said: dict[str, Floats] = {}

    @sparing_cores(with_scipy=False)
    def learn(self, assignment: Assignment) -> Learned:
        """``assignment`` has the codes that people and rules gave."""
        codes, names = assignment.codebook.codes, tuple(assignment.codebook.names)
        labels, partly, refusing = self._by_hand(assignment)
        _, training, coded = self._taught(labels)
        ones = np.ones(len(codes))
        if self.space is None or not codes:
            coder = None if training is None else training.coder
            return Learned(names, None, None, coder, 1.0, ones, 0 * ones)
        anchors = self._anchors(self.space, assignment, refusing)
        anchors = self._with_answers(self.space, anchors, partly)
        marked = np.array([len(code.examples) for code in codes]) + labels.given.sum(axis=0)
        marked += partly.given.sum(axis=0)
        by_theme = THEME_EXAMPLES / (THEME_EXAMPLES + marked)
        trust = 0.0 if coded is None else coded.typicality
        if training is None or coded is None or not trust:
            centres = fit_centres(self.space, self._with_answers(self.space, anchors, labels))
            return Learned(names, self.space.frame, centres, None, 0.0, ones, by_theme)
        columns = np.array([names.index(name) for name in training.coder.names])
        training, mixed = with_meaning(training, coded, anchors, columns)
        # A code that no one gave loses by each answer it claims, unless it was added since.
        allowed = TOLERATED_MISTAKES / (TOLERATED_MISTAKES + mixed.shares.sum(axis=0))
        allowed *= mixed.told
        allowed[columns.max() + 1 :] = min(20 * mixed.told, 1)
        scorer = mixed.scorer
        return Learned(
            names, scorer.frame, scorer.centres, training.coder, trust, allowed, by_theme
        )

    @sparing_cores(with_scipy=False)
    def revise(self, assignment: Assignment, earlier: Learned, heirs: Ints, same: Bools) -> Learned:
        """Keep what was learned from other answers, but for the codes that are new or changed.

        ``heirs`` has each earlier code's place in the codebook, or -1, and ``same`` says whether
        it still means what it did. The learner must have the ``earlier`` frame.
        """
        space, old, names = self.space, earlier.centres, tuple(assignment.codebook.names)
        if space is None or old is None:
            return self.learn(assignment)
        kept, places = np.flatnonzero(same), heirs[same]
        labels, partly, refusing = self._by_hand(assignment)
        anchors = self._anchors(space, assignment, refusing)
        anchors = self._with_answers(space, self._with_answers(space, anchors, partly), labels)
        # Unchanged codes stand where they were, and one that hand codes taught or that was
        # combined starts from there. Only a code that was its description alone starts anew.
        origin = space.frame.centring * space.frame.mean
        stood = unit(old.topics + origin) * old.topics.any(axis=1, keepdims=True)
        is_part = (heirs[:, None] == heirs).sum(axis=1) > 1
        stays = (heirs >= 0) & (same | is_part | np.isin(range(len(heirs)), earlier.columns))
        anchors.described[places] = 0
        np.add.at(anchors.described, heirs[stays], stood[stays])
        anchors = anchors._replace(described=unit(anchors.described))
        centres = replace(fit_centres(space, anchors), edge=old.edge).with_rows(places, old, kept)
        marked = np.array([len(code.examples) for code in assignment.codebook.codes])
        allowed, by_theme = np.ones(len(names)), THEME_EXAMPLES / (THEME_EXAMPLES + marked)
        allowed[places] = earlier.allowed[kept]
        by_theme[heirs[heirs >= 0]] = earlier.by_theme[heirs >= 0]
        coder, columns = earlier.coder, np.append(heirs, -1)[earlier.columns]
        if coder is None or coder.meaning is None or (columns < 0).all():
            return Learned(names, space.frame, centres, None, 0.0, allowed, by_theme)
        is_alone = (columns[:, None] == columns).sum(axis=1) == 1
        changed = np.flatnonzero(is_alone & (columns >= 0) & ~np.isin(columns, places))
        scorer = coder.meaning
        moved = scorer.centres.with_rows(scorer.columns[changed], centres, columns[changed])
        coder = replace(coder, meaning=replace(scorer, centres=moved))
        inherited = tuple(columns.tolist())
        return Learned(
            names, space.frame, centres, coder, earlier.trust, allowed, by_theme, inherited
        )

    def _by_hand(self, assignment: Assignment) -> tuple[Labels, Labels, Ints]:
        """The answers that people coded in full, those coded in part, and those only refused codes.

        Giving a short answer a code says that it has no other. A review may well have more.
        """
        rows = np.flatnonzero((assignment.decided >= 0) & self._has_tokens)
        if len(rows):
            rows = rows[np.sort(np.unique(self.keys.of(rows), return_index=True)[1])]
        verdicts, book = assignment.verdicts(rows), assignment.codebook
        has_code, refused = (verdicts > 0).any(axis=1), verdicts < 0
        in_full = np.where(has_code, True, refused.all(axis=1))
        if self.space is not None and book.multiple and self.space.by_passage:
            in_full &= refused.any(axis=1)
        labels = Labels(tuple(book.names), rows, assignment.matrix[rows].toarray() >= RULE)
        refusing = rows[~has_code][:MOST_REFUSALS]
        return labels.take(in_full), labels.take(has_code & ~in_full), refusing

    @staticmethod
    def _with_answers(space: Space, anchors: Anchors, labels: Labels) -> Anchors:
        return anchors.with_examples(space.reading.document_vectors(labels.rows), labels.given)

    @cached_property
    def _has_tokens(self) -> Bools:
        return np.diff(self.keys.corpus.offsets) > 0

    def _taught(self, labels: Labels) -> _Lesson:
        used = labels.given.any(axis=0)
        names = tuple(np.array(labels.codes, object)[used])
        labels, before = Labels(names, labels.rows, labels.given[:, used]), self._lesson
        if (
            before is not None
            and np.array_equal(before.labels.rows, labels.rows)
            and np.array_equal(before.labels.given, labels.given)
        ):
            if before.training is None or before.labels.codes == names:
                return before
            renamed = before.training.named(names)
            lesson = _Lesson(labels, renamed, before.coded)
        elif self._can_train(labels):
            # With meaning it is saved unasked, so it keeps no word that is one answer's alone.
            model, least = ("auto", 1) if self.space is None else ("blend", 2)
            training = train_coder(self.keys.corpus, labels, model, least=least)
            coded = None
            if self.space is not None:
                coded = HandCoded(self.space, labels.rows, labels.given, training.folds)
            lesson = _Lesson(labels, training, coded)
        else:
            lesson = _Lesson(labels, None, None)
        self._lesson = lesson
        return lesson

    def _can_train(self, labels: Labels) -> bool:
        """Enough answers, coded in two ways at least, and not all one form letter."""
        if len(labels.rows) < (FEWEST_ANSWERS if self.space is None else ENOUGH_BY_HAND):
            return False
        letters = form_letters(self.keys.corpus.take(labels.rows))
        return bool((labels.given != labels.given[0]).any() and (letters != letters[0]).any())

    def _anchors(self, space: Space, assignment: Assignment, refusing: Ints) -> Anchors:
        codes, reading = assignment.codebook.codes, space.reading
        described = self._described(
            space, [statement(code.name, code.description) for code in codes]
        )
        themes = Themes(codes, reading.encoder)
        if len(themes.owners):
            described[themes.owners] *= 0.25
            np.add.at(described, themes.owners, themes.centres)
        by_rule = (assignment.matrix[space.rows] == RULE).astype(np.float32)
        matches = by_rule.sum(axis=0)
        counts = np.minimum(matches, RULE_EXAMPLES)
        examples = (by_rule.T @ space.vectors) * (counts / matches.clip(min=1))[:, None]

        marks = find_marks(assignment.codebook, self.keys)
        vectors = unit(reading.in_context(marks.passages, space.frame.context))
        marked = marks.codes[:, None] == np.arange(len(codes))
        counters = np.vstack([vectors[~marks.applies], reading.document_vectors(refusing)])
        refused = np.vstack([marked[~marks.applies], assignment.verdicts(refusing) < 0])
        anchors = Anchors(unit(described), examples, counts, counters, refused)
        return anchors.with_examples(vectors[marks.applies], marked[marks.applies])

    def _described(self, space: Space, statements: list[str]) -> Floats:
        known = {text: self._said[text] for text in statements if text in self._said}
        known[""] = np.zeros_like(space.frame.mean)
        if new := [text for text in dict.fromkeys(statements) if text not in known]:
            known |= zip(new, space.reading.encoder.encode(new), strict=True)
        self._said = known
        return np.array([known[text] for text in statements])
