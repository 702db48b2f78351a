"""Read a Plotly figure as the series of an Office chart, or else as a table."""

import html
import math
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

MOST_ROWS = 60  # of a table that stands for a figure
Trace = dict[str, Any]
Kind = Literal["bars", "columns", "lines", "points"]

_TAG = re.compile(r"<[^>]*>")
_D3 = re.compile(r"(?P<sign>\+?),?(?:\.(?P<places>\d))?(?P<trim>~?)(?P<type>[%fd])")


@dataclass(frozen=True)
class Series:
    """Lists have an entry for each of the plot's categories or, for points, each of ``x``."""

    name: str
    values: list[float | None]
    colours: list[str | None]
    labels: list[str]
    mode: str
    errors: tuple[list[float | None], list[float | None]] | None = None  # above and below
    x: list[float | None] = field(default_factory=list)
    in_legend: bool = True


@dataclass(frozen=True)
class Plot:
    """``base`` is Plotly's layout of the axis of categories or of x, and ``value`` the other's."""

    kind: Kind
    categories: list[Any]
    series: list[Series]
    base: dict[str, Any]
    value: dict[str, Any]
    stacked: bool
    number_format: str


def read_figure(figure: "Figure") -> Plot | pd.DataFrame | None:
    """None if it shows nothing. Bands, and lines that only guide the eye, are left out."""
    layout = figure.layout.to_plotly_json()
    every = [trace.to_plotly_json() for trace in figure.data]
    traces = [
        trace
        for trace in every
        if trace.get("type") in ("bar", "scatter", "scattergl")
        and not trace.get("fill")
        and len(_list(trace.get("x"))) == len(_list(trace.get("y"))) > 0
    ]
    if not traces:
        return next((_grid(each, layout) for each in every if each.get("z") is not None), None)
    bars = [trace for trace in traces if trace["type"] == "bar"]
    x_axis, y_axis = layout.get("xaxis", {}), layout.get("yaxis", {})
    horizontal = bars[0].get("orientation") == "h" if bars else _are_rows(traces, y_axis)
    base, value = (y_axis, x_axis) if horizontal else (x_axis, y_axis)
    along, across = "yx" if horizontal else "xy"
    kind: Kind = "bars" if horizontal else "columns" if bars else "lines"
    traces = bars or traces
    places = list(dict.fromkeys(at for trace in traces for at in _list(trace[along])))
    places = [at for at in places if at is not None and at == at]
    numeric = not any(isinstance(at, str) for at in places)
    worded = any(isinstance(each, str) for trace in traces for each in _list(trace[across]))
    if worded or len({(each.get("xaxis", "x"), each.get("yaxis", "y")) for each in traces}) > 1:
        return _listing(traces, layout)
    if kind == "lines" and numeric:
        series = [_series(trace, "x", "y", None, value) for trace in traces]
        return Plot("points", [], series, base, value, False, _number_format(traces, value, series))
    names = _tick_names(base)
    if numeric:
        places = sorted({*places, *(names if horizontal else ())})
        places = places[:: -1 if horizontal and not is_reversed(base) else 1]
    categories: list[Any] = [plain(at) for at in places]
    if base.get("type") == "date" and not numeric:
        places.sort()
        categories = list(pd.to_datetime(places, format="ISO8601"))
    elif all(at in names for at in places):
        categories = [names[at] for at in places]
    series = [_series(trace, along, across, places, value) for trace in traces]
    stacked = len(bars) > 1 and layout.get("barmode") in ("stack", "relative")
    style = _number_format(traces, value, series)
    return Plot(kind, categories, series, base, value, stacked, style)


def plain(markup: object) -> str:
    """What Plotly would show for a label."""
    return html.unescape(_TAG.sub("", str(markup).replace("<br>", " ")))


def axis_title(axis: dict[str, Any]) -> str:
    return plain(axis.get("title", {}).get("text") or "")


def is_reversed(axis: dict[str, Any]) -> bool:
    first, last = axis.get("range") or (0, 1)
    return bool(axis.get("autorange") == "reversed" or first > last)


def excel_format(d3: str | None) -> str | None:
    if not (found := _D3.fullmatch(d3 or "")) or found["trim"] + found["type"] == "~f":
        return None
    places = 0 if found["trim"] else int(found["places"] or 0)
    digits = "#,##0" + ("." + "0" * places) * bool(places) + "%" * (found["type"] == "%")
    return f"+{digits};−{digits};{digits}" if found["sign"] else digits


