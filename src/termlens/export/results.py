"""An exploration's results over all of its rows and questions, as columns and tables."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from typing import TypeVar, cast

import pandas as pd

import termlens
from termlens.analyses.report.selections import ALL_ROWS
from termlens.core.aliases import Table
from termlens.core.wording import counted
from termlens.engine.analysis import Analysis
from termlens.engine.cache import Cache, Snapshot
from termlens.engine.fitting import with_models_fitted
from termlens.engine.meaning import with_meaning
from termlens.engine.state import State
from termlens.project.loading import load_project
from termlens.project.resuming import resumed
from termlens.text.meaning.choice import Meaning

Part = TypeVar("Part")


class ExportWarning(UserWarning):
    """Part of an export could not be made, and the rest was.

    Examples
    --------
    >>> import warnings
    >>> import pandas as pd
    >>> from termlens import ExportWarning, explorer
    >>> ex = explorer(pd.DataFrame({"text": ["Good", "Bad"], "left": "No"}), outcome="left")
    >>> with warnings.catch_warnings(action="ignore", category=ExportWarning):
    ...     scored = ex.to_frame()  # an outcome that never varies has no prediction
    >>> list(scored)
    ['text', 'left', 'sentiment']
    """


@dataclass(frozen=True)
class Results:
    """A project's results on all rows of a table, from ``load_results``.

    Each of ``sentiment``, ``terms``, ``drivers``, ``topics`` and ``codes`` is worked out when
    it is first read. They are for the question that was on screen; ``question`` gives
    another's.

    Attributes
    ----------
    state, cache
        Internal: one state with nothing selected, which later edits do not reach.

    Examples
    --------
    >>> from termlens import Lexicon, explorer, load_results
    >>> ex = explorer(["Snug fit", "Rude staff"], lexicon=Lexicon({"snug": 40}))
    >>> ex.save("example_project.json")
    >>> load_results("example_project.json", ["Very snug", "Not snug"])
    <Results: 'text', 2 rows>
    """

    state: State
    cache: Cache

    @staticmethod
    def of(state: State, cache: Cache | None = None) -> Results:
        """Internal: the results of a state, with its selection cleared."""
        cache = Cache() if cache is None else cache
        state = replace(state, **ALL_ROWS)
        return Results(state, cache)

    @property
    def now(self) -> Snapshot:
        """Internal: the state with its cache, as the analyses take it."""
        return Snapshot(self.state, self.cache)

    def __repr__(self) -> str:
        return f"<Results: {self.state.text!r}, {counted(len(self.state.table), 'row')}>"

    @property
    def sentiment(self) -> termlens.SentimentScores:
        """The overall scores, under the project's lexicon and rules.

        Returns
        -------
        SentimentScores
            For every row.

        Examples
        --------
        >>> from termlens import Lexicon, explorer, load_results
        >>> ex = explorer(["Snug fit", "Rude staff"], lexicon=Lexicon({"snug": 40}))
        >>> ex.save("example_project.json")
        >>> load_results("example_project.json", ["Very snug"]).sentiment.scores.tolist()
        [52.0]
        """
        return cast("termlens.SentimentScores", self._result("sentiment"))

    @property
    def lexicon(self) -> termlens.Lexicon:
        """The project's lexicon.

        Returns
        -------
        Lexicon
            With every edit.

        Examples
        --------
        >>> from termlens import Lexicon, explorer, load_results
        >>> ex = explorer(["Snug fit", "Rude staff"], lexicon=Lexicon({"snug": 40}))
        >>> ex.save("example_project.json")
        >>> load_results("example_project.json", ["Very snug"]).lexicon.entry("snug")
        ('sentiment', 40.0)
        """
        return cast("termlens.Lexicon", self._result("lexicon"))

    @property
    def terms(self) -> pd.DataFrame:
        """The table's terms, under the project's word lists.

        Returns
        -------
        DataFrame
            With the columns of ``Vectorizer.terms_``.

        Examples
        --------
        >>> from termlens import Vectorizer, explorer, load_results
        >>> ex = explorer(["A late fee"])
        >>> ex.vectorizer = Vectorizer(phrases=["late fee"])
        >>> ex.save("example_project.json")
        >>> load_results("example_project.json", ["Late fee, late parcel"]).terms[["term", "count"]]
               term  count
        0      late      1
        1  late fee      1
        2    parcel      1
        """
        return cast("pd.DataFrame", self._result("terms"))

    @property
    def vectorizer(self) -> termlens.Vectorizer:
        """The project's word lists and term settings.

        Returns
        -------
        Vectorizer
            A new one, not yet fitted.

        Examples
        --------
        >>> from termlens import Vectorizer, explorer, load_results
        >>> ex = explorer(["A late fee"])
        >>> ex.vectorizer = Vectorizer(phrases=["late fee"])
        >>> ex.save("example_project.json")
        >>> load_results("example_project.json", ["Late again"]).vectorizer.phrases
        ('late fee',)
        """
        return cast("termlens.Vectorizer", self._result("vectorizer"))

    @property
    def drivers(self) -> termlens.TermSelection:
        """The project's model of its outcome.

        Returns
        -------
        TermSelection
            A stored model is applied as it is; with none, one is fitted.

        Examples
        --------
        >>> import pandas as pd
        >>> from termlens import explorer, load_results
        >>> df = pd.DataFrame(
        ...     {"text": ["late parcel", "kind driver"] * 20, "stars": [1, 5, 2, 4] * 10}
        ... )
        >>> ex = explorer(df, outcome="stars")
        >>> _ = ex.drivers
        >>> ex.save("example_project.json")
        >>> results = load_results("example_project.json", ["Late parcel", "Kind driver"])
        >>> results.drivers.documents["prediction"].round(1).tolist()
        [1.5, 4.5]
        """
        return cast("termlens.TermSelection", self._result("drivers"))

    @property
    def topics(self) -> termlens.Topics:
        """The project's topics.

        Returns
        -------
        Topics
            Stored topics are applied as they are; with none, they are found.

        Examples
        --------
        >>> from termlens import explorer, load_results, sample_data
        >>> ex = explorer(sample_data(300))
        >>> names = ex.topics.names
        >>> ex.save("example_project.json")
        >>> load_results("example_project.json", sample_data(50)).topics.names == names
        True
        """
        return cast("termlens.Topics", self._result("topics"))

    @property
    def codebook(self) -> termlens.Codebook:
        """The project's codebook.

        Returns
        -------
        Codebook
            With its hand codes.

        Examples
        --------
        >>> from termlens import Codebook, explorer, load_results
        >>> ex = explorer(["Lovely staff", "The bus was late"])
        >>> ex.codebook = Codebook({"Staff": "staff"})
        >>> ex.save("example_project.json")
        >>> load_results("example_project.json", ["Kind staff"]).codebook.codes
        (Code(name='Staff', rule='staff', group='', description=''),)
        """
        return cast("termlens.Codebook", self._result("codebook"))

    @property
    def codes(self) -> termlens.Assignment:
        """The project's codes on these rows: by hand, by rule and by any model in use.

        Returns
        -------
        Assignment
            For every row.

        Examples
        --------
        >>> from termlens import Codebook, explorer, load_results
        >>> ex = explorer(["Lovely staff", "The bus was late"])
        >>> ex.codebook = Codebook({"Staff": "staff"})
        >>> ex.save("example_project.json")
        >>> load_results("example_project.json", ["Kind staff", "Too dear"]).codes.indicators
           Staff
        0      1
        1      0
        """
        return cast("termlens.Assignment", self._result("codes"))

    def __getattr__(self, name: str) -> object:
        """The results of an analysis that has no property here."""
        return self._result(name)

    def _result(self, name: str) -> object:
        for analysis in () if name == "state" else self.state.analyses:
            if name in analysis.results:
                return analysis.results[name](self.now)
        raise AttributeError(f"The results have no {name!r}.")

    def question(self, name: str) -> Results:
        """Give the results for another of the project's questions.

        Parameters
        ----------
        name : str
            Its column.

        Returns
        -------
        Results
            With that question's codebook and models.

        Examples
        --------
        >>> import pandas as pd
        >>> from termlens import explorer, load_results
        >>> df = pd.DataFrame({"likes": ["Lovely staff"], "dislikes": ["Dirty room"]})
        >>> explorer(df, ["likes", "dislikes"]).save("example_project.json")
        >>> load_results("example_project.json", df).question("dislikes").sentiment.scores.tolist()
        [-66.0]
        """
        if name not in self.state.questions:
            raise ValueError(f"{name!r:.80} is not one of the questions {self.state.questions}.")
        return replace(self, state=replace(self.state, text=name))

    def by_question(self) -> Iterator[tuple[str, Results]]:
        """Go through the questions, starting with this one.

        Returns
        -------
        iterator of (str, Results)
            The prefix that each question's columns have in ``to_frame``, and its results.

        Examples
        --------
        >>> import pandas as pd
        >>> from termlens import explorer, load_results
        >>> df = pd.DataFrame({"likes": ["Lovely staff"], "dislikes": ["Dirty room"]})
        >>> explorer(df, ["likes", "dislikes"]).save("example_project.json")
        >>> results = load_results("example_project.json", df)
        >>> {prefix: each.sentiment.scores.tolist() for prefix, each in results.by_question()}
        {'': [75.0], 'dislikes: ': [-66.0]}
        """
        yield "", self
        for name in self.state.questions:
            if name != self.state.text:
                yield f"{name}: ", self.question(name)

    def resumed(self) -> Results:
        """Internal: with a reopened project's fits in place of new ones that would be the same."""
        return replace(self, state=resumed(self.state, self.cache))

    def fitted(self) -> Results:
        """Internal: with every model in use brought up to date, for the question on screen."""
        return replace(self, state=with_models_fitted(self.state, self.cache, [self.state.text]))

    def to_frame(self) -> pd.DataFrame:
        """Give every row, with a column for each result of every question.

        Returns
        -------
        DataFrame
            As from ``Explorer.to_frame``. A result that cannot be had gives an
            ``ExportWarning``.

        Examples
        --------
        >>> from termlens import Lexicon, explorer, load_results
        >>> ex = explorer(["Snug fit", "Rude staff"], lexicon=Lexicon({"snug": 40}))
        >>> ex.save("example_project.json")
        >>> load_results("example_project.json", ["Very snug", "Not snug"]).to_frame().round()
                text  sentiment
        0  Very snug       52.0
        1   Not snug      -36.0
        """
        added, problems = self.columns()
        warn_of(problems)
        return joined(self.state.table.frame, added)

    def page_frame(self) -> pd.DataFrame:
        """Internal: as ``to_frame``, with only those of the table's columns that the page may
        use.
        """
        table = self.state.table
        shown = table.frame.loc[:, [str(name) in table.columns for name in table.frame]]
        if len(table.columns) < table.frame.shape[1]:
            shown = shown.reset_index(drop=True)
        return joined(shown, self.columns()[0])

    def columns(self) -> tuple[pd.DataFrame, list[str]]:
        """Give the columns that ``to_frame`` adds, with no warnings.

        Returns
        -------
        added : DataFrame
            A row for each of the table's, in order.
        problems : list of str
            A sentence on each result that could not be had, and each of ``caveats``.

        Examples
        --------
        >>> import pandas as pd
        >>> from termlens import explorer, load_results
        >>> df = pd.DataFrame({"likes": ["Lovely staff"], "dislikes": ["Dirty room"]})
        >>> explorer(df, ["likes", "dislikes"]).save("example_project.json")
        >>> results = load_results("example_project.json", df)
        >>> added, problems = results.columns()
        >>> list(added), problems
        (['sentiment', 'dislikes: sentiment'], [])
        """
        parts, problems = [], []
        for prefix, results in self.resumed().by_question():
            found, missing = results.fitted().gathered(lambda each, now: each.columns(now))
            parts += [table.add_prefix(prefix) for table in found]
            problems += [prefix + each for each in missing + results.caveats()]
        return pd.concat(parts, axis="columns"), problems

    def tables(self) -> tuple[dict[str, pd.DataFrame], list[str]]:
        """Give the result tables of the workbook.

        Returns
        -------
        tables : dict of str to DataFrame
            By title. Those of other questions start with their name.
        problems : list of str
            A sentence on each result that could not be had.

        Examples
        --------
        >>> from termlens import Lexicon, explorer, load_results
        >>> ex = explorer(["Snug fit", "Rude staff"], lexicon=Lexicon({"snug": 40}))
        >>> ex.save("example_project.json")
        >>> tables, problems = load_results("example_project.json", ["Snug, so snug"]).tables()
        >>> tables["Terms"]
           term  count  documents
        0  snug      2          1
        """
        tables: dict[str, pd.DataFrame] = {}
        problems = []
        for prefix, results in self.by_question():
            found, missing = results.gathered(lambda each, now: each.tables(now))
            tables |= {prefix + title: table for each in found for title, table in each.items()}
            problems += [prefix + each for each in missing]
        return tables, problems

    def caveats(self) -> list[str]:
        """Say where this question's results are less than a reader would expect.

        Returns
        -------
        list of str
            A sentence on each, such as that some rows have no lexicon.

        Examples
        --------
        >>> import textwrap
        >>> from termlens import explorer, load_results
        >>> texts = ["The staff were kind"] * 3 + [
        ...     "Het personeel was heel aardig en de kamer schoon"
        ... ]
        >>> explorer(texts, language="en").save("example_project.json")
        >>> print(textwrap.fill(*load_results("example_project.json", texts).caveats()))
        There is no built-in lexicon for Dutch (1 document), so only your own
        entries score them.
        """
        found, _ = self.gathered(lambda each, now: each.caveats(now))
        return [caveat for each in found for caveat in each]

    def gathered(self, part: Callable[[Analysis, Snapshot], Part]) -> tuple[list[Part], list[str]]:
        """Internal: something of each analysis, and why any could not give it."""
        found, problems = [], []
        for analysis in self.state.analyses:
            try:
                found.append(part(analysis, self.now))
            except ValueError as error:
                problems.append(f"No {analysis.subject}: {error}")
        return found, problems


