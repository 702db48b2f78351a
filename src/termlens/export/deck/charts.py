"""Native charts, each with the workbook that PowerPoint opens to edit it."""

import io
import math
from collections import Counter
from datetime import datetime
from typing import Any

import xlsxwriter
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import (
    XL_CHART_TYPE,
    XL_LABEL_POSITION,
    XL_LEGEND_POSITION,
    XL_MARKER_STYLE,
    XL_TICK_LABEL_POSITION,
    XL_TICK_MARK,
)
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from termlens.charts.figure import CATEGORIES, NEUTRAL
from termlens.export.deck.figures import Plot, Series, axis_title, excel_format, is_reversed
from termlens.export.deck.text import Box, legal

MOST_LABELLED = {"bars": 30, "columns": 16}  # that have room to show their values
GRID = "#d5d9de"
# The house colours stand for the theme's accents, so that a template recolours every chart.
ACCENTS = {
    colour: getattr(MSO_THEME_COLOR, f"ACCENT_{n}") for n, colour in enumerate(CATEGORIES[:6], 1)
}
_TYPES = {
    "bars": (XL_CHART_TYPE.BAR_CLUSTERED, XL_CHART_TYPE.BAR_STACKED),
    "columns": (XL_CHART_TYPE.COLUMN_CLUSTERED, XL_CHART_TYPE.COLUMN_STACKED),
    "lines": (XL_CHART_TYPE.LINE_MARKERS,),
    "points": (XL_CHART_TYPE.XY_SCATTER_LINES,),
}


def add_chart(slide: Any, plot: Plot, box: Box, description: str) -> None:
    data, rows = _points_data(plot) if plot.kind == "points" else _category_data(plot)
    # Bars that never meet are not stacked in PowerPoint, where a stack has no labels at its ends.
    stacked = plot.stacked and _pile_up(plot.series)
    frame = slide.shapes.add_chart(_TYPES[plot.kind][stacked], *box.emu(), data)
    frame._element.nvGraphicFramePr.cNvPr.set("descr", legal(description))
    chart = frame.chart
    chart.part.chart_workbook.update_from_xlsx_blob(_workbook(rows))
    crowded = box.height / max(len(plot.categories), 1) * 0.6 if plot.kind == "bars" else 12
    chart.font.size = Pt(int(min(max(crowded, 7), 14)))
    chart.font.color.theme_color = MSO_THEME_COLOR.TEXT_1
    chart.has_title = False
    chart.plots[0].vary_by_categories = False
    has_bars = plot.kind in ("bars", "columns")
    bars = sum(size is not None for series in plot.series for size in series.values)
    labelled = has_bars and not stacked and bars <= MOST_LABELLED[plot.kind]
    if has_bars:
        chart.plots[0].gap_width = 45
        chart.plots[0].overlap = 100 * plot.stacked
    # A chart in one colour is in the theme's first.
    single = len({each for one in plot.series for each in one.colours} - {None, NEUTRAL}) == 1
    for number, (drawn, series) in enumerate(zip(chart.plots[0].series, plot.series, strict=True)):
        colours = [
            CATEGORIES[0] if single and each == CATEGORIES[5] else each for each in series.colours
        ]
        usual = Counter(filter(None, colours)).most_common(1)
        colour = usual[0][0] if usual else CATEGORIES[number % len(CATEGORIES)]
        if has_bars:
            _style_bars(drawn, series, colour, colours)
        else:
            _style_line(drawn, series, colour, colours)
        _label(drawn, series, plot, labelled and not series.errors)
    _axes(
        chart, plot, labelled and not any(each.errors or any(each.labels) for each in plot.series)
    )
    _legend(chart, plot)


def _pile_up(series: list[Series]) -> bool:
    sides = [
        [size > 0 for size in row if size]
        for row in zip(*(each.values for each in series), strict=True)
    ]
    return any(len(set(each)) < len(each) for each in sides)