def _number_format(traces: list[Trace], axis: dict[str, Any], series: list[Series]) -> str:
    """That of the figure's own labels, or else one that suits the values."""
    if style := excel_format(str(traces[0].get("texttemplate")).partition(":")[2].rstrip("}")):
        return style
    if "%" in (axis.get("tickformat") or ""):
        return "0.0%"
    sizes = [abs(each) for one in series for each in one.values if each] or [1]
    if all(size == round(size) for size in sizes):
        return "#,##0"
    places = min(max(2 - math.floor(math.log10(max(sizes))), 0), 6)  # three digits in the largest
    return excel_format(f".{places}f") or "General"


def _series(
    trace: Trace, along: str, across: str, places: list[Any] | None, axis: dict[str, Any]
) -> Series:
    own = _list(trace[along])

    def aligned(given: Any) -> list[Any]:
        cells = _list(given) if np.ndim(given) else [given] * len(own)
        by_place = dict(zip(own, cells, strict=False))
        return cells if places is None else [by_place.get(at) for at in places]

    def numbers(given: Any) -> list[float | None]:
        return [None if pd.isna(each) or np.isinf(each) else each for each in aligned(given)]

    colour = trace.get("marker", {}).get("color")
    colours = aligned(trace.get("line", {}).get("color") if colour is None else colour)
    error = trace.get(f"error_{across}", {})
    errors = None
    if (above := error.get("array")) is not None:
        errors = numbers(above), numbers(error.get("arrayminus", above))
    labelled = trace["type"] == "bar" or "text" in trace.get("mode", "")
    labels = aligned(trace.get("text") if labelled else None)
    if places is None and trace.get("mode") == "markers":  # such as the leaves of a tree
        labels = [*map(_tick_names(axis).get, _list(trace[across]))]
    return Series(
        plain(trace.get("name") or "") or axis_title(axis) or "Value",
        numbers(trace[across]),
        [_colour(each, trace) for each in colours],
        [plain(each or "") for each in labels],
        trace.get("mode", "lines+markers"),
        errors,
        numbers(own) if places is None else [],
        trace.get("showlegend") is not False and bool(trace.get("name")),
    )


def _colour(given: Any, trace: Trace) -> str | None:
    """A number on a colour scale takes the nearer end of it."""
    marker = trace.get("marker", {})
    if isinstance(given, int | float) and isinstance(marker.get("colorscale"), list | tuple):
        middle = (marker.get("cmin", 0) + marker.get("cmax", 0)) / 2
        given = marker["colorscale"][-1 if given >= middle else 0][1]
    return given if isinstance(given, str) and re.fullmatch("#[0-9a-fA-F]{6}", given) else None


def _are_rows(traces: list[Trace], axis: dict[str, Any]) -> bool:
    """Whether points stand in named rows, as estimates with their intervals do."""
    names = _tick_names(axis)
    rows = [_list(each["y"]) for each in traces]
    named = all(at in names or isinstance(at, str) for each in rows for at in each)
    return named and all(len(set(each)) == len(each) for each in rows)


def _tick_names(axis: dict[str, Any]) -> dict[Any, str]:
    names = map(plain, _list(axis.get("ticktext")))
    return dict(zip(_list(axis.get("tickvals")), names, strict=False))


def _grid(trace: Trace, layout: dict[str, Any]) -> pd.DataFrame:
    """A heat map's cells. With more places than cells on an axis, they are the cells' edges."""
    style = "{:.1%}" if "%" in trace.get("colorbar", {}).get("tickformat", "") else "{:.3g}"
    cells = pd.DataFrame(_list(trace["z"])).map(lambda z: "" if pd.isna(z) else style.format(z))
    if trace.get("text") is not None:
        cells = pd.DataFrame(_list(trace["text"])).map(plain)

    def names(side: str, size: int) -> list[str]:
        ticks = _tick_names(layout.get(f"{side}axis", {}))
        places = _list(trace.get(side)) or list(range(size))
        return [ticks.get(at, plain(at)) for at in places[:size]]

    cells.columns = pd.Index(names("x", cells.shape[1]))
    cells.insert(0, "", names("y", len(cells)), allow_duplicates=True)
    return cells.head(MOST_ROWS)


def _listing(traces: list[Trace], layout: dict[str, Any]) -> pd.DataFrame:
    """The first points, under the titles of their axes."""

    def column(trace: Trace, side: str) -> tuple[str, list[str]]:
        axis = layout.get(f"{side}axis{trace.get(f'{side}axis', side)[1:]}", {})
        cells = _list(trace[side])[:MOST_ROWS]
        return axis_title(axis), [
            f"{at:.4g}" if isinstance(at, float) else plain(at) for at in cells
        ]

    columns = [column(trace, side) for trace in traces for side in "xy"]
    columns = [each for at, each in enumerate(columns) if each not in columns[:at]]
    cells = pd.DataFrame([values for _, values in columns]).T.fillna("")
    return cells.set_axis([title for title, _ in columns], axis="columns")


def _list(values: Any) -> list[Any]:
    return [] if values is None else list(np.asarray(values, object).tolist())
