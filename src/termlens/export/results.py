"""An exploration's results over all of its rows, as columns and tables."""

import warnings
from collections.abc import Hashable
from dataclasses import dataclass, replace
from os import PathLike
from typing import TYPE_CHECKING

import pandas as pd

from termlens.analyses.codes import outputs as codes
from termlens.analyses.codes.results import assignment
from termlens.analyses.compare import outputs as compare
from termlens.analyses.drivers import outputs as drivers
from termlens.analyses.drivers.results import drivers as current_drivers
from termlens.analyses.sentiment import outputs as sentiment
from termlens.analyses.sentiment.results import ScoresWithheld, overall
from termlens.analyses.terms.results import term_list
from termlens.analyses.topics import outputs as topics
from termlens.analyses.topics.results import fitted as fitted_topics
from termlens.analyses.topics.results import topics as current_topics
from termlens.coding.assignment import Assignment
from termlens.engine.cache import Cache, Snapshot
from termlens.engine.project.loading import load_project
from termlens.engine.state import State
from termlens.sentiment.scores import SentimentScores

if TYPE_CHECKING:
    from termlens.drivers.result import TermSelection
    from termlens.topics.results import Topics

COLUMNS = {
    "sentiment": sentiment.columns,
    "predictions": drivers.columns,
    "topics": topics.columns,
    "codes": codes.columns,
}
TABLES = {
    "terms": lambda now: {"Terms": term_list(now)},
    "sentiment": sentiment.tables,
    "drivers": drivers.tables,
    "topics": topics.tables,
    "codes": codes.tables,
    "comparisons": compare.tables,
}


class ExportWarning(UserWarning):
    """Part of an export could not be made, and the rest was."""


@dataclass(frozen=True)
class Results:
    """One state with nothing selected, so that edits made meanwhile do not reach an export."""

    state: State
    cache: Cache

    @staticmethod
    def of(state: State, cache: Cache | None = None) -> "Results":
        """Topics that have only been looked at count as in use."""
        cache = Cache() if cache is None else cache
        state = replace(state, term=None, feature=None, filters=(), lens=None)
        if fitted_topics.was_asked(cache):
            state = replace(state, topics=replace(state.topics, saved=True))
        return Results(state, cache)

    @property
    def now(self) -> Snapshot:
        return Snapshot(self.state, self.cache)

    @property
    def sentiment(self) -> SentimentScores:
        return overall(self.now)

    @property
    def drivers(self) -> "TermSelection":
        return current_drivers(self.now)

    @property
    def topics(self) -> "Topics":
        return current_topics(self.now)

    @property
    def codes(self) -> Assignment:
        return assignment(self.now)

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
        for subject, columns in COLUMNS.items():
            try:
                parts.append(columns(self.now))
            except ValueError as error:
                problems.append(f"No {subject}: {error}")
        return pd.concat(parts, axis="columns"), problems + self.withheld()

    def withheld(self) -> list[str]:
        """Why no row has a sentiment score, if the text is not in the lexicon's language."""
        try:
            overall(self.now)
        except ScoresWithheld as error:
            return [str(error)]
        return []

    def tables(self) -> tuple[dict[str, pd.DataFrame], list[str]]:
        """The result tables by title, and a sentence on each result that is missing."""
        found: dict[str, pd.DataFrame] = {}
        problems = []
        for subject, tables in TABLES.items():
            try:
                found |= tables(self.now)
            except ValueError as error:
                problems.append(f"No {subject}: {error}")
        return found, problems


def load_results(project: str | PathLike[str], df: object, text: Hashable | None = None) -> Results:
    """A saved project's results on a table, with no widget. The file is only read.

    ``.sentiment``, ``.drivers``, ``.topics``, ``.codes`` and ``.to_frame()`` are as the explorer's.
    """
    return Results.of(load_project(project, df, text))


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
