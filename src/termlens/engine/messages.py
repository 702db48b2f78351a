"""Requests from the browser: which methods it may call, and the data that goes back."""

import inspect
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, TypedDict, TypeVar, get_type_hints, overload

import msgspec
import numpy as np
import pandas as pd

from termlens.core.errors import Unavailable, on_screen
from termlens.core.inputs import OUT_OF_MEMORY
from termlens.tables.suffixes import MAX_UPLOAD_BYTES

Method = TypeVar("Method", bound=Callable[..., Any])
MAX_REQUEST_BYTES = 10_000_000
Count = Annotated[int, msgspec.Meta(ge=0, le=10**9)]  # a row, page or place that the browser names

log = logging.getLogger("termlens")
log.addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Action:
    edits: bool
    slow: bool


@dataclass(frozen=True)
class Download:
    """Returned by an action, it makes the browser save a file."""

    name: str
    data: bytes


class Figure(TypedDict):
    """A Plotly figure, as the page gets it."""

    data: list[dict[str, object]]
    layout: dict[str, object]


@overload
def action(method: Method, /) -> Method: ...
@overload
def action(*, edits: bool = False, slow: bool = False) -> Callable[[Method], Method]: ...
def action(method: Any = None, /, *, edits: bool = False, slow: bool = False) -> Any:
    """Let the browser call a method, with arguments checked against its annotations.

    One that ``edits``, uploads or exports rows is refused when the explorer is not editable. A
    ``slow`` one runs on the worker, with progress and Cancel, after the panel's earlier slow ones,
    so that the last one sent wins. The rest run at once, in the order sent.
    """

    def mark(method: Method) -> Method:
        method.action = Action(edits, slow)  # type: ignore[attr-defined]
        return method

    return mark if method is None else mark(method)


class Request(msgspec.Struct, forbid_unknown_fields=True):
    """A large upload repeats its request for each piece, whose first byte is number ``start``."""

    id: str
    action: str
    arguments: dict[str, Any] = {}
    start: int = 0
    more: bool = False


class Pieces:
    """The part of a panel's latest upload that has arrived."""

    def __init__(self) -> None:
        self._id, self._data = "", bytearray()

    def gather(self, request: Request, piece: Any) -> bytearray | None:
        """The whole file, once its last piece is here."""
        data, self._data = self._data if request.start else bytearray(), bytearray()
        if request.start + memoryview(piece).nbytes > MAX_UPLOAD_BYTES:
            raise ValueError(f"The file is over the limit of {MAX_UPLOAD_BYTES // 10**6} MB.")
        if request.start and (request.id, request.start) != (self._id, len(data)):
            raise ValueError("Part of the file did not arrive. Upload it again.")
        data.extend(piece)
        if not request.more:
            return data
        self._id, self._data = request.id, data
        return None


@cache
def _signature(function: Callable[..., Any]) -> type[msgspec.Struct]:
    hints = get_type_hints(function, include_extras=True)
    fields: list[Any] = [
        (name, hints[name], *([] if each.default is each.empty else [each.default]))
        for name, each in list(inspect.signature(function).parameters.items())[1:]
    ]
    return msgspec.defstruct(function.__name__, fields, kw_only=True, forbid_unknown_fields=True)


def bind(method: Any, request: Request, buffers: list[Any]) -> dict[str, Any]:
    """A request's checked arguments. An uploaded file arrives as the argument ``data``."""
    try:
        size = len(msgspec.json.encode(request.arguments, enc_hook=_simpler))
    except UnicodeEncodeError:
        raise ValueError("The text holds half of an emoji. Type that part again.") from None
    if size > MAX_REQUEST_BYTES:
        raise ValueError(
            f"That is over the limit of {MAX_REQUEST_BYTES // 10**6} MB. "
            "Save it as a file, and import that."
        )
    arguments = dict(request.arguments)
    if buffers:
        arguments["data"] = bytes(buffers[0])
    return msgspec.structs.asdict(msgspec.convert(arguments, _signature(method.__func__)))


def plain(value: Any) -> Any:
    """Results as JSON's types; NaN and other missing values become None."""
    return msgspec.json.decode(msgspec.json.encode(value, enc_hook=_simpler))


def records(rows: "pd.DataFrame | pd.Series[Any]") -> Any:
    """Rows of a table, or one row, to stand where a message has ``TypedDict``s."""
    return rows.to_dict("records") if isinstance(rows, pd.DataFrame) else rows.to_dict()


def _simpler(value: Any) -> Any:
    if value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, np.datetime64):
        return _simpler(pd.Timestamp(value))
    if isinstance(value, np.ndarray) and value.dtype.kind == "M":
        return list(pd.DatetimeIndex(value))
    if isinstance(value, np.ndarray | np.generic | pd.Series | pd.Index):
        return value.tolist()
    if isinstance(value, pd.DataFrame):
        return value.to_dict("records")
    if hasattr(value, "to_plotly_json"):
        return value.to_plotly_json()
    return str(value)


def explain(error: Exception) -> str:
    """An error as the panel shows it. Bad input already has a message written for people."""
    if isinstance(error, ValueError | TypeError | OSError | Unavailable | msgspec.ValidationError):
        log.debug("Refused: %s", error, exc_info=error)
        return on_screen(error)
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY
    log.error("Unexpected error", exc_info=error)
    return f"Something went wrong ({type(error).__name__}: {error})"
