"""The selection on screen as plain data, and back."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields, is_dataclass
from pkgutil import resolve_name
from typing import Any

import msgspec
import numpy as np

from termlens.analyses.report.settings import Selection
from termlens.core.arrays import Bools
from termlens.engine.cache import Snapshot, same
from termlens.engine.digest import column_digest
from termlens.engine.filters import Filter
from termlens.engine.scope import Scope, packed
from termlens.engine.selection import HasTerm, active_filters, passing, selected

# The fields of a state that give its final results with nothing selected.
ALL_ROWS: dict[str, Any] = {
    "term": None,
    "feature": None,
    "filters": (),
    "lens": None,
    "as_of": math.inf,
}


@dataclass(frozen=True)
class _SavedRows(Filter):
    LABEL = "{scope.words}"
    scope: Scope

    def mask(self, now: Snapshot) -> Bools:
        return self.scope.mask(now)


@dataclass(frozen=True)
class _Throughout(Filter):
    """A filter of the whole report, moved to a slot that no panel takes for its own click."""

    LABEL = "{inner.label}"
    inner: Filter

    @property
    def slot(self) -> str:
        return f"report {self.inner.slot}"

    def saved_label(self, now: Snapshot) -> str:
        return self.inner.saved_label(now)

    def applies(self, now: Snapshot) -> bool:
        return self.inner.applies(now)

    def mask(self, now: Snapshot) -> Bools:
        return passing(now, self.inner)


def words_of(now: Snapshot) -> str:
    return " and ".join(each.saved_label(now) for each in active_filters(now))


def on_screen(now: Snapshot) -> Selection:
    """Rules are kept as rules, so that they pick from next month's table too."""
    state = now.state
    filters = [each for each in state.filters if each.applies(now)]
    rules = [_as_rule(each) for each in filters]
    rows = None
    if others := [each for each, rule in zip(filters, rules, strict=True) if rule is None]:
        rows = Scope(
            " and ".join(each.saved_label(now) for each in others),
            column_digest(state.table, state.text),
            packed(np.logical_and.reduce([passing(now, each) for each in others])),
        )
    columns = tuple(sorted({name for each in filters for name in _columns(each)}))
    kept = tuple(sorted(filter(None, rules)))
    return Selection(words_of(now), state.term, state.feature, kept, rows, columns)


@contextmanager
def under(now: Snapshot, report: Selection, pin: Selection) -> Iterator[Snapshot]:
    """The final results under the report's selection and a pin's, which wins a slot in both."""
    own, shared = _filters(now, pin), _filters(now, report)
    shared += [HasTerm(report.term)] if report.term and not pin.term else []
    taken = {each.slot for each in own}
    filters = (*(_Throughout(each) for each in shared if each.slot not in taken), *own)
    with now.selecting(
        term=pin.term,
        feature=pin.feature or report.feature,
        filters=filters,
        lens=None,
        as_of=math.inf,
    ) as then:
        if gone := [each.label for each in filters if not each.applies(then)]:
            raise ValueError(f"Its filter “{gone[0]}” picks from a result that is no longer there.")
        if active_filters(then) and not selected(then).any():
            raise ValueError(f"No document here matches {words_of(then)}.")
        yield then


def check_columns(now: Snapshot, names: tuple[str, ...]) -> None:
    """A panel would choose another column, and show its figures under the old title."""
    if absent := [name for name in names if name not in now.state.table.columns]:
        raise ValueError(f"It needs the column “{absent[0]}”, which this table lacks.")


def panel_classes(now: Snapshot) -> dict[str, Any]:
    found = (resolve_name(path) for analysis in now.state.analyses for path in analysis.panels)
    return {each.name: each for each in found}


def _filters(now: Snapshot, selection: Selection) -> list[Filter]:
    check_columns(now, selection.columns)
    if selection.rules:
        panel_classes(now)  # some kinds of filter load with their panel
    try:
        filters = [_built(Filter, msgspec.json.decode(rule)) for rule in selection.rules]
    except (msgspec.MsgspecError, LookupError, TypeError) as error:
        raise ValueError("One of its filters cannot be read. Pin it again.") from error
    if selection.rows is None:
        return filters
    if not selection.rows.applies(now):
        raise ValueError(f"Its selection, {selection.rows.words}, is of rows of another table.")
    return [*filters, _SavedRows(selection.rows)]


def _as_rule(each: Filter) -> str | None:
    """None for a filter that names rows, or that holds more than plain data."""
    try:
        rule = msgspec.json.encode(_described(each))
        is_whole = same(_built(Filter, msgspec.json.decode(rule)), each)
    except (TypeError, msgspec.MsgspecError):
        return None
    return rule.decode() if is_whole else None


def _described(value: Any) -> Any:
    if not isinstance(value, Filter):
        return value.item() if isinstance(value, np.generic) else value
    parts = _parts(value)
    if parts.keys() & {"row", "rows", "scope"}:
        raise TypeError("It names rows of one table.")
    return {_kind(type(value)): {name: _described(part) for name, part in parts.items()}}


def _built(_: type, data: Any) -> Filter:
    """Only a known kind of filter is built, and its fields are checked against their types."""
    ((kind, parts),) = msgspec.convert(data, dict[str, Any]).items()
    return msgspec.convert(parts, _kinds(Filter)[kind], dec_hook=_built)


def _kind(cls: type) -> str:
    return f"{cls.__module__.split('.')[-2:][0]}.{cls.__name__}"


def _kinds(cls: type) -> dict[str, type[Filter]]:
    found: dict[str, type[Filter]] = {}
    subclasses: list[type] = cls.__subclasses__()
    for each in subclasses:
        found |= {_kind(each): each, **_kinds(each)}
    return found


def _parts(each: object) -> dict[str, Any]:
    return {one.name: getattr(each, one.name) for one in fields(each)} if is_dataclass(each) else {}


def _columns(each: Filter) -> Iterator[str]:
    for name, part in _parts(each).items():
        if name == "column":
            yield part
        elif isinstance(part, Filter):
            yield from _columns(part)
