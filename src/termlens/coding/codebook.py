"""A codebook: apply it to texts, take in other people's coding, and keep it in a file."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

import termlens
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
from termlens.core.aliases import Codes, Column
from termlens.core.inputs import check_choice, check_count
from termlens.core.sheets import read_bytes
from termlens.text.corpus import Texts, as_corpus
from termlens.text.meaning.choice import Meaning, is_on
from termlens.text.meaning.passages import passages_of
from termlens.text.rules import TermRules

if TYPE_CHECKING:
    from termlens.coding.learned import Learned
    from termlens.coding.scoring import Scoring


class Codebook(Codeframe):
    """Codes in order, and people's decisions about answers. Every edit gives a new codebook.

    A person's decision beats a rule, and a rule beats a model. ``help(Code)`` has the syntax of
    rules.

    Parameters
    ----------
    codes : dict, or list of Code or str, optional
        Up to 500 codes: names with their rules, where a nested dict makes a group; or ``Code``
        objects; or names alone. They are kept, as a tuple of ``Code``, in the attribute
        ``codes``.
    decisions : list of Decision, optional
        Hand codes. ``decide`` and ``with_decisions`` are the usual ways to add them.
    multiple : bool, default True
        With False an answer has one code at most, and one that several rules match stays
        uncoded.

    Examples
    --------
    >>> from termlens import Codebook
    >>> codebook = Codebook({"Price": "price or cost*", "Service": {"Staff": "staff or rude"}})
    >>> codebook
    <Codebook: 2 codes, 0 answers coded by hand>
    Price: price or cost*
    Service / Staff: staff or rude
    >>> codebook.apply(["It costs too much", "Rude staff, high price", "Fine"])
       Price  Staff
    0      1      0
    1      1      1
    2      0      0
    """

    def combine(
        self,
        names: Iterable[str],
        name: str,
        *,
        texts: Texts | None = None,
        ids: Column | None = None,
    ) -> Self:
        """Make several codes one, with the rules, descriptions and decisions of all.

        Parameters
        ----------
        names : list of str
            The codes to combine.
        name : str
            The combined code's name. A code that has it already is combined too.
        texts : Series, list of str or Corpus, optional
            The answers. Where a person refused one code's rule and said nothing about
            another's, the refusal holds for the combined code, unless these show that the other
            rule matches.
        ids : Series or list, optional
            Those answers' ids, if the decisions were made with ids.

        Returns
        -------
        Codebook
            An edited copy.

        Examples
        --------
        >>> from termlens import Codebook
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
        self, other: Codebook, *, base: Codebook | None = None, prefer: Preference = None
    ) -> Self:
        """Join a colleague's codes and decisions with these.

        Parameters
        ----------
        other : Codebook
            Their codebook.
        base : Codebook, optional
            The codebook that both started from. With it, renames and deletions carry over too.
        prefer : {"ours", "theirs"} or dict, optional
            Who wins all conflicts, or each by its key in ``conflicts``. By default this
            codebook does, a code in use is not deleted, and a warning says how many conflicts
            there were.

        Returns
        -------
        Codebook
            With the work of both.

        Examples
        --------
        >>> from termlens import Codebook
        >>> ours, theirs = (
        ...     Codebook({"Price": "price"}),
        ...     Codebook({"Price": "cost*", "Staff": "rude"}),
        ... )
        >>> {code.name: code.rule for code in ours.merged(theirs, prefer="theirs").codes}
        {'Price': 'cost*', 'Staff': 'rude'}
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
        self, other: Codebook, texts: Texts = (), *, base: Codebook | None = None
    ) -> pd.DataFrame:
        """List what ``merged`` cannot join by itself.

        Parameters
        ----------
        other : Codebook
            A colleague's codebook.
        texts : Series, list of str or Corpus, optional
            The answers, so that a conflict over one can show it.
        base : Codebook, optional
            The codebook that both started from.

        Returns
        -------
        DataFrame
            A row for each conflict, indexed by its key: what it is ``about``, the answer's
            ``text`` if that is among ``texts``, and the two versions, ``ours`` and ``theirs``.

        Examples
        --------
        >>> from termlens import Codebook
        >>> ours, theirs = Codebook({"Price": "price"}), Codebook({"Price": "cost*"})
        >>> ours.conflicts(theirs)[["about", "ours", "theirs"]]
                                  about   ours theirs
        key
        rule:Price  The rule of “Price”  price  cost*
        """
        return conflict_table(merge(base, self, other)[1], AnswerKeys(as_corpus(texts)))

    def with_decisions(self, texts: Texts, codes: Codes, *, ids: Column | None = None) -> Self:
        """Take an already coded column as people's decisions, adding any codes that are new.

        Parameters
        ----------
        texts : Series, list of str or Corpus
            One text for each row.
        codes : Series, list or DataFrame
            For each answer a code, a list of codes, or codes with "|" or ";" between; or a 0/1
            column for each code. A missing cell decides nothing, and decisions about codes that
            the column lacks stand.
        ids : Series or list, optional
            What identifies each row from one delivery of data to the next. Without it, answers
            with the same text share their decisions.

        Returns
        -------
        Codebook
            An edited copy.

        Examples
        --------
        >>> from termlens import Codebook
        >>> answers = ["Too dear", "Dear and rude", "Fine"]
        >>> Codebook().with_decisions(answers, ["Price", "Price|Staff", None]).apply(answers)
           Price  Staff
        0      1      0
        1      1      1
        2      0      0
        """
        codebook, warning = import_column(self, AnswerKeys(as_corpus(texts), ids), codes)
        if warning:
            warnings.warn(warning, stacklevel=2)
        return codebook

    def with_example(
        self, name: str, text: str, applies: bool | None = True, *, passage: int = 0
    ) -> Self:
        """Mark a passage as an example of a code, or as not that code, for ``meaning``.

        Parameters
        ----------
        name : str
            The code.
        text : str
            One of the answers that will be coded. Only its hash is kept.
        applies : bool or None, default True
            False for "not this", and None to take the mark back.
        passage : int, default 0
            Which passage of a long answer, from 0, as in ``explain``.

        Returns
        -------
        Codebook
            An edited copy.

        Examples
        --------
        >>> import re
        >>> from termlens import Codebook
        >>> class Model:  # stands in for a sentence model
        ...     def encode(self, texts):
        ...         themes = ["late|slow|wait|delay", "rude|staff|manners"]
        ...         return [[0.1 + len(re.findall(t, s.lower())) for t in themes] for s in texts]
        >>> codebook = Codebook(["Delay", "Rude staff"]).with_example("Delay", "Three hours!")
        >>> codebook.apply(["Three hours!", "No manners"], meaning=Model())
           Delay  Rude staff
        0      1           0
        1      0           1
        """
        keys = AnswerKeys(as_corpus([text]))
        check_choice("applies", applies, [True, False, None])
        if not (count := len(passages_of(keys.corpus))):
            raise ValueError("text has no words. Give one of the answers.")
        check_count("passage", passage, 0, count - 1)
        return with_example(self, keys, name, passage, applies)

    def learn(
        self, texts: Texts, *, ids: Column | None = None, meaning: Meaning = True
    ) -> termlens.Learned:
        """Learn the codes by meaning from some answers, to code others in the same way.

        Parameters
        ----------
        texts : Series, list of str or Corpus
            One text for each row.
        ids : Series or list, optional
            What identifies each row from one delivery of data to the next. Without it, answers
            with the same text share their decisions.
        meaning : bool, str, path or object with ``encode``, default True
            A sentence model, as for ``embed``. True is the default model, which is downloaded
            once and runs on this machine.

        Returns
        -------
        Learned
            Plain data for ``learned=``. Its ``accuracy`` is None until 20 answers are coded by
            hand.

        Examples
        --------
        >>> import re
        >>> from termlens import Codebook
        >>> class Model:  # stands in for a sentence model
        ...     def encode(self, texts):
        ...         themes = ["late|slow|wait|delay", "rude|staff|manners"]
        ...         return [[0.1 + len(re.findall(t, s.lower())) for t in themes] for s in texts]
        >>> codebook = Codebook(["Delay", "Rude staff"])
        >>> answers = ["A long wait", "No manners", "So slow"]
        >>> learned = codebook.learn(answers, meaning=Model())
        >>> codebook.apply(["Late again"], meaning=Model(), learned=learned)
           Delay  Rude staff
        0      1           0
        """
        return self._read(texts, ids, meaning, None)[2]

    def assign(
        self,
        texts: Texts,
        *,
        ids: Column | None = None,
        meaning: Meaning = None,
        learned: termlens.Learned | None = None,
        vectorizer: termlens.Vectorizer | TermRules | None = None,
    ) -> Assignment:
        """Code some answers as ``apply`` does, and say who gave each code.

        Parameters
        ----------
        texts : Series, list of str or Corpus
            One text for each row.
        ids : Series or list, optional
            What identifies each row from one delivery of data to the next. Without it, answers
            with the same text share their decisions.
        meaning : bool, str, path or object with ``encode``, optional
            A sentence model, as for ``embed``. True is the default model, which is downloaded
            once and runs on this machine.
        learned : Learned, optional
            From ``learn``. Nothing more is then learned, and each answer is coded on its own.
        vectorizer : Vectorizer, optional
            A word in a rule also finds those that its ``recodes`` merge with it, as in an explorer.

        Returns
        -------
        Assignment
            With its ``summary``, its ``coverage``, and each answer's codes in ``documents``.

        Examples
        --------
        >>> from termlens import Codebook
        >>> codebook = Codebook({"Price": "price or cost*", "Staff": "staff or rude"})
        >>> coded = codebook.assign(["It costs too much", "Rude staff, high price", "Too dear"])
        >>> coded.documents
                  code source
        0        Price   rule
        1  Price|Staff   rule
        2         <NA>   <NA>
        """
        if learned is None and not is_on(meaning):
            self._warn_of_themes(meaning)
            return assign_texts(self, AnswerKeys(as_corpus(texts), ids), vectorizer)
        scoring, assignment, learned = self._read(texts, ids, meaning, learned, vectorizer)
        return scoring.assign(assignment, learned)

    def apply(
        self,
        texts: Texts,
        *,
        ids: Column | None = None,
        meaning: Meaning = None,
        learned: termlens.Learned | None = None,
        vectorizer: termlens.Vectorizer | TermRules | None = None,
    ) -> pd.DataFrame:
        """Code some answers by hand decisions, by rule and, if asked, by meaning.

        Parameters
        ----------
        texts : Series, list of str or Corpus
            One text for each row.
        ids : Series or list, optional
            What identifies each row from one delivery of data to the next. Without it, answers
            with the same text share their decisions.
        meaning : bool, str, path or object with ``encode``, optional
            A sentence model, as for ``embed``. True is the default model, which is downloaded
            once and runs on this machine. It learns each code from its name, description, rule,
            examples and hand codes, and from the uncoded answers. A code that has only a rule
            goes by that alone.
        learned : Learned, optional
            From ``learn``. Nothing more is then learned, and each answer is coded on its own.
        vectorizer : Vectorizer, optional
            A word in a rule also finds those that its ``recodes`` merge with it, as in an explorer.

        Returns
        -------
        DataFrame
            A 0/1 column for each code, with the texts' index.

        Examples
        --------
        >>> from termlens import Codebook
        >>> codebook = Codebook({"Price": "price or cost*", "Staff": "staff or rude"})
        >>> codebook.apply(["It costs too much", "Rude staff, high price", "Fine"])
           Price  Staff
        0      1      0
        1      1      1
        2      0      0
        """
        return self.assign(
            texts, ids=ids, meaning=meaning, learned=learned, vectorizer=vectorizer
        ).indicators

    def scores(
        self,
        texts: Texts,
        *,
        ids: Column | None = None,
        meaning: Meaning = None,
        learned: termlens.Learned | None = None,
        vectorizer: termlens.Vectorizer | TermRules | None = None,
    ) -> pd.DataFrame:
        """Give the chance that each code applies to each answer.

        Parameters
        ----------
        texts : Series, list of str or Corpus
            One text for each row.
        ids : Series or list, optional
            What identifies each row from one delivery of data to the next. Without it, answers
            with the same text share their decisions.
        meaning : bool, str, path or object with ``encode``, optional
            A sentence model, as for ``embed``. True is the default model, which is downloaded
            once and runs on this machine. Without one, the chances come from the words of the
            hand-coded answers.
        learned : Learned, optional
            From ``learn``. Nothing more is then learned, and each answer is coded on its own.
        vectorizer : Vectorizer, optional
            A word in a rule also finds those that its ``recodes`` merge with it, as in an explorer.

        Returns
        -------
        DataFrame
            A column for each code, from 0 to 1, with the texts' index. It is 1 where a person
            or a rule gave the code, and 0 where a person refused it.

        Examples
        --------
        >>> import re
        >>> from termlens import Codebook
        >>> class Model:  # stands in for a sentence model
        ...     def encode(self, texts):
        ...         themes = ["late|slow|wait|delay", "rude|staff|manners"]
        ...         return [[0.1 + len(re.findall(t, s.lower())) for t in themes] for s in texts]
        >>> codebook = Codebook(["Delay", "Rude staff"])
        >>> answers = ["A long wait", "No manners", "So slow"]
        >>> codebook.scores(answers, meaning=Model()).round()
           Delay  Rude staff
        0    1.0         0.0
        1    0.0         1.0
        2    1.0         0.0
        """
        self._warn_of_themes(learned or meaning)
        scoring, assignment, learned = self._read(texts, ids, meaning, learned, vectorizer)
        return pd.DataFrame(scoring.chances(assignment, learned), assignment.index, self.names)

    def explain(
        self,
        texts: Texts,
        *,
        ids: Column | None = None,
        meaning: Meaning = True,
        learned: termlens.Learned | None = None,
        vectorizer: termlens.Vectorizer | TermRules | None = None,
    ) -> pd.DataFrame:
        """Say why each answer has each of its codes.

        Parameters
        ----------
        texts : Series, list of str or Corpus
            One text for each row.
        ids : Series or list, optional
            What identifies each row from one delivery of data to the next. Without it, answers
            with the same text share their decisions.
        meaning : bool, str, path or object with ``encode``, default True
            A sentence model, as for ``embed``. True is the default model, which is downloaded
            once and runs on this machine.
        learned : Learned, optional
            From ``learn``. Nothing more is then learned, and each answer is coded on its own.
        vectorizer : Vectorizer, optional
            A word in a rule also finds those that its ``recodes`` merge with it, as in an explorer.

        Returns
        -------
        DataFrame
            A row for each code given: the ``document`` (row position), the ``code``, the
            model's ``chance``, the ``passage`` that fits best (from 0), its ``text``, and the
            ``words`` that count most.

        Examples
        --------
        >>> import re
        >>> from termlens import Codebook
        >>> class Model:  # stands in for a sentence model
        ...     def encode(self, texts):
        ...         themes = ["late|slow|wait|delay", "rude|staff|manners"]
        ...         return [[0.1 + len(re.findall(t, s.lower())) for t in themes] for s in texts]
        >>> codebook = Codebook(["Delay", "Rude staff"])
        >>> answers = ["A long wait", "No manners", "So slow"]
        >>> codebook.explain(answers, meaning=Model())[["code", "text", "words"]]
                 code         text    words
        0       Delay  A long wait     wait
        1  Rude staff   No manners  manners
        2       Delay      So slow     slow
        """
        from termlens.coding.evidence import evidence_table

        scoring, assignment, learned = self._read(texts, ids, meaning, learned, vectorizer)
        return evidence_table(scoring, scoring.assign(assignment, learned), learned)

    def _read(
        self,
        texts: Texts,
        ids: Any,
        meaning: Meaning,
        learned: Learned | None,
        vectorizer: Any = None,
    ) -> tuple[Scoring, Assignment, Learned]:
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
    def read(path: str | PathLike[str]) -> Codebook:
        r"""Open a codebook file.

        Parameters
        ----------
        path : str or path
            JSON from ``write``, or a CSV table with the columns name, rule, group and
            description.

        Returns
        -------
        Codebook
            With its decisions too, if the file is JSON.

        Examples
        --------
        >>> from pathlib import Path
        >>> from termlens import Codebook
        >>> _ = Path("example_codes.csv").write_text("name,rule\nPrice,price or cost*\n")
        >>> Codebook.read("example_codes.csv").codes
        (Code(name='Price', rule='price or cost*', group='', description=''),)
        """
        return Codebook.parse(Path(path).name, read_bytes(path, LARGEST_FILE))

    @staticmethod
    def parse(name: str, data: bytes) -> Codebook:
        r"""Read a codebook from a file's contents, such as an upload.

        Parameters
        ----------
        name : str
            The file's name, for messages.
        data : bytes
            JSON or CSV, as for ``read``.

        Returns
        -------
        Codebook
            With its decisions too, if the data is JSON.

        Examples
        --------
        >>> from termlens import Codebook
        >>> Codebook.parse("codes.csv", b"name,rule\nPrice,price or cost*").codes
        (Code(name='Price', rule='price or cost*', group='', description=''),)
        """
        found = parse_codebook(name, data)
        return Codebook(found.codes, found.decisions, found.multiple)

    def write(self, path: str | PathLike[str]) -> None:
        """Save the codebook. The file holds no answer's text.

        Parameters
        ----------
        path : str or path
            A name that ends in .csv gets a table of names, rules, groups and descriptions, and
            is refused if the codebook holds more, such as hand codes. Any other gets JSON.

        Examples
        --------
        >>> from termlens import Codebook
        >>> codebook = Codebook({"Price": "price or cost*", "Staff": "staff or rude"})
        >>> codebook.write("example_codes.json")
        >>> Codebook.read("example_codes.json") == codebook
        True
        """
        write_codebook(self, path)
