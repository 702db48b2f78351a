"""Tables that stay in the kernel and reach the page a sorted, searched slice at a time."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Literal, NotRequired, TypedDict, TypeVar

import numpy as np
import pandas as pd
from msgspec import Meta

from termlens.core.arrays import Ints
from termlens.engine.messages import Count, Download
from termlens.tables.csv_export import table_csv

Row = TypeVar("Row")
LONG_PAGE = 40  # rows of a table that has a view to itself: enough to fill a tall screen


@dataclass(frozen=True)
class Column:
    """``kind`` picks the format: a "score" shows its sign, and "p" is a p- or q-value.

    ``help`` explains the column on hover or focus. ``bar`` draws each value's size behind it.
    """

    key: str
    label: str
    kind: Literal["text", "count", "number", "score", "percent", "p"] = "text"
    help: str = ""
    bar: bool = False


@dataclass(frozen=True)
class Paging:
    """How the reader has asked to see a table. With no ``sort``, rows keep the order given."""

    page: Count = 0
    sort: str | None = None
    descending: bool = True
    search: Annotated[str, Meta(max_length=200)] = ""


class Base(TypedDict):
    """How many documents a figure rests on."""

    documents: int
    weighted_base: float
    small_base: NotRequired[bool]


class TableData(TypedDict, Generic[Row]):
    """A page of a table. ``Row`` is a ``TypedDict`` of the columns that the page's code reads."""

    name: str
    columns: Sequence[Column]
    rows: Collection[Row]
    total: int
    size: int
    peaks: dict[str, float | None]
    paging: Paging
    of_rows: bool


@dataclass(frozen=True, eq=False)
class _Listing:
    """Every row that a table's search finds, and the order in which they are shown."""

    frame: pd.DataFrame
    order: Ints
    columns: Sequence[Column]
    of_rows: bool

    def as_shown(self) -> pd.DataFrame:
        """The drawn columns under their headings, with shares as percentages.

        A table that the page lays out itself names no columns, and is given whole.
        """
        rows = self.frame.iloc[self.order].reset_index(drop=True)
        if not self.columns:
            return rows
        return pd.concat(
            [
                (100 * rows[each.key].astype(float)).round(10).rename(f"{each.label}, %")
                if each.kind == "percent"
                else rows[each.key].rename(each.label)
                for each in self.columns
            ],
            axis=1,
        )


class Tables:
    """Makes the pages of one rendering's tables, and keeps all their pages for download."""

    def __init__(self, paging: Mapping[str, Paging]) -> None:
        self._paging = paging
        self._listings: dict[str, _Listing] = {}

    def __call__(
        self,
        name: str,
        frame: pd.DataFrame,
        columns: Sequence[Column],
        *,
        size: int = 15,
        of_rows: bool = False,
    ) -> TableData[Any]:
        """A page of ``frame``. All its columns travel, and ``columns`` are drawn.

        Search reads the first text column. A table ``of_rows`` has a row for each document,
        so it can be downloaded only where rows may be exported.
        """
        paging = self._paging.get(name, Paging())
        peaks = {column.key: frame[column.key].abs().max() for column in columns if column.bar}
        searched = next((column.key for column in columns if column.kind == "text"), None)
        if searched and (wanted := paging.search.strip().replace("’", "'")):
            frame = frame[
                frame[searched]
                .astype("string")
                .str.contains(wanted, case=False, regex=False, na=False)
            ]
        page = min(paging.page, max(len(frame) - 1, 0) // size)
        order = np.arange(len(frame))
        if paging.sort in [column.key for column in columns]:
            keys = frame[paging.sort].reset_index(drop=True)
            keys = keys.sort_values(ascending=not paging.descending, kind="stable")
            order = keys.index.to_numpy()
        self._listings[name] = _Listing(frame, order, columns, of_rows)
        return {
            "name": name,
            "columns": columns,
            "rows": frame.iloc[order[page * size : (page + 1) * size]],
            "total": len(frame),
            "size": size,
            "peaks": peaks,
            "paging": Paging(page, paging.sort, paging.descending, paging.search),
            "of_rows": of_rows,
        }

    def download(self, name: str, rows_allowed: bool) -> Download:
        if name not in self._listings:
            raise ValueError(f"No table named {name!r:.80} is on screen.")
        listing = self._listings[name]
        if listing.of_rows and not rows_allowed:
            raise ValueError("This explorer is read-only, so its rows cannot be downloaded.")
        return csv_download(name, listing.as_shown())


def csv_download(name: str, frame: pd.DataFrame) -> Download:
    return Download(f"{name}.csv", table_csv(frame))
