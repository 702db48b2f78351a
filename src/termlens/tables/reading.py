"""Read a table from a file, a folder of texts or an upload: whole, or a chunk at a time."""

from __future__ import annotations

import io
import math
import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import pandas as pd
import pyarrow as pa

from termlens.core.decoding import decode, unreadable
from termlens.core.progress import report
from termlens.tables.choices import Choices, Labels
from termlens.tables.columns import DECIMAL_POINT, ColumnTypes
from termlens.tables.delimited import DelimitedFile
from termlens.tables.labelled import read_labelled
from termlens.tables.names import column_named
from termlens.tables.parquet import read_parquet, stream_parquet
from termlens.tables.records import json_chunks
from termlens.tables.source import MEGABYTE, Source, check_cells, check_size
from termlens.tables.spreadsheets import excel_chunks
from termlens.tables.suffixes import (
    DELIMITED,
    EXCEL,
    JSON,
    LABELLED,
    PARQUET,
    SUFFIXES,
)

CHUNK_BYTES = 16 * MEGABYTE
MAX_CHUNK_ROWS = 200_000
MAX_FILES = 1_000_000


class TableWarning(UserWarning):
    r"""A choice made in reading a file that could have gone another way.

    ``read_table`` also keeps its words in the table's ``attrs["note"]``.

    Examples
    --------
    >>> import warnings
    >>> from pathlib import Path
    >>> from termlens import TableWarning, read_table
    >>> _ = Path("example.csv").write_text("answer,age\nFine,31\nSlow,45\nGood,52\nTotal,128\n")
    >>> with warnings.catch_warnings(action="ignore", category=TableWarning):
    ...     table = read_table("example.csv")
    >>> table.attrs["note"]
    'The last row holds totals or closes the table; it was left out.'
    """


