"""Read a coded column: one code an answer, several, or none yet."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from termlens.coding.codeframe import MOST_CODES, SEPARATOR
from termlens.core.arrays import Bools, Ints
from termlens.core.indicators import read_indicators
from termlens.core.inputs import Pairing, align, align_table
from termlens.core.labels import commonest_spellings, label_key
from termlens.tables.tick_boxes import split_answers

CodeValue = str | bool | int | float
Listed = list[list[CodeValue] | None]  # the codes in each different cell; None if it is blank

_SEMICOLON = re.compile(r"(?<!&amp);(?![^()]*\))")  # outside brackets


@dataclass(frozen=True, eq=False)
class Labels:
    """The codes of some answers.

    ``rows`` are the positions of the coded answers, and ``given`` has a row for each of them and
    a column for each of ``codes``. An answer may be coded and yet have no code.
    """

    codes: tuple[CodeValue, ...]
    rows: Ints
    given: Bools

    @property
    def multiple(self) -> bool:
        return bool((self.given.sum(axis=1) != 1).any())

    def take(self, keep: Ints | Bools) -> "Labels":
        return Labels(self.codes, self.rows[keep], self.given[keep])

    def of(self, row: int) -> list[str]:
        """The codes of the answer in one position."""
        return [str(self.codes[at]) for at in np.flatnonzero(self.given[self.rows == row])]

    def combined(self, new_names: Mapping[str, str]) -> "Labels":
        """With some codes renamed, and those that then share a name made one."""
        if not new_names:
            return self
        names = np.array([new_names.get(name, name) for name in self.names], object)
        codes = tuple(dict.fromkeys(names))
        given = [self.given[:, names == code].any(axis=1) for code in codes]
        return Labels(codes, self.rows, np.column_stack(given))

    def spelled_as(self, names: Iterable[str]) -> "Labels":
        """With each code that is one of ``names`` but for case or spacing spelled as there."""
        known, own = list(names), self.names
        spare = {label_key(name): name for name in known if name not in own}
        codes = [code if code in known else spare.pop(label_key(code), code) for code in self.codes]
        return replace(self, codes=tuple(codes))

    @property
    def names(self) -> list[str]:
        return [str(code) for code in self.codes]


def read_labels(
    codes: Any, pairing: Pairing, name: str = "codes", known: Collection[str] = ()
) -> Labels:
    """From a column of codes, lists of codes or ``a|b`` text, or from a table of 0/1 columns.

    Other marks, as in "Price; Speed", may separate codes too, but not inside a ``known`` name.
    """
    if isinstance(codes, Labels):
        return codes
    if isinstance(codes, np.ndarray) and codes.ndim == 2:
        codes = align_table(codes, pairing, name)
    if isinstance(codes, pd.DataFrame) and codes.shape[1] == 1:
        column = codes.iloc[:, 0]
        codes = codes if column.dropna().isin([0, 1]).all() else column
    if isinstance(codes, pd.DataFrame):
        table = align_table(codes, pairing, name)
        _check_size(table.shape[1], name)
        rows = np.flatnonzero(table.notna().any(axis=1))
        return Labels(tuple(map(_plain, table.columns)), rows, read_indicators(table, name)[rows])
    cells = align(codes, pairing, name)
    try:
        pattern_of, patterns = pd.factorize(cells)
    except (TypeError, NotImplementedError):  # lists cannot be hashed
        pattern_of, patterns = pd.factorize(cells.astype(object).map(_hashable))
    listed = _listed(patterns, pattern_of, known)
    sizes = Counter[CodeValue]()
    for each, size in zip(listed, np.bincount(pattern_of + 1)[1:].tolist(), strict=True):
        sizes.update(dict.fromkeys(each or (), size))
    spellings = sorted(sizes, key=lambda code: (isinstance(code, str), code))
    usual = commonest_spellings(spellings, np.array([sizes[code] for code in spellings]))
    usual, places = np.unique(usual, return_inverse=True)
    _check_size(len(usual), name)
    ordered = [spellings[at] for at in usual]
    columns = dict(zip(spellings, places.tolist(), strict=True))
    given = np.zeros((len(listed), len(ordered)), bool)
    for pattern, each in enumerate(listed):
        given[pattern, [columns[code] for code in each or ()]] = True
    rows = np.flatnonzero(np.array([*(each is not None for each in listed), False])[pattern_of])
    return Labels(tuple(ordered), rows, given[pattern_of[rows]])


def joined_codes(given: Bools, names: list[str]) -> "np.ndarray[Any, Any]":
    """Each row's codes as ``a|b`` text, which is empty where it has none."""
    if not given.size:
        return np.full(len(given), "", object)
    packed = np.ascontiguousarray(np.packbits(given, axis=1))
    _, firsts, which = np.unique(packed.view(f"V{packed.shape[1]}")[:, 0], True, True)
    listed = np.array(names, object)
    return np.array([SEPARATOR.join(listed[row]) for row in given[firsts]], object)[which]


def _hashable(cell: Any) -> Any:
    return tuple(cell) if pd.api.types.is_list_like(cell) else cell


def _codes_in(cell: Any) -> list[CodeValue] | None:
    """The codes in a cell, or None if it is blank. An empty list says that no code applies."""
    if pd.api.types.is_list_like(cell):
        return [code for part in cell if not pd.isna(part) for code in _codes_in(part) or ()]
    if isinstance(cell, str):
        return [part.strip() for part in cell.split(SEPARATOR) if part.strip()] or None
    return [_plain(cell)]


def _listed(patterns: Any, pattern_of: Ints, known: Collection[str]) -> Listed:
    """Text is cut at | and ;, and at other marks if it shows itself to be a tick-box column.

    A comma also separates codes that are all ``known``. The entries of a list are cut only at |.
    """
    names, listed = {label_key(name) for name in known}, [*map(_codes_in, patterns)]
    texts = [each if isinstance(each, str) else None for each in patterns]
    cells = pd.Series(pd.array(texts, "string").take(pattern_of, allow_fill=True))
    ticked: dict[str, list[str]] = {}
    if not any(each and len(each) > 1 for each in listed) and (found := split_answers(cells)):
        ticked = dict(zip(map(str.strip, cells.dropna().unique()), found[1], strict=True))

    def split(code: str) -> list[str]:
        if label_key(code) in names:
            return [code]
        if all(label_key(part) in names for part in code.split(",")):
            return [part.strip() for part in code.split(",")]
        parts = (
            part.strip() for each in ticked.get(code, [code]) for part in _SEMICOLON.split(each)
        )
        return [*filter(None, parts)]

    return [
        [part for code in each for part in split(str(code))] or None if each and text else each
        for each, text in zip(listed, texts, strict=True)
    ]


def _plain(value: Any) -> CodeValue:
    """A code as JSON can hold it. Missing cells turn 3 into 3.0, and this turns it back."""
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if isinstance(value, CodeValue) else str(value)


def _check_size(n_codes: int, name: str) -> None:
    if n_codes > MOST_CODES:
        raise ValueError(
            f"{name} has {n_codes:,} different codes, and the limit is {MOST_CODES}. "
            "Choose a column of categories, or merge the rare ones."
        )
