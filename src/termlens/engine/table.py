"""The analyst's table, and which of its columns the page may see."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.errors import InputError
from termlens.core.inputs import check_shape
from termlens.tables.arrow import simplified, with_exact_ids
from termlens.tables.dates import looks_like_dates
from termlens.tables.names import column_named
from termlens.tables.tick_boxes import split_answers
from termlens.text.strings import as_strings

Kind = Literal["text", "category", "number", "date"]

SAMPLE_ROWS = 2000  # rows read to judge what a column holds
MOST_LEVELS = 50  # a column of strings with more, mostly distinct and wordy, is free text


@dataclass(frozen=True, eq=False)
class Table:
    """``frame`` is a private copy. ``columns`` names, as strings, those that the page may use."""

    frame: pd.DataFrame
    columns: tuple[str, ...]
    name: str = ""  # of its file, if that is known

    @staticmethod
    def of(df: object, name: str = "") -> "Table":
        frame = as_frame(df)
        whole = Table(frame, tuple(map(str, frame.columns)), name)
        check_shape("df", *frame.shape)
        if repeated := [each for each, times in Counter(whole.columns).items() if times > 1]:
            fault = f"has more than one column named {repeated[0]!r}. Rename them."
            raise InputError(f"df {fault}", f"{whole._title} {fault}")
        if not len(frame):
            raise ValueError("df has no rows. Check the file or the filter that it came from.")
        return whole

    @property
    def _title(self) -> str:
        return repr(self.name) if self.name else "The table"

    def showing(self, columns: Iterable[object]) -> "Table":
        wanted = {self.check("columns", name) for name in columns}
        return Table(self.frame, tuple(name for name in self.columns if name in wanted), self.name)

    def __len__(self) -> int:
        return len(self.frame)

    def check(self, argument: str, name: object) -> str:
        """The name of a column that the page may use."""
        if not pd.api.types.is_hashable(name):
            raise TypeError(f"{argument} is a {type(name).__name__}; give the name of a column.")
        return (
            str(name) if str(name) in self._served else column_named(argument, name, self.columns)
        )

    def column(self, name: str) -> "pd.Series[Any]":
        """A column with the table's own index. One that the page may not use is refused."""
        name = self.check("column", name)
        column = self.frame.iloc[:, self._positions[name]]
        if name not in self._simplified:
            self._simplified[name] = simplified(column)
        return column if (simpler := self._simplified[name]) is None else simpler.copy(deep=False)

    @cached_property
    def labels(self) -> dict[str, str]:
        """The wording of the question behind each column that has one."""
        given = self.frame.attrs.get("labels")
        labels = {str(name): given[name] for name in given} if isinstance(given, dict) else {}
        return {name: str(labels[name]) for name in self.columns if labels.get(name)}

    def likeliest_questions(self) -> tuple[str, ...]:
        """The columns of text that were chosen on reading the file, or else the likeliest one."""
        chosen = self.frame.attrs.get("questions")
        listed = map(str, chosen) if isinstance(chosen, list) else ()
        return tuple(name for name in listed if name in self._served) or (self.likeliest_text(),)

    def named(self, *kinds: Kind) -> list[str]:
        """The columns of some kinds, in the table's order."""
        return [name for name in self.columns if self.kinds[name] in kinds]

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {name: self._kind(name) for name in self.columns}

    def likeliest_text(self) -> str:
        """The column that looks most like free text."""
        scores = self._wordiness
        ranked = sorted((name for name in scores if scores[name]), key=lambda name: -scores[name])
        for name in ranked:
            if not looks_like_dates(sample := self._sample(name)) and (
                name == ranked[-1] or not split_answers(sample)
            ):
                return name
        fault = (
            f"has no column of text among {', '.join(map(repr, self.columns[:20])) or 'none'}: "
            "they hold only numbers, dates or nothing."
        )
        raise InputError(
            f"df {fault} Pass a table with written text, or name its column with text=.",
            f"{self._title} {fault} Open one with written text.",
        )

    @cached_property
    def _served(self) -> frozenset[str]:
        return frozenset(self.columns)

    @cached_property
    def _simplified(self) -> "dict[str, pd.Series[Any] | None]":
        return {}

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {str(label): position for position, label in enumerate(self.frame.columns)}

    @cached_property
    def _wordiness(self) -> dict[str, float]:
        return dict(zip(self.columns, _wordiness(map(self._sample, self.columns)), strict=True))

    def _sample(self, name: str) -> "pd.Series[Any]":
        rows = np.linspace(0, len(self) - 1, min(len(self), SAMPLE_ROWS)).astype(int)
        sample = self.column(name).iloc[rows]
        return sample if sample.notna().any() else self.column(name).dropna().iloc[:SAMPLE_ROWS]

    def _kind(self, name: str) -> Kind:
        sample = self._sample(name)
        if sample.dtype.kind in "iuf":
            return "number"
        if looks_like_dates(sample):
            return "date"
        filled = _filled(sample)
        levels = len(pc.unique(filled))
        varied = levels > min(MOST_LEVELS, len(filled) / 2)
        is_wordy = varied and self._wordiness[name] > 2 * len(filled) / len(sample)
        return "text" if is_wordy and not split_answers(sample) else "category"


def as_frame(df: Any) -> pd.DataFrame:
    """A pandas copy of a pandas, Polars or Arrow table, or of one column of texts."""
    if isinstance(df, pd.DataFrame):
        return df.copy()
    if isinstance(df, pd.Series):
        return df.to_frame("text" if df.name is None else df.name).copy()
    if isinstance(df, list | tuple) and not any(isinstance(row, dict) for row in df[:1]):
        return pd.DataFrame({"text": pd.Series(df, dtype=object)})
    if hasattr(df, "__arrow_c_stream__"):
        frame: pd.DataFrame = (df if hasattr(df, "to_pandas") else pa.table(df)).to_pandas()
        is_table = isinstance(frame, pd.DataFrame)
        return with_exact_ids(frame, pa.table(df)) if is_table else as_frame(frame)
    raise TypeError(
        f"df is a {type(df).__name__}; give a pandas, Polars or Arrow table. "
        "read_table(path) reads one from a file."
    )


def _filled(sample: "pd.Series[Any]") -> pa.Array:
    strings = pc.utf8_slice_codeunits(as_strings(sample), 0, 2000)
    return strings.filter(pc.not_equal(strings, ""))


def _wordiness(samples: Iterable["pd.Series[Any]"]) -> Iterator[float]:
    """Words of distinct text for each row: high for comments, low for labels, ids and links."""
    samples = iter(samples)
    # Many columns at a time, since compiling the patterns costs more than a column of labels.
    while batch := list(islice(samples, 100)):
        texts = [pc.unique(_filled(s if s.dtype.kind in "OUS" else s.iloc[:0])) for s in batch]
        distinct = pa.concat_arrays(texts)
        words = pc.count_substring_regex(distinct, r"\s\pL{2}|[\p{Han}\p{Thai}]{2}").to_numpy()
        with_letters = np.asarray(pc.match_substring_regex(distinct, r"\pL"))
        # A first word counts for little, so a few real answers outweigh a full column of names.
        parts = np.split((words + 0.1) * with_letters, np.cumsum([*map(len, texts)])[:-1])
        yield from (part.sum() / max(len(s), 1) for part, s in zip(parts, batch, strict=True))
