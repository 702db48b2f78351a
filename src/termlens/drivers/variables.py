"""Columns of the table as columns of the design: controls, and predictors other than words."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.core.arrays import Ints
from termlens.core.inputs import Pairing, align, align_table, index_of
from termlens.tables.scales import Scale, label_of, read_scale

MISSING = "(missing)"
MOST_LEVELS = 300  # of one column; rarer levels share the baseline
MOST_VARIABLES = 1000
SECONDS_A_DAY = 86_400


@dataclass(frozen=True)
class Variable:
    """How one column is encoded.

    A number is one column, with ``mean`` where it is missing, and then an indicator of that if
    ``has_missing``. A category has an indicator for each of ``levels``; any other is the baseline.
    ``codes`` are the numbers that stood for no answer at the fit, and so do in any later table.
    """

    name: str
    levels: tuple[str, ...] | None = None
    mean: float = 0.0
    has_missing: bool = False
    codes: tuple[float, ...] = ()

    @property
    def labels(self) -> list[str]:
        if self.levels is not None:
            return [f"{self.name} = {level}" for level in self.levels]
        return [self.name, *[f"{self.name} {MISSING}"] * self.has_missing]

    def encode(self, column: "pd.Series[Any]") -> sparse.csc_array:
        if self.levels is not None:
            codes, labels = _categories(column)
            places = pd.Index(self.levels, dtype=object).get_indexer(labels)[codes]
            rows = np.flatnonzero(places >= 0)
            cells = np.ones(len(rows)), (rows, places[rows])
            return sparse.csc_array(cells, (len(column), len(self.levels)))
        if (scale := _amounts(column, self.codes)) is None:
            raise ValueError(
                f"Column {self.name!r} held numbers when the model was fitted, but holds text now. "
                "Convert it to numbers."
            )
        missing = ~np.isfinite(scale.values)
        filled = np.where(missing, self.mean, scale.values)
        return sparse.csc_array(np.column_stack([filled, missing][: 1 + self.has_missing]))


def as_table(given: Any, pairing: Pairing, name: str) -> pd.DataFrame:
    """A table, column, dict of columns or array, in the texts' order and with names as strings."""
    index = index_of(pairing)
    if given is None:
        return pd.DataFrame(index=index)
    if isinstance(given, dict):
        given = {key: align(values, pairing, f"{name}[{key!r}]") for key, values in given.items()}
        given = pd.DataFrame(given, index=index)
    elif isinstance(given, np.ndarray) and given.ndim == 2:
        given = align_table(given, pairing, name).add_prefix(f"{name} ")
    elif not isinstance(given, pd.DataFrame):
        column = align(given, pairing, name)
        given = column.to_frame(name if column.name is None else column.name)
    table = align_table(given, pairing, name).rename(columns=str)
    if not table.columns.is_unique:
        twice = table.columns[table.columns.duplicated()][0]
        raise ValueError(f"{name} has two columns named {twice!r}. Rename or drop one.")
    return table


def fit_variables(table: pd.DataFrame, name: str) -> tuple[Variable, ...]:
    variables = tuple(_fit_variable(str(label), column) for label, column in table.items())
    if (width := len(labels_of(variables))) > MOST_VARIABLES:
        raise ValueError(
            f"{name} makes {width:,} columns, counting each level of a category; the limit is "
            f"{MOST_VARIABLES:,}. Leave some out, or merge their levels."
        )
    return variables


def labels_of(variables: tuple[Variable, ...]) -> list[str]:
    return [label for variable in variables for label in variable.labels]


def encode(variables: tuple[Variable, ...], table: pd.DataFrame, name: str) -> sparse.csc_array:
    if absent := [variable.name for variable in variables if variable.name not in table]:
        raise ValueError(
            f"{name} lacks {', '.join(map(repr, absent))}, which the model was fitted with. "
            f"Pass {name} with the same columns."
        )
    parts = [variable.encode(table[variable.name]) for variable in variables]
    return sparse.hstack([sparse.csc_array((len(table), 0)), *parts], format="csc")


def code_notes(table: pd.DataFrame) -> list[str]:
    """How many rows of each numeric column have a code for no answer."""
    scales = (_fitted_amounts(column) for _, column in table.items())
    return [note for scale in scales if scale for note in scale.code_notes]


def _fitted_amounts(column: "pd.Series[Any]") -> Scale | None:
    return None if isinstance(column.dtype, pd.CategoricalDtype) else _amounts(column)


def _fit_variable(name: str, column: "pd.Series[Any]") -> Variable:
    if (scale := _fitted_amounts(column)) is not None:
        known = np.isfinite(scale.values)
        mean = float(scale.values[known].mean()) if known.any() else 0.0
        return Variable(name, None, mean, not known.all(), scale.codes)
    codes, labels = _categories(column)
    sizes = pd.Series(np.bincount(codes, minlength=len(labels))).groupby(labels.to_numpy()).sum()
    # A level that one row has would fit that row's outcome exactly, and adjust nothing.
    common = sizes[sizes > 1].sort_values(ascending=False, kind="stable")
    return Variable(name, tuple(common.index[1 : MOST_LEVELS + 1]))


def _amounts(column: "pd.Series[Any]", codes: tuple[float, ...] | None = None) -> Scale | None:
    """The column as numbers, dates in days; None if it holds categories.

    A scale in words alone counts as categories, which assume nothing about its steps.
    """
    if column.dtype.kind == "M":
        column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")
    if column.dtype.kind == "m":
        column, codes = column.dt.total_seconds() / SECONDS_A_DAY, ()
    scale = read_scale(column, codes=codes)
    return scale if scale.is_numeric and not scale.in_words else None


def _categories(column: "pd.Series[Any]") -> tuple[Ints, "pd.Index[Any]"]:
    try:
        codes, distinct = pd.factorize(column)
    except TypeError as error:
        raise TypeError(
            f"Column {column.name!r} holds lists; give one number or category for each text."
        ) from error
    labels = pd.Index([*(label_of(value) or MISSING for value in distinct), MISSING], dtype=object)
    return codes % len(labels), labels