def _category_data(plot: Plot) -> tuple[Any, list[list[Any]]]:
    data: Any = CategoryChartData(number_format=plot.number_format)  # type: ignore[no-untyped-call]
    names = [_date_name(each, plot.categories) for each in plot.categories]
    data.categories = names = [legal(name) or " " for name in names]
    for series in plot.series:
        data.add_series(legal(series.name), series.values)
    rows = zip(names, *(series.values for series in plot.series), strict=True)
    return data, [[None, *(legal(series.name) for series in plot.series)], *map(list, rows)]


def _date_name(category: Any, every: list[Any]) -> str:
    if not isinstance(category, datetime):
        return str(category)
    days = (every[-1] - every[0]).total_seconds() / 86400 / max(len(every) - 1, 1)
    style = "%Y" if days > 300 else "%b %Y" if days > 27 else "%d %b %Y"
    return category.strftime(style if days > 0.9 else "%d %b %Y %H:%M")


def _points_data(plot: Plot) -> tuple[Any, list[list[Any]]]:
    data: Any = XyChartData()  # type: ignore[no-untyped-call]
    rows: list[list[Any]] = []
    for series in plot.series:
        points = data.add_series(legal(series.name))
        rows.append([None, legal(series.name)])
        for x, y in zip(series.x, series.values, strict=True):
            points.add_data_point(x, y)
            rows.append([x, y])
        rows.append([])
    return data, rows


def _workbook(rows: list[list[Any]]) -> bytes:
    """In python-pptx's layout. Its own workbook would turn a label like "=A1" into a formula."""
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.set_column(0, 0, 32)
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                if isinstance(cell, str):
                    # XlsxWriter would pass "<r>…</r>" through as markup.
                    sheet.write_string(row, column, cell + " " * cell.startswith("<r>"))
                elif cell is not None:
                    sheet.write_number(row, column, cell)
    return file.getvalue()


def _paint(target: Any, colour: str) -> None:
    if colour in ACCENTS:
        target.theme_color = ACCENTS[colour]
    else:
        target.rgb = RGBColor.from_string(colour[1:])  # type: ignore[no-untyped-call]


def _fill(shape: Any, colour: str) -> None:
    shape.format.fill.solid()
    _paint(shape.format.fill.fore_color, colour)


def _style_bars(drawn: Any, series: Series, usual: str, colours: list[str | None]) -> None:
    drawn.invert_if_negative = False
    _fill(drawn, usual)
    for at, colour in enumerate(colours):
        if colour and colour != usual:
            _fill(drawn.points[at], colour)
    for point in drawn._element.xpath("c:dPt"):  # or PowerPoint draws a negative one white
        point.insert(1, parse_xml(f'<c:invertIfNegative {nsdecls("c")} val="0"/>'))
    if series.errors:
        drawn._element.xpath("c:cat")[0].addprevious(_error_bars(*series.errors))


def _error_bars(above: list[float | None], below: list[float | None]) -> Any:
    def side(name: str, sizes: list[float | None]) -> str:
        points = (f'<c:pt idx="{n}"><c:v>{size or 0}</c:v></c:pt>' for n, size in enumerate(sizes))
        count = f'<c:ptCount val="{len(sizes)}"/>'
        return f"<c:{name}><c:numLit>{count}{''.join(points)}</c:numLit></c:{name}>"

    return parse_xml(
        f'<c:errBars {nsdecls("c")}><c:errBarType val="both"/><c:errValType val="cust"/>'
        f'<c:noEndCap val="0"/>{side("plus", above)}{side("minus", below)}</c:errBars>'
    )


def _style_line(drawn: Any, series: Series, usual: str, colours: list[str | None]) -> None:
    def mark(marker: Any, colour: str) -> None:
        marker.style, marker.size = XL_MARKER_STYLE.CIRCLE, 6 if len(colours) < 100 else 3
        _fill(marker, colour)
        marker.format.line.fill.background()

    if "lines" in series.mode:
        drawn.format.line.width = Pt(2.25)
        _paint(drawn.format.line.color, usual)
    else:
        drawn.format.line.fill.background()
    if "markers" not in series.mode:
        drawn.marker.style = XL_MARKER_STYLE.NONE
        return
    mark(drawn.marker, usual)
    for at, colour in enumerate(colours):
        if colour and colour != usual:
            mark(drawn.points[at].marker, colour)


