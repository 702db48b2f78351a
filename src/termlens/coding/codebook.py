"""A codebook: apply it to texts, take in other people's coding, and keep it in a file."""

import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from termlens.coding.answers import AnswerKeys
from termlens.coding.assignment import (
    Assignment,
    assign_texts,
    combine_codes,
    import_column,
)
from termlens.coding.by_meaning import reading_for
from termlens.coding.codebook_file import LARGEST_FILE, parse_codebook, write_codebook
from termlens.coding.codeframe import Code as Code
from termlens.coding.codeframe import Codeframe
from termlens.coding.examples import with_example
from termlens.coding.merging import Preference, conflict_table, merge
from termlens.core.inputs import check_choice, check_count
from termlens.core.sheets import read_bytes
from termlens.text.corpus import Texts, as_corpus
from termlens.text.meaning.choice import Meaning, is_on
from termlens.text.meaning.passages import passages_of

if TYPE_CHECKING:
    from termlens.coding.learned import Learned, Scoring


class Codebook(Codeframe):
    """Codes in order, and people's decisions. Every method that edits returns a new codebook.

    ``Codebook({"Price": "price or cost*", "Other": ""})`` makes one from names and rules; a
    nested dict makes a group. With ``multiple=False`` an answer has one code at most.
    """

    def combine(
        self, names: Iterable[str], name: str, *, texts: "Texts | None" = None, ids: Any = None
    ) -> Self:
        """Make several codes one, with the rules, descriptions and decisions of all.

        Parameters
        ----------
        names : list of str
            The codes to combine.
        name : str
            The combined code's name. A code that has it already is combined too.
        texts, ids : optional
            The answers. Where a person refused one code's rule and said nothing about another's,
            the refusal holds for the combined code, unless these show that the other rule matches.

        Examples
        --------
        >>> codebook = Codebook({"Movies": "film*", "Games": "game*"})
        >>> codebook.combine(["Movies", "Games"], "Fun").codes
        (Code(name='Fun', rule='film* or game*', group='', description=''),)
        """
        parts = [names] if isinstance(names, str) else list(names)
        if not parts:
            raise ValueError("names is empty; give the codes to combine.")
        keys = None if texts is None else AnswerKeys(as_corpus(texts), ids)
        return combine_codes(self, parts, name, keys)

    def merged(
        self, other: "Codebook", *, base: "Codebook | None" = None, prefer: Preference = None
    ) -> Self:
        """Join a colleague's codes and decisions with these.

        Parameters
        ----------
        other : Codebook
        base : Codebook, optional
            The codebook that both started from. With it, renames and deletions carry over too.
        prefer : {"ours", "theirs"} or dict, optional
            Who wins all conflicts, or each by its key in ``conflicts``. Otherwise this codebook
            does, a code in use is not deleted, and a warning says how many conflicts there were.
        """
        codebook, conflicts = merge(base, self, other, prefer)
        if conflicts and prefer is None:
            warnings.warn(
                f"The codebooks conflict in {len(conflicts):,} places, where this one's version is "
                "kept. List them with conflicts(), and choose with prefer=.",
                stacklevel=2,
            )
        return codebook

    def conflicts(
        self, other: "Codebook", texts: Texts = (), *, base: "Codebook | None" = None
    ) -> pd.DataFrame:
        """What ``merged`` cannot join by itself.

        Returns
        -------
        DataFrame
            A row for each conflict, indexed by its key: what it is ``about``, the answer's ``text``
            if that is among ``texts``, and the two versions, ``ours`` and ``theirs``.
        """
        return conflict_table(merge(base, self, other)[1], AnswerKeys(as_corpus(texts)))

    def with_decisions(self, texts: Texts, codes: Any, *, ids: Any = None) -> Self:
        """Take an already coded column as people's decisions, adding any codes that are new.

        A cell holds a code, a list of codes, or codes with ``|`` between them. A missing cell
        decides nothing, and decisions about codes that the column lacks stand. ``ids`` identifies
        rows from one data delivery to the next.
        """
        codebook, warning = import_column(self, AnswerKeys(as_corpus(texts), ids), codes)
        if warning:
            warnings.warn(warning, stacklevel=2)
        return codebook

    def with_example(
        self, name: str, text: str, applies: bool | None = True, *, passage: int = 0
    ) -> Self:
        """Mark a passage as an example of a code, or as not that code. Meaning learns from it.

        Parameters
        ----------
        name : str
        text : str
            One of the answers that will be coded. Only its hash is kept.
        applies : bool or None
            False for "not this", and None to take the mark back.
        passage : int
            Which passage of a long answer, from 0, as in ``explain``.
        """
        keys = AnswerKeys(as_corpus([text]))
        check_choice("applies", applies, [True, False, None])
        if not (count := len(passages_of(keys.corpus))):
            raise ValueError("text has no words. Give one of the answers.")
        check_count("passage", passage, 0, count - 1)
        return with_example(self, keys, name, passage, applies)

    def learn(self, texts: Texts, *, ids: Any = None, meaning: Meaning = True) -> "Learned":
        """What ``apply`` learns from some answers, to code others in the same way.

        Returns
        -------
        Learned
            Plain data for ``learned=``. Its ``accuracy`` is None until there are hand codes.
        """
        return self._read(texts, ids, meaning, None)[2]

    def assign(
        self,
        texts: Texts,
        *,
        ids: Any = None,
        meaning: Meaning = None,
        learned: "Learned | None" = None,
        vectorizer: Any = None,
    ) -> Assignment:
        """Code some answers as ``apply`` does, and say who gave each code."""
        if learned is None and not is_on(meaning):
            self._warn_of_themes(meaning)
            return assign_texts(self, AnswerKeys(as_corpus(texts), ids), vectorizer)
        scoring, assignment, learned = self._read(texts, ids, meaning, learned, vectorizer)
        return scoring.assign(assignment, learned)

    def apply(
        self,
        texts: Texts,
        *,
        ids: Any = None,
        meaning: Meaning = None,
        learned: "Learned | None" = None,
        vectorizer: Any = None,
    ) -> pd.DataFrame:
        """Code some answers by hand decisions, by rule and, if asked, by meaning.

        Parameters
        ----------
        texts : Series, list of str or Corpus
        ids : Series, optional
            What identifies each row, if the decisions were made with ids.
        meaning : optional
            The sentence model, as for ``embed``. It learns each code from its name, description,
            rule, examples and hand codes, and from the uncoded answers among ``texts``.
        learned : Learned, optional
            From ``learn``. Nothing more is then learned, and each answer is coded on its own.
        vectorizer : Vectorizer, optional
            A word in a rule also finds those that its ``recodes`` merge with it, as in an explorer.

        Returns
        -------
        DataFrame
            A 0/1 column for each code, with the texts' index.
        """
        return self.assign(
            texts, ids=ids, meaning=meaning, learned=learned, vectorizer=vectorizer
        ).indicators

    def scores(
        self,
        texts: Texts,
        *,
        ids: Any = None,
        meaning: Meaning = None,
        learned: "Learned | None" = None,
        vectorizer: Any = None,
    ) -> pd.DataFrame:
        """The chance that each code applies, from 0 to 1. It takes what ``apply`` takes.

        Without ``meaning`` it learns from the words of the hand-coded answers.
        """
        self._warn_of_themes(learned or meaning)
        scoring, assignment, learned = self._read(texts, ids, meaning, learned, vectorizer)
        return pd.DataFrame(scoring.chances(assignment, learned), assignment.index, self.names)

    def explain(
        self,
        texts: Texts,
        *,
        ids: Any = None,
        meaning: Meaning = True,
        learned: "Learned | None" = None,
        vectorizer: Any = None,
    ) -> pd.DataFrame:
        """Why each answer has each of its codes. It takes what ``apply`` takes.

        Returns
        -------
        DataFrame
            A row for each code given: ``document`` (row position), ``code``, the model's
            ``chance``, the ``passage`` that fits best (from 0), its ``text``, and its ``words``.
        """
        from termlens.coding.evidence import evidence_table

        scoring, assignment, learned = self._read(texts, ids, meaning, learned, vectorizer)
        return evidence_table(scoring, scoring.assign(assignment, learned), learned)

    def _read(
        self,
        texts: Texts,
        ids: Any,
        meaning: Meaning,
        learned: "Learned | None",
        vectorizer: Any = None,
    ) -> "tuple[Scoring, Assignment, Learned]":
        from termlens.coding.learning import Learner

        keys = AnswerKeys(corpus := as_corpus(texts), ids)
        assignment = assign_texts(self, keys, vectorizer)
        if learned is None:
            learner = Learner(keys, reading_for(self, corpus, meaning) if is_on(meaning) else None)
            return learner, assignment, learner.learn(assignment)
        if getattr(learned, "names", None) != tuple(self.names):
            raise ValueError(
                "learned is not for these codes. Give what this codebook's learn gave."
            )
        reading = None if learned.frame is None else learned.frame.read(corpus, meaning)
        return Learner(keys, reading), assignment, learned

    def _warn_of_themes(self, meaning: object) -> None:
        if meaning is None and any(code.prototypes and not code.rule for code in self.codes):
            warnings.warn(
                "Some codes were proposed by meaning, and find nothing without it. "
                "Pass meaning=True, or meaning=False to code by hand and by rule alone.",
                stacklevel=3,
            )

    @staticmethod
    def read(path: str | PathLike[str]) -> "Codebook":
        """Open a JSON codebook, or a CSV table with a column for each part of a ``Code``."""
        return Codebook.parse(Path(path).name, read_bytes(path, LARGEST_FILE))

    @staticmethod
    def parse(name: str, data: bytes) -> "Codebook":
        """The codebook in a file's contents; ``name`` is for messages."""
        found = parse_codebook(name, data)
        return Codebook(found.codes, found.decisions, found.multiple)

    def write(self, path: str | PathLike[str]) -> None:
        """Save as versioned JSON, which holds no answer's text."""
        write_codebook(self, path)
