"""What an analysis says of each document: a number, or tags such as a topic or codes.

Filtering, sorting, colouring, comparing, predictors, exports and replay all work from these.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.compare.grouping import Groups
from termlens.core.arrays import Bools, Floats, Ints
from termlens.core.matrices import one_hot
from termlens.engine.cache import Snapshot, derived_many
from termlens.engine.filters import Filter
from termlens.engine.stored import Stored


@dataclass(frozen=True, eq=False)
class Items:
    """``matrix`` is documents by items, with an entry wherever a document has the item.

    For features the entry is the score about it, or NaN if it is only mentioned.
    """

    names: list[str]
    matrix: sparse.csr_array

    @staticmethod
    def of_members(names: list[str], members: Ints) -> "Items":
        """From each document's place in ``names``, or -1."""
        return Items(names, one_hot(members, len(names)))

    @property
    def members(self) -> Ints:
        """Each document's first item, or -1."""
        members, starts = np.full(self.matrix.shape[0], -1), self.matrix.indptr
        having = np.diff(starts) > 0
        members[having] = self.matrix.indices[starts[:-1][having]]
        return members

    @property
    def indicators(self) -> pd.DataFrame:
        matrix = self.matrix
        ones = sparse.csr_array(
            (np.ones(matrix.nnz, np.int8), matrix.indices, matrix.indptr), matrix.shape
        )
        return pd.DataFrame(ones.toarray(), columns=self.names)

    def rows(self, name: str, scored: bool = False) -> Bools:
        """Whether each document has an item; none has one that is no longer there."""
        mask = np.zeros(self.matrix.shape[0], bool)
        if name in self.names:
            entries = np.flatnonzero(self.matrix.indices == self.names.index(name))
            if scored:
                entries = entries[~np.isnan(self.matrix.data[entries])]
            mask[np.searchsorted(self.matrix.indptr, entries, "right") - 1] = True
        return mask


@dataclass(frozen=True)
class Number:
    """A number for each row, NaN where there is none. ``key`` names its exported column.

    A ``signed`` one is a score from -100 to 100. A ``minor`` one is only filtered on and exported.
    ``extremes`` are the words for its two orders, lowest first.
    """

    key: str
    title: str
    values: Callable[[Snapshot], Floats]
    signed: bool = False
    minor: bool = False
    exported: bool = True
    extremes: tuple[str, str] | None = None

    @property
    def orders(self) -> tuple[str, str]:
        name = self.title.lower()
        return self.extremes or (f"Lowest {name} first", f"Highest {name} first")

    def columns(self, now: Snapshot) -> pd.DataFrame:
        return pd.DataFrame({self.key: self.values(now)})


@dataclass(frozen=True)
class Tags:
    """Named things that a document has: one at most if ``exclusive``, or else any number.

    ``filter`` gives the rule for one of them, where it can highlight or rank the documents too;
    ``marks`` gives one that serves only to highlight. ``untagged`` names having none.
    ``estimates`` gives corrected shares by group, where counting the documents would mislead.
    """

    key: str
    title: str
    items: Callable[[Snapshot], Items]
    exclusive: bool = False
    minor: bool = False
    exported: bool = True
    filter: Callable[[Snapshot, str], Filter] | None = None
    marks: Callable[[str], Filter] | None = None
    untagged: str = "None"
    estimates: Callable[[Snapshot, Groups], pd.DataFrame | None] | None = None
    of_copies: bool = False  # its documents are copies by nature, and their number is the point

    def columns(self, now: Snapshot) -> pd.DataFrame:
        found = items(now, self.key)
        if not self.exclusive:
            return found.indicators.add_prefix(f"{self.key}: ")
        named = pd.Categorical.from_codes(found.members, pd.Index(found.names))
        return pd.DataFrame({self.key: named})


Variable = Number | Tags
Kind = TypeVar("Kind", Number, Tags)


class Encoder(Stored):
    """Predictors that were learned from the rows, and so are stored with a model that uses them."""

    def table(self, now: Snapshot) -> pd.DataFrame:
        raise NotImplementedError


@dataclass(frozen=True)
class Predictor:
    """Columns that a model can select from, named as the screen shows them.

    Give ``table``; or ``learn``, if held-out rows must have no part in making the columns. It is
    given the training rows, or None for all.
    """

    key: str
    title: str
    table: Callable[[Snapshot], pd.DataFrame] | None = None
    learn: Callable[[Snapshot, Bools | None], Encoder] | None = None
    available: bool = True

    @staticmethod
    def of(variable: Variable) -> "Predictor":
        def table(now: Snapshot) -> pd.DataFrame:
            if isinstance(variable, Number):
                return pd.DataFrame({variable.title: variable.values(now)})
            return items(now, variable.key).indicators.add_prefix(f"{variable.title}: ")

        return Predictor(variable.key, variable.title, table)


def variables(now: Snapshot, kind: type[Kind], minor: bool = False) -> dict[str, Kind]:
    """Every analysis's variables of one kind, by key; the ``minor`` ones only if asked for."""
    listed = (each for analysis in now.state.analyses for each in analysis.variables(now))
    return {each.key: each for each in listed if isinstance(each, kind) and minor >= each.minor}


def find(now: Snapshot, kind: type[Kind], key: str) -> Kind | None:
    """It depends on its own analysis's settings alone, so other edits leave its readers be."""
    analyses, peek = now.state.analyses, now.unrecorded()
    owners = [one for one in analyses if any(each.key == key for each in one.variables(peek))]
    listed = (each for analysis in owners or analyses for each in analysis.variables(now))
    return next((each for each in listed if isinstance(each, kind) and each.key == key), None)


def variable(now: Snapshot, kind: type[Kind], key: str) -> Kind:
    if (found := find(now, kind, key)) is None:
        raise ValueError(f"There is no result named {key!r:.80} here.")
    return found


def predictors(now: Snapshot) -> dict[str, Predictor]:
    return {each.key: each for analysis in now.state.analyses for each in analysis.predictors(now)}


@derived_many
def items(now: Snapshot, key: str) -> Items:
    return variable(now, Tags, key).items(now)