def load_results(
    project: str | PathLike[str] | Mapping[str, object],
    df: Table,
    text: Hashable | None = None,
    *,
    meaning: Meaning = None,
) -> Results:
    """Apply a saved project to a table, with no widget.

    Parameters
    ----------
    project : str, path or dict
        A project file, which is only read, or its contents.
    df : DataFrame, or Polars or Arrow table
        The rows. Stored models are applied to them as they are. A list of texts will do too.
    text : str, optional
        The column of text, if it is not named as the project's is.
    meaning : bool, str, path or object with ``encode``, optional
        The project's sentence model, if that is your own object; or True to allow its download.

    Returns
    -------
    Results
        With ``sentiment``, ``drivers``, ``topics``, ``codes`` and ``to_frame``.

    Examples
    --------
    >>> from termlens import Codebook, explorer, load_results
    >>> ex = explorer(["Lovely staff", "The bus was late"])
    >>> ex.codebook = Codebook({"Staff": "staff"})
    >>> ex.save("example_project.json")
    >>> results = load_results("example_project.json", ["Rude staff", "Too dear"])
    >>> results.to_frame()[["text", "sentiment", "code: Staff"]].round()
             text  sentiment  code: Staff
    0  Rude staff      -79.0            1
    1    Too dear      -50.0            0
    """
    return Results.of(
        with_meaning(load_project(project, df, text), meaning, cache := Cache()), cache
    )


def warn_of(problems: list[str]) -> None:
    for problem in problems:
        warnings.warn(problem, ExportWarning, stacklevel=4)


def joined(table: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """Side by side, row for row. A column whose name a result takes gains "_original"."""
    taken, renames = {*table.columns, *added.columns}, {}
    for name in added.columns.intersection(table.columns):
        renames[name] = f"{name}_original"
        while renames[name] in taken:
            renames[name] += "_original"
    parts = [table.rename(columns=renames), added]
    whole = pd.concat([part.reset_index(drop=True) for part in parts], axis="columns")
    return whole.set_axis(table.index)
