"""Read JSON and JSON Lines as chunks of text cells."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import Any

import msgspec
import pyarrow as pa

from termlens.tables.columns import text_column
from termlens.tables.source import MAX_BYTES, MEGABYTE, Source, check_cells, check_size

BLOCK_BYTES = MEGABYTE

_FLAT_OBJECT = msgspec.json.Decoder(dict[str, str | int | float | bool | list[Any] | None])


def json_chunks(source: Source) -> Iterator[pa.Table]:
    """One object a line, or one document. Nested objects give columns such as "a.b"."""
    with source.utf8() as file:
        if _is_one_document(source):
            check_size(source.size)
            yield _rows_table([*map(_flat, _records(_json_value(file.read(), 1), source))])
            return
        number = 1
        while block := file.read(BLOCK_BYTES) + file.readline(MAX_BYTES):
            check_size(len(block))
            lines = block.splitlines()
            try:
                rows = [*map(_FLAT_OBJECT.decode, filter(None, lines))]
            except (msgspec.DecodeError, RecursionError):
                numbered = enumerate(lines, number)
                rows = [_flat(_json_value(line, at)) for at, line in numbered if line.strip()]
            yield _rows_table(rows)
            number += len(lines)


def _is_one_document(source: Source) -> bool:
    with source.utf8() as file:
        start = file.readline(MAX_BYTES) + file.read(MEGABYTE)
    first, *others = start.strip().splitlines() or [b""]
    is_open = first.rstrip().endswith((b"{", b"["))
    return first.startswith(b"[") or (source.suffix == ".json" and (is_open or not others))


def _json_value(data: bytes, line: int) -> Any:
    try:
        return json.loads(data.decode().rstrip().removesuffix(","))
    except json.JSONDecodeError as error:
        raise ValueError(
            f"Line {line + error.lineno - 1:,} is not valid JSON ({error.msg}). "
            "Give one object on each line, or one array of objects."
        ) from error
    except RecursionError as error:
        raise ValueError(f"Line {line:,} is nested too deeply. Give flat objects.") from error


def _records(document: Any, source: Source) -> list[Any]:
    """The rows of an array, of an object of columns, or of the one array inside an object."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = document.values()
    inside = [name for name, each in document.items() if _is_list_of(each, dict)]
    if len(inside) == 1:
        source.note(f"The rows were taken from {inside[0]!r}, and the rest was left out.")
        return list(document[inside[0]])
    if _is_list_of([*values], list) and len(set(map(len, values))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if _is_list_of([*values], dict):  # by column and then by row number, or the other way round
        labels = dict.fromkeys(chain.from_iterable(values))
        if all(map(str.isdecimal, labels)):
            check_cells(len(labels), len(values))
            return [{name: cells.get(at) for name, cells in document.items()} for at in labels]
        if all(map(str.isdecimal, document)):
            return list(values)
    if not any(isinstance(each, str) for each in values):
        raise ValueError(
            "It is one object, and its rows are unclear. Give one object on each line, or one "
            'array of objects (in pandas, orient="records").'
        )
    return [document]


def _is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list) and set(map(type, value)) == {kind}


def _rows_table(rows: Sequence[dict[str, Any]]) -> pa.Table:
    names = dict.fromkeys(chain.from_iterable(rows))
    check_cells(len(rows), len(names))
    return pa.table({name: text_column([*map(dict.get, rows, repeat(name))]) for name in names})


def _flat(record: object) -> dict[str, Any]:
    if not isinstance(record, dict):
        return {"text": record}
    if dict not in map(type, record.values()):
        return record
    flat = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat.update({f"{name}.{inner}": cell for inner, cell in _flat(value).items()})
        else:
            flat[name] = value
    return flat