def _label(drawn: Any, series: Series, plot: Plot, with_values: bool) -> None:
    if any(series.labels):
        for at, text in enumerate(series.labels):
            if text:
                label = drawn.points[at].data_label
                label.text_frame.text = legal(text)
                label.text_frame.paragraphs[0].runs[0].font.size = Pt(11)
                if plot.kind in ("lines", "points"):
                    label.position = XL_LABEL_POSITION.ABOVE
        for shown in drawn._element.xpath("c:dLbls/c:showVal"):  # for points with no label
            shown.set("val", "0")
    elif with_values:
        labels = drawn.data_labels
        labels.show_value, labels.position = True, XL_LABEL_POSITION.OUTSIDE_END
        labels.number_format, labels.number_format_is_linked = plot.number_format, False


def _axes(chart: Any, plot: Plot, values_shown: bool) -> None:
    base, value = chart.category_axis, chart.value_axis
    for axis, layout in ((base, plot.base), (value, plot.value)):
        axis.major_tick_mark = XL_TICK_MARK.NONE
        axis.tick_label_position = XL_TICK_LABEL_POSITION.LOW
        _paint(axis.format.line.color, GRID)
        axis.has_major_gridlines = axis is value and not values_shown
        if title := axis_title(layout):
            axis.axis_title.text_frame.text = legal(title)
            font = axis.axis_title.text_frame.paragraphs[0].runs[0].font
            font.size, font.bold = Pt(12), False
        if axis is value or plot.kind == "points":
            axis.tick_labels.number_format = excel_format(layout.get("tickformat")) or "General"
            axis.tick_labels.number_format_is_linked = False
            axis.reverse_order = is_reversed(layout)
            if layout.get("type") == "log":
                if "%" in axis.tick_labels.number_format:
                    axis.tick_labels.number_format = "0.0%"
                scale = parse_xml(f'<c:logBase {nsdecls("c")} val="10"/>')
                axis._element.scaling.insert(0, scale)
            if values_shown or layout.get("showticklabels") is False:
                axis.tick_label_position = XL_TICK_LABEL_POSITION.NONE
    value.format.line.fill.background()
    if value.has_major_gridlines:
        _paint(value.major_gridlines.format.line.color, GRID)
    if plot.kind in ("bars", "columns"):
        _scale_bars(value, plot, values_shown)
    if plot.kind == "bars":
        base.reverse_order = True
        if value.tick_label_position == XL_TICK_LABEL_POSITION.LOW:
            value.tick_label_position = XL_TICK_LABEL_POSITION.NEXT_TO_AXIS
        value._element.xpath("c:crosses")[0].set("val", "max")  # below the bars, not above them


def _scale_bars(axis: Any, plot: Plot, values_shown: bool) -> None:
    if plot.value.get("type") == "log":
        axis.crosses_at = 1  # ratios grow from 1, in either direction
        return
    ends = [size or 0 for series in plot.series for size in series.values]
    for series in plot.series:
        for sign, errors in zip((1, -1), series.errors or (), strict=False):
            pairs = zip(series.values, errors, strict=False)
            ends += [(size or 0) + sign * (error or 0) for size, error in pairs]
    low, high = min(0, *ends), max(0, *ends)
    if not low:
        axis.minimum_scale = 0  # or PowerPoint starts bars of like length near their ends
    elif values_shown:
        axis.minimum_scale = low - 0.15 * (high - low)  # room for the labels of negative bars
    if any(series.errors for series in plot.series) and high > low:
        step = 10 ** math.floor(math.log10((high - low) / 2))
        axis.minimum_scale = math.floor(low / step) * step
        axis.maximum_scale = math.ceil(high / step) * step


def _legend(chart: Any, plot: Plot) -> None:
    chart.has_legend = len(plot.series) > 1 and any(each.in_legend for each in plot.series)
    if chart.has_legend:
        chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.TOP, False
        for at, series in reversed(list(enumerate(plot.series))):
            if not series.in_legend:
                entry = f'<c:idx val="{at}"/><c:delete val="1"/>'
                entry = f"<c:legendEntry {nsdecls('c')}>{entry}</c:legendEntry>"
                chart.legend._element.insert(1, parse_xml(entry))
