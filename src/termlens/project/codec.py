"""Plain data as readable JSON and back, led by its annotations, so no class needs code for it."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import MISSING, Field, fields, is_dataclass, replace
from typing import Any, get_origin

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

from termlens.engine.cache import same
from termlens.engine.stored import Stored
from termlens.project import arrays
from termlens.project.lexicons import LexiconReader, StoredLists, by_key
from termlens.sentiment.built_ins import BuiltIn
from termlens.sentiment.lexicon import Lexicon, LexiconEdits

INDENT = b"  "
LONGEST_LIST = 2000  # a longer one is for the machine to read, and takes one line


class Writer:
    """Writes settings an entry to a line, and each array on one line.

    It remembers the JSON of the big, immutable values that it last wrote, so that an edit costs
    little however large the models beside it are. One thread may use it at a time.
    A ``brief`` one leaves out defaults, and the copy of a built-in lexicon that is installed.
    """

    def __init__(self, brief: bool = False) -> None:
        self._brief = brief
        self._known: dict[int, tuple[object, bytes]] = {}  # holding the value keeps its id taken
        self._used: dict[int, tuple[object, bytes]] = {}
        self._bases: set[BuiltIn] = set()

    def sections(self, values: Mapping[str, Any]) -> list[bytes]:
        """A JSON object in pieces, one for each key, and a last with the built-ins it needs."""
        self._bases, self._used = set(), {}
        pieces = [
            b"".join([INDENT, _json(key), b": ", *self._chunks(value, 1), b",\n"])
            for key, value in values.items()
        ]
        copies = b", ".join(
            _json(key) + b": " + self._remember(built_in, _whole_lexicon)
            for key, built_in in by_key(self._bases).items()
        )
        self._known = self._used
        return [b"{\n", *pieces, INDENT + b'"built_in_lexicons": {' + copies + b"}\n}\n"]

    def _chunks(self, value: Any, depth: int) -> Iterator[bytes]:
        if isinstance(value, Lexicon):
            origin, value = value.origin, value.edits()
            if origin and self._brief and origin.is_installed:
                value = replace(value, version=None)
            elif origin:
                self._bases.add(origin)
        if isinstance(value, np.ndarray | pa.Array | pd.DataFrame):
            yield self._remember(value, _array)
        elif isinstance(value, bytes):
            yield self._remember(value, _json)
        elif is_dataclass(value):
            named = [("kind", value.KIND)] if isinstance(value, Stored) else []
            named += [
                (each.name, getattr(value, each.name))
                for each in fields(value)
                if not (self._brief and _is_default(each, getattr(value, each.name)))
            ]
            yield from self._object(named, depth)
        elif isinstance(value, Mapping):
            yield from self._object(list(value.items()), depth)
        elif isinstance(value, tuple | list | frozenset):
            yield from self._list(value, depth)
        else:
            value = value.item() if isinstance(value, np.generic) else value
            lacking = isinstance(value, float) and not math.isfinite(value)
            yield _json(str(value) if lacking else value)

    def _object(self, items: list[tuple[Any, Any]], depth: int) -> Iterator[bytes]:
        if not items or (len(items) > 20 and _are_simple(value for _, value in items)):
            yield _lines(dict(items), depth)
            return
        for number, (key, value) in enumerate(items):
            yield (b"," if number else b"{") + _new_line(depth + 1) + _json(str(key)) + b": "
            yield from self._chunks(value, depth + 1)
        yield _new_line(depth) + b"}"

    def _list(self, values: Any, depth: int) -> Iterator[bytes]:
        values = sorted(values) if isinstance(values, frozenset) else values
        if id(values) in self._known or _are_simple(values):
            long = len(values) > LONGEST_LIST
            yield self._remember(values, _json) if long else _lines(values, depth)
            return
        for number, value in enumerate(values):
            yield (b"," if number else b"[") + _new_line(depth + 1)
            yield from self._chunks(value, depth + 1)
        yield _new_line(depth) + b"]"

    def _remember(self, value: Any, write: Callable[[Any], bytes]) -> bytes:
        key = id(value)
        self._used[key] = self._used.get(key) or self._known.get(key) or (value, write(value))
        return self._used[key][1]


def _is_default(field: Field[Any], value: Any) -> bool:
    default = field.default if field.default_factory is MISSING else field.default_factory()
    return same(value, default) and repr(value) == repr(default)


def _json(value: Any) -> bytes:
    return msgspec.json.encode(value, enc_hook=_built_in_scalar)


def _built_in_scalar(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"A project cannot hold a {type(value).__name__}.")


def _are_simple(values: Iterable[Any]) -> bool:
    return all(type(v) in (str, int) or (type(v) is float and math.isfinite(v)) for v in values)


def _new_line(depth: int) -> bytes:
    return b"\n" + INDENT * depth


def _lines(value: Any, depth: int) -> bytes:
    return msgspec.json.format(_json(value), indent=len(INDENT)).replace(b"\n", _new_line(depth))


def _array(value: Any) -> bytes:
    if isinstance(value, pd.DataFrame):
        return _json(arrays.from_frame(value))
    is_numpy = isinstance(value, np.ndarray)
    return _json(arrays.from_numpy(value) if is_numpy else arrays.from_arrow(value))


def _whole_lexicon(built_in: BuiltIn) -> bytes:
    return _json(StoredLists.of(built_in))


def convert(data: Any, kind: Any, lexicons: LexiconReader | None = None) -> Any:
    """Parsed JSON as an instance of ``kind``. Only the types that ``kind`` names are built."""

    def build(wanted: Any, data: Any) -> Any:
        wanted = get_origin(wanted) or wanted
        if wanted is Lexicon and lexicons is not None:
            return lexicons.read(convert(data, LexiconEdits))
        if isinstance(wanted, type) and issubclass(wanted, Stored):
            own = dict(msgspec.convert(data, dict[str, Any]))
            if not issubclass(kind := Stored.kinds.get(str(own.pop("kind", "")), object), wanted):
                raise ValueError(f"It has a model of the unknown kind {data.get('kind')!r:.80}")
            return convert(own, kind, lexicons)
        if wanted is pd.DataFrame:
            return arrays.to_frame(msgspec.convert(data, arrays.Frame))
        if wanted is np.ndarray:
            return arrays.to_numpy(msgspec.convert(data, arrays.Array))
        if wanted is pa.Array:
            return arrays.to_arrow(msgspec.convert(data, arrays.Array))
        raise TypeError(f"A project cannot hold a {wanted}")

    # Not strict, so that "nan" and "inf" are read as floats.
    value = msgspec.convert(data, kind, strict=False, str_keys=True, dec_hook=build)
    _refuse_unknown(data, value, "$")
    return value


def _refuse_unknown(data: Any, value: Any, at: str) -> None:
    """msgspec passes over a key that a dataclass lacks, and the next save would then lose it."""
    if is_dataclass(value):
        if isinstance(value, Stored) and "kind" in data:  # it was checked when it was built
            return
        if unknown := data.keys() - {field.name for field in fields(value)}:
            raise ValueError(f"It has the unknown setting {min(unknown)!r:.80} - at `{at}`")
        parts = [(key, each, getattr(value, key)) for key, each in data.items()]
    elif isinstance(value, Mapping) and isinstance(data, dict):
        parts = list(zip(data, data.values(), value.values(), strict=False))
    elif isinstance(value, tuple | list) and isinstance(data, list):
        nested = any(isinstance(each, dict | list) for each in data)
        parts = list(zip(range(len(data)), data, value, strict=False)) if nested else []
    else:
        return
    for key, each, built in parts:
        if isinstance(each, dict | list):
            _refuse_unknown(each, built, f"{at}.{key}")
