"""Split the cells of a tick-all-that-apply question, such as "1,2" or "Price; Speed".

A separator alone proves nothing: "Smith, John" is one label. Answers show themselves by turning up
alone and in different company.
"""

import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from termlens.core.arrays import Ints
from termlens.core.labels import label_key
from termlens.tables.scales import label_of

JUDGED_CELLS = 400  # the commonest different cells decide for the column
MOST_ANSWERS = 500
_LONGEST_CELL = 2000
_MOSTLY = 0.6  # of the rows with a separator
# Each separator, where it stands outside brackets and is no mark of thousands.
_SEPARATORS = {
    mark: re.compile(rf"(?:{pattern})(?![^()]*\))")
    for mark, pattern in {";": ";", "|": r"\|", "\n": "\n", ",": r",(?!\d{3}\b)|(?<!\d),"}.items()
}
_CODE = re.compile(r"[1-9]\d?|0")

Cells = list[tuple[list[str], int]]  # the parts of each different cell, and its number of rows


def split_answers(column: "pd.Series[Any]") -> tuple[Ints, list[list[str]]] | None:
    """Each row's place among the different cells, or -1, and the answers in each of those cells.

    It is None for a column that holds one answer a row.
    """
    if column.dtype.kind not in "OU":
        return None
    try:
        rows, distinct = pd.factorize(column)
    except TypeError:
        rows, distinct = pd.factorize(column.map(_as_text, na_action="ignore"))
    sizes = np.bincount(rows + 1, minlength=len(distinct) + 1)[1:]
    commonest = np.argsort(-sizes, kind="stable")[:JUDGED_CELLS]
    judged, sizes = [_as_text(cell) for cell in distinct[commonest]], sizes[commonest]
    if judged and all(_listed(cell) is not None for cell in judged):
        return rows, [_listed(text) or _parts(text, ";") for text in map(_as_text, distinct)]
    for mark in _SEPARATORS:
        if not any(mark in cell for cell in judged):
            continue
        cells = [(_parts(cell, mark), int(size)) for cell, size in zip(judged, sizes, strict=True)]
        bound = _bound_pairs(cells) if mark == "," else set()
        if _are_answers([(_rejoined(parts, bound), size) for parts, size in cells], mark):
            return rows, [_rejoined(_parts(_as_text(cell), mark), bound) for cell in distinct]
    return None


def _as_text(cell: object) -> str:
    if isinstance(cell, list | tuple | set | frozenset | np.ndarray):
        return json.dumps([label_of(each) for each in cell if each is not None])
    return cell if isinstance(cell, str) else label_of(cell)


def _listed(cell: str) -> list[str] | None:
    """The entries of a list, which a JSON file or a cell that is a list gives in brackets."""
    if cell.startswith("["):
        with suppress(ValueError, RecursionError):
            return [label for label in map(label_of, json.loads(cell)) if label]
    return None


def _parts(cell: str, mark: str) -> list[str]:
    parts = _SEPARATORS[mark].split(cell) if len(cell) < _LONGEST_CELL else [cell]
    return [part for part in map(str.strip, parts) if part and part != "[]"]


def _bound_pairs(cells: Cells) -> set[tuple[str, str]]:
    """The neighbours that are one answer with a comma in it, as "Equifax" and "Inc." are."""
    uses = Counter(part for parts, _ in cells for part in parts)
    pairs = Counter(pair for parts, _ in cells for pair in pairwise(parts))
    opening = {parts[0] for parts, _ in cells if parts}
    return {
        (first, second)
        for (first, second), count in pairs.items()
        if count == uses[first] > 1 and second not in opening and not first.isdigit()
    }


def _rejoined(parts: list[str], bound: set[tuple[str, str]]) -> list[str]:
    answers = parts[:1]
    for pair in pairwise(parts):
        if pair in bound:
            answers[-1] += f", {pair[1]}"
        else:
            answers.append(pair[1])
    return answers


def _are_answers(cells: Cells, mark: str) -> bool:
    distinct = {part for parts, _ in cells for part in parts}
    if len(distinct) > MOST_ANSWERS or all(len(parts) < 2 for parts, _ in cells):
        return False
    keys = {part: label_key(part) for part in distinct}
    cells = [([keys[part] for part in parts], size) for parts, size in cells]
    several = [(parts, size) for parts, size in cells if len(parts) > 1]
    if all(map(_CODE.fullmatch, keys)):
        return mark != "," or not _are_decimals([parts for parts, _ in several])
    alone = {parts[0] for parts, _ in cells if len(parts) == 1}
    # A surname is always first and a state always last, but an answer can be either.
    moving = {parts[0] for parts, _ in several} & {p for parts, _ in several for p in parts[1:]}
    free = alone | moving

    def mostly(some: set[str], least: int) -> bool:
        rows = sum(size for parts, size in several if len(some.intersection(parts)) >= least)
        return rows >= _MOSTLY * sum(size for _, size in several)

    return mostly(free, 2 if mark == "," else 1) or mostly(moving, 1)


def _are_decimals(cells: Sequence[list[str]]) -> bool:
    """Whether cells such as "3,5" are numbers: nobody ticks a box twice, or only ever adds 5."""
    if any(len(parts) > 2 for parts in cells):
        return False
    endings = {second for _, second in cells}
    twice = any(first == second for first, second in cells)
    return twice or "0" in endings or (endings == {"5"} and len(cells) > 1)
