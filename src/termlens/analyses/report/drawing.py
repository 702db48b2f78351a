"""A pinned chart, table or finding, drawn again by the panel that it came from."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import msgspec
import pandas as pd

from termlens.analyses.overview.story import story
from termlens.analyses.report.selections import check_columns, panel_classes
from termlens.analyses.report.settings import Source
from termlens.engine.cache import Snapshot
from termlens.engine.messages import plain
from termlens.engine.model import FitNote
from termlens.engine.paging import Column, TableData, Tables
from termlens.engine.report import ROWS, TEXT, Chapter, Page, ShownNumber, short_table
from termlens.engine.selection import active_filters, passing

_HOVER = ("customdata", "hovertext", "hovertemplate")
_PLOTTED = ("x", "y", "z", "values")


class _OneTable(Tables):
    """Keeps the first rows of the pinned table, as it was sorted and searched."""

    def __init__(self, source: Source) -> None:
        super().__init__({source.name: source.paging})
        self._name = source.name
        self.found: TableData[Any] | None = None

    def __call__(
        self, name: str, frame: pd.DataFrame, columns: Sequence[Column], **how: Any
    ) -> TableData[Any]:
        if name == self._name:
            if how.get("of_rows"):
                raise ValueError(
                    "This table lists what documents say, unmasked, so it cannot go in a report. "
                    "Pin the documents that you want to quote."
                )
            self.found = super().__call__(name, frame, columns, **{**how, "size": ROWS})
        return super().__call__(name, frame, columns, **how)


def drawn(now: Snapshot, source: Source) -> Chapter:
    if source.what == "page":
        return overview_page(story(now), source.name).chapter
    check_columns(now, source.columns)
    if (kind := panel_classes(now).get(source.panel)) is None:
        raise ValueError(f"This {source.what} cannot be pinned.")
    try:
        options = msgspec.json.decode(source.options, type=type(kind.default_options))
    except msgspec.MsgspecError as error:
        raise ValueError("Its panel's settings cannot be read. Pin it again.") from error
    tables = _OneTable(source)
    # Drawing reads only the snapshot and the options, so it needs no widget behind it.
    panel = kind.__new__(kind)
    content = panel.render(now, options, tables)
    found = _chart(content, source.name) if source.what == "chart" else _table(tables.found)
    if found is None:
        absent = f"Its panel has no such {source.what} for these documents and settings."
        raise ValueError(content.get("problem") or absent)
    notes = [panel.caption(content), *_fit_notes(content), *found.findings]
    return replace(found, findings=list(filter(None, notes)))


def _fit_notes(content: Mapping[str, object]) -> list[str]:
    """A kept model shows last month's figures, which must not pass for this month's."""
    return [each.text for each in content.values() if isinstance(each, FitNote)]


def overview_page(pages: list[Page], key: str) -> Page:
    for each in pages:
        if each.key == key:
            return each
    raise ValueError("The Overview does not find this in these documents.")


def followed(now: Snapshot, source: Source) -> dict[str, Any]:
    """The part of the selection that a drawing depends on, as fields of a state.

    A panel does not filter itself by its own clicks, so those must not be named under its chart.
    """
    whole = figures_of(drawn(now, source))
    state = now.state
    kept: dict[str, Any] = {"term": state.term, "feature": state.feature, "filters": state.filters}

    def drop_if_idle(**fewer: Any) -> None:
        try:
            with now.selecting(**kept | fewer) as then:
                if figures_of(drawn(then, source)) == whole:
                    kept.update(fewer)
        except ValueError:
            return

    for each in state.filters:
        # One that passes every row here may not do so on the next table.
        if each in active_filters(now) and not passing(now, each).all():
            drop_if_idle(filters=tuple(other for other in kept["filters"] if other is not each))
    for name in ("term", "feature"):
        if kept[name]:
            drop_if_idle(**{name: None})
    return kept


def figures_of(chapter: Chapter) -> object:
    """What it says, leaving aside the colours that mark a click."""
    traces = [] if chapter.chart is None else plain(chapter.chart)["data"]
    plotted = [[trace.get(key) for key in _PLOTTED] for trace in traces]
    return chapter.findings, cells_of(chapter), plotted


def cells_of(chapter: Chapter) -> list[list[str]]:
    return [] if chapter.table is None else [[*map(str, row)] for row in chapter.table.to_numpy()]


def _chart(content: Any, path: str) -> Chapter | None:
    from plotly.graph_objects import Figure

    try:
        for step in path.split("/"):
            content = content[int(step) if isinstance(content, list | tuple) else step]
        figure = plain(content)
        traces, layout = [_without_hover(each) for each in figure["data"]], figure["layout"]
    except (LookupError, TypeError, ValueError):
        return None
    layout = {"template": {}, **layout, "hovermode": False, "dragmode": False}
    return Chapter([], Figure(traces, layout, skip_invalid=True))


def _without_hover(trace: dict[str, Any]) -> dict[str, Any]:
    """A point's hover text may be a document's, and nobody would see it before it was sent."""
    is_hover_text = trace.get("textposition") == "none" or (
        trace.get("type", "scatter").startswith("scatter") and "text" not in trace.get("mode", "")
    )
    hidden = (*_HOVER, "text") if is_hover_text else _HOVER
    return {key: value for key, value in trace.items() if key not in hidden}


def _table(found: TableData[Any] | None) -> Chapter | None:
    if found is None or not found["total"]:
        return None
    rows = pd.DataFrame(plain(found["rows"]), dtype=object)
    columns = [each for each in found["columns"] if each.key in rows]
    cells = {each.key: [_cell(value, each.kind) for value in rows[each.key]] for each in columns}
    headings = {each.key: (each.label, TEXT) for each in columns}
    table = short_table(pd.DataFrame(cells, dtype=object), headings)
    chapter = Chapter([], table=table)
    if found["total"] > len(table):
        return replace(chapter, findings=[f"The first {len(table)} of {found['total']:,} rows."])
    return chapter


def _cell(value: Any, kind: str) -> str:
    """As the page writes it, in js/src/ui/format.ts."""
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return "" if kind == "text" else "–"
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if kind == "text" or not isinstance(value, int | float):
        return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return ShownNumber.of(value, _number(value, kind))


def _number(value: float, kind: str) -> str:
    size = abs(value)
    if kind == "p":
        return "<0.001" if value < 0.001 else f"{value:.3f}"
    if kind == "percent":
        text = f"{_rounded(100 * size, 1 if 0 < size < 0.0995 else 0)}%"
    elif kind == "score":
        text = f"{size:.2g}" if size < 9.5 else _rounded(size, 0)
    elif kind == "count" or size >= 99.95 or size == int(size):
        text = _rounded(size, 0)
    else:
        text = f"{size:#.3g}"
    return ("−" if value < 0 else "+" * (kind == "score" and value > 0)) + text


def _rounded(size: float, places: int) -> str:
    """Halves round up, as they do in a browser."""
    return f"{math.nextafter(size, math.inf):,.{places}f}"