def read_table(
    path: str | os.PathLike[str],
    sheet: str | int | None = None,
    *,
    encoding: str | None = None,
    skip_rows: int | None = None,
    header_rows: int | None = None,
    text: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    r"""Read a CSV, Excel, Parquet, JSON, SPSS or Stata file, or a folder of texts.

    Whatever is not given is found from the file. Titles, empty rows and a last row of totals
    are left out, "1.234,5" becomes a number, and ids such as "007" stay text. A doubtful choice
    gives a ``TableWarning``.

    Parameters
    ----------
    path : str or path
        Its ending gives the format: .csv, .tsv, .tab, .txt; .xlsx, .xlsm, .xlsb, .xls, .ods;
        .parquet, .pq; .jsonl, .ndjson, .json; .sav, .zsav, .dta. A folder gives a row for each
        .txt file in it, with the columns ``file``, ``text`` and, if it has subfolders,
        ``folder``.
    sheet : str or int, optional
        A workbook's sheet, by name or by position from 0. By default, the one with most text.
    encoding : str, optional
        Any that Python knows, such as "windows-1250" or "shift_jis".
    skip_rows : int, optional
        How many rows, such as a title, come before the header. Up to 100.
    header_rows : int, optional
        How many rows the header has, up to 10; 0 if the data starts at once.
    text : str or list of str, optional
        The columns of text. They are kept as written, and ``explorer`` opens with them.

    Returns
    -------
    DataFrame
        Where there are any, ``attrs["note"]`` has the warnings' words and ``attrs["labels"]``
        each column's question wording. Dates that the file holds as text stay text.

    Examples
    --------
    >>> from pathlib import Path
    >>> from termlens import read_table
    >>> _ = Path("example.csv").write_bytes(
    ...     b"Spring survey\n\nid;answer;weight\n007;Very good;1,5\n008;None;0,8\n"
    ... )
    >>> read_table("example.csv")
        id     answer  weight
    0  007  Very good     1.5
    1  008       None     0.8
    """
    texts = () if text is None else text if isinstance(text, list | tuple) else (text,)
    return read_path(path, Choices(sheet, encoding, skip_rows, header_rows, (*map(str, texts),)))


def read_path(path: str | os.PathLike[str], choices: Choices) -> pd.DataFrame:
    location = _existing(path)
    source = _on_disk(location, choices)
    with _naming(source.name, choices.encoding):
        table = _read_folder(location, choices) if location.is_dir() else _read(source)
        _describe(table, source)
    _warn(source)
    return table


def uploaded(name: str, data: bytes) -> Source:
    """A file's contents, for ``read_source``. ``name`` only gives the format."""
    return Source(name, len(data), lambda: io.BytesIO(data))


def read_upload(source: Source) -> pd.DataFrame:
    """As ``read_table``, with no warnings. Even if it fails, ``source.found`` says what it met."""
    with _naming(source.name, source.choices.encoding):
        table = _read(source)
        _describe(table, source)
    return table


def read_chunks(
    path: str | os.PathLike[str], choices: Choices | None = None
) -> Iterator[pd.DataFrame]:
    """The rows of ``read_table`` in order, as one or more tables with the same column types.

    Delimited, JSON Lines and Parquet files of any size are streamed. The first two are read
    twice, so a fault anywhere in them is raised before the first chunk.
    """
    location, choices = _existing(path), choices or Choices()
    if location.is_dir() or location.suffix.lower() not in DELIMITED + JSON + PARQUET:
        yield read_path(location, choices)
        return
    source = _on_disk(location, choices)
    with _naming(source.name, choices.encoding):
        _check(source)
        total, chunks = _stream(source)
        done = 0
        for chunk in chunks:
            report(f"{done:,} of {total:,} rows", done / max(total, 1))
            yield chunk.set_axis(pd.RangeIndex(done, done + len(chunk)))
            done += len(chunk)
    _warn(source)


def _existing(path: str | os.PathLike[str]) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path is a {type(path).__name__}; give the name of a file or a folder.")
    location = Path(path).expanduser()
    if not (location.is_file() or location.is_dir()):
        raise NoSuchTable(
            f"path is {os.fspath(path)!r}, but there is no such file or folder. "
            "Check its spelling and the folder that you are working in."
        )
    return location


class NoSuchTable(FileNotFoundError, ValueError):
    """Caught as either: a missing file, and bad input like any other."""


def _on_disk(location: Path, choices: Choices) -> Source:
    return Source(location.name, location.stat().st_size, lambda: location.open("rb"), choices)


@contextmanager
def _naming(name: str, encoding: str | None = None) -> Iterator[None]:
    """Put the file's name before the cause of any failure to read it."""
    try:
        yield
    except UnicodeError as error:
        raise ValueError(f"Cannot read {name!r}. {unreadable(encoding)}") from error
    except ValueError as error:
        raise ValueError(f"Cannot read {name!r}. {error}") from error.__cause__


def _warn(source: Source) -> None:
    for note in source.notes:
        warnings.warn(f"{source.name}: {note}", TableWarning, stacklevel=4)


def _check(source: Source) -> None:
    if source.suffix not in SUFFIXES:
        raise ValueError(f"Its name must end in one of {', '.join(SUFFIXES)}.")
    source.choices.check_for(source.suffix)
    if not source.size:
        raise ValueError("It is empty. Export the table again.")


def _read(source: Source) -> pd.DataFrame:
    _check(source)
    check_size(source.size)
    if source.suffix in LABELLED:
        return read_labelled(source)
    if source.suffix in PARQUET:
        return read_parquet(source)
    read, decimal_marks = _text_cells(source)
    (cells,) = _joined(read())
    return ColumnTypes([cells], decimal_marks, source).convert(cells)


def _describe(table: pd.DataFrame, source: Source) -> None:
    """Keep with the table its notes, its columns' wording and its questions."""
    names = tuple(map(str, table.columns))
    if source.notes:
        table.attrs["note"] = " ".join(source.notes)
    if labels := table.attrs.get("labels") or source.found.labels:
        table.attrs["labels"] = Labels(labels) if isinstance(labels, dict) else labels
    if source.choices.text:
        table.attrs["questions"] = [
            column_named("text", each, names) for each in source.choices.text
        ]


def _joined(
    blocks: Iterable[pa.Table], most_rows: float = math.inf, most_bytes: float = math.inf
) -> Iterator[pa.Table]:
    """Runs of blocks as tables, each ending once it has that many rows or bytes."""
    kept: list[pa.Table] = []
    names: set[str] = set()
    rows = size = 0
    for block in blocks:
        if rows >= most_rows or size >= most_bytes:
            yield pa.concat_tables(kept, promote_options="default")
            kept, rows, size = [], 0, 0
        kept.append(block)
        names.update(block.column_names)
        rows, size = rows + len(block), size + block.nbytes
        check_cells(rows, len(names))
    yield pa.concat_tables(kept, promote_options="default")


def _text_cells(source: Source) -> tuple[Callable[[], Iterable[pa.Table]], dict[str, str]]:
    """A way to read the cells from the start, and the decimal marks usual in such a file."""
    if source.suffix in EXCEL:
        return lambda: excel_chunks(source), DECIMAL_POINT
    if source.suffix in JSON:
        return lambda: json_chunks(source), DECIMAL_POINT
    file = DelimitedFile(source)
    return file.chunks, file.decimal_marks


def _stream(source: Source) -> tuple[int, Iterator[pd.DataFrame]]:
    report("Checking the file")
    if source.suffix in PARQUET:
        return stream_parquet(source, MAX_CHUNK_ROWS, CHUNK_BYTES)
    read, decimal_marks = _text_cells(source)
    first, second = (_joined(read(), MAX_CHUNK_ROWS, CHUNK_BYTES) for _ in range(2))
    types = ColumnTypes(first, decimal_marks, source)
    return types.rows, map(types.convert, second)


def _read_folder(folder: Path, choices: Choices) -> pd.DataFrame:
    """One row for each .txt file at any depth, in the order that a file manager shows."""
    choices.check_for("")
    found = list(islice(folder.rglob("*.[tT][xX][tT]"), MAX_FILES + 1))
    if len(found) > MAX_FILES:
        raise ValueError(f"It has over {MAX_FILES:,} .txt files, the limit. Give a folder in it.")
    paths = {
        name: path
        for path in found
        if "/." not in f"/{(name := path.relative_to(folder)).as_posix()}" and path.is_file()
    }
    if not paths:
        raise ValueError("It is a folder with no .txt files. Give the name of a file in it.")
    check_size(sum(path.stat().st_size for path in paths.values()))
    names = sorted(paths, key=_natural_order)
    texts = []
    for name in names:
        with _naming(name.as_posix()):
            text = decode(paths[name].read_bytes(), choices.encoding)
        texts.append(re.sub(r"\r\n?", "\n", text) or None)
    table = pd.DataFrame({"file": [name.as_posix() for name in names], "text": texts})
    if any(name.parent.name for name in names):
        table["folder"] = [name.parent.as_posix() if name.parent.name else None for name in names]
    return table


def _natural_order(name: Path) -> tuple[str, Path]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.as_posix().casefold()), name
