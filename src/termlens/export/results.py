"""An exploration's results over all of its rows and questions, as columns and tables."""

import math
import warnings
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, TypeVar

import pandas as pd

from termlens.engine.analysis import Analysis
from termlens.engine.cache import Cache, Snapshot
from termlens.engine.fitting import with_models_fitted
from termlens.engine.meaning import with_meaning
from termlens.engine.state import State
from termlens.project.loading import load_project
from termlens.text.meaning.choice import Meaning

Part = TypeVar("Part")


class ExportWarning(UserWarning):
    """Part of an export could not be made, and the rest was."""


@dataclass(frozen=True)
class Results:
    """One state with nothing selected, so that edits made meanwhile do not reach an export.

    Each analysis's results for the question on screen are attributes, such as ``drivers``.
    """

    state: State
    cache: Cache

    @staticmethod
    def of(state: State, cache: Cache | None = None) -> "Results":
        cache = Cache() if cache is None else cache
        state = replace(state, term=None, feature=None, filters=(), lens=None, as_of=math.inf)
        return Results(state, cache)

    @property
    def now(self) -> Snapshot:
        return Snapshot(self.state, self.cache)

    def __getattr__(self, name: str) -> Any:
        for analysis in () if name == "state" else self.state.analyses:
            if name in analysis.results:
                return analysis.results[name](self.now)
        raise AttributeError(f"The results have no {name!r}.")

    def question(self, name: str) -> "Results":
        """The results for another of the questions."""
        if name not in self.state.questions:
            raise ValueError(f"{name!r:.80} is not one of the questions {self.state.questions}.")
        return replace(self, state=replace(self.state, text=name))

    def by_question(self) -> Iterator[tuple[str, "Results"]]:
        """The question on screen and then the others, each with the prefix for its results."""
        yield "", self
        for name in self.state.questions:
            if name != self.state.text:
                yield f"{name}: ", self.question(name)

    def fitted(self) -> "Results":
        """With every model in use brought up to date, for the question on screen."""
        return replace(self, state=with_models_fitted(self.state, self.cache, [self.state.text]))

    def to_frame(self) -> pd.DataFrame:
        """The table with a column for each result. One that cannot be had gives a warning."""
        added, problems = self.columns()
        warn_of(problems)
        return joined(self.state.table.frame, added)

    def page_frame(self) -> pd.DataFrame:
        """As ``to_frame``, with only those of the table's columns that the page may use."""
        table = self.state.table
        shown = table.frame.loc[:, [str(name) in table.columns for name in table.frame]]
        if len(table.columns) < table.frame.shape[1]:
            shown = shown.reset_index(drop=True)
        return joined(shown, self.columns()[0])

    def columns(self) -> tuple[pd.DataFrame, list[str]]:
        """The columns that results add, and a sentence on each result that is missing."""
        parts, problems = [], []
        for prefix, results in self.by_question():
            found, missing = results.fitted().gathered(lambda each, now: each.columns(now))
            parts += [table.add_prefix(prefix) for table in found]
            problems += [prefix + each for each in missing + results.caveats()]
        return pd.concat(parts, axis="columns"), problems

    def tables(self) -> tuple[dict[str, pd.DataFrame], list[str]]:
        """The result tables by title, and a sentence on each result that is missing."""
        tables: dict[str, pd.DataFrame] = {}
        problems = []
        for prefix, results in self.by_question():
            found, missing = results.gathered(lambda each, now: each.tables(now))
            tables |= {prefix + title: table for each in found for title, table in each.items()}
            problems += [prefix + each for each in missing]
        return tables, problems

    def caveats(self) -> list[str]:
        found, _ = self.gathered(lambda each, now: each.caveats(now))
        return [caveat for each in found for caveat in each]

    def gathered(self, part: Callable[[Analysis, Snapshot], Part]) -> tuple[list[Part], list[str]]:
        """Something of each analysis, and why any could not give it."""
        found, problems = [], []
        for analysis in self.state.analyses:
            try:
                found.append(part(analysis, self.now))
            except ValueError as error:
                problems.append(f"No {analysis.subject}: {error}")
        return found, problems


def load_results(
    project: str | PathLike[str] | Mapping[str, Any],
    df: object,
    text: Hashable | None = None,
    *,
    meaning: Meaning = None,
) -> Results:
    """A saved project's results on a table, with no widget.

    Parameters
    ----------
    project : a project file, which is only read, or its contents as a dict.
    df : the table. Stored models are applied to it as they are.
    text : the column of text, if it is not named as the project's is.
    meaning : the sentence model, if the project's is your own, or True to allow its download.

    Returns
    -------
    Results
        ``.sentiment``, ``.drivers``, ``.topics``, ``.codes`` and ``.to_frame()`` are as the
        explorer's. ``.question(name)`` gives the same for another question.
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
