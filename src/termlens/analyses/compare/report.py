"""What the report says about groups and time."""

from termlens.analyses.compare import by_group
from termlens.analyses.compare.over_time import Tracked, selected_trend
from termlens.analyses.compare.settings import COMPARE
from termlens.charts.compare import interval_chart
from termlens.charts.compare_time import plot_trend
from termlens.engine.cache import Snapshot
from termlens.engine.report import (
    ROWS,
    TEXT,
    Chapter,
    quoted,
    short_table,
)


def _overlap(floor_of_higher: float, ceiling_of_lower: float) -> str:
    if floor_of_higher > ceiling_of_lower:
        return "Their 95% intervals do not overlap."
    return "Their 95% intervals overlap, so the difference may be chance."


def groups(now: Snapshot) -> Chapter | None:
    if (by := now.state.by) is None:
        return None
    table = by_group.means_by_group(now, by).dropna(subset="estimate")
    top = table.nlargest(ROWS, "documents").sort_values("estimate", ascending=False)
    findings = []
    if len(solid := top[~top["small_base"]]) > 1:
        best, worst = solid.iloc[0], solid.iloc[-1]
        findings.append(
            f"By {quoted(by)}, sentiment is highest for {quoted(best['group'])} "
            f"({best['estimate']:+.1f}) and lowest for {quoted(worst['group'])} "
            f"({worst['estimate']:+.1f}). {_overlap(best['low'], worst['high'])}"
        )
    if top["small_base"].any():
        findings.append("Groups marked * have too few documents to be ranked.")
    if len(table) > ROWS:
        findings.append(f"The {ROWS} largest of {len(table):,} groups are shown.")
    marked = by_group.marked_terms(now, by).table().query("marked and log_ratio > 0")
    words = marked.groupby("group", observed=True)["term"].agg(lambda each: ", ".join(each[:8]))
    findings.append(
        "The table lists terms that a group uses more than the others do, beyond chance."
        if len(marked)
        else "No group uses a term more than the others do, beyond chance."
    )
    columns = {"group": ("Group", TEXT), "term": ("Marked terms", TEXT)}
    chart = interval_chart(top, "Mean sentiment") if len(top) else None
    return Chapter(findings, chart, short_table(words.reset_index(), columns))


def over_time(now: Snapshot) -> Chapter | None:
    if (date := now.state.date) is None:
        return None
    trend = selected_trend(now, date, Tracked("sentiment"))
    findings = [f"Mean sentiment for each {trend.period}, under a smooth line with its 95% band."]
    if len(known := trend.table.dropna(subset="smooth")) > 1:
        low, high = (known.iloc[at] for at in (known["smooth"].argmin(), known["smooth"].argmax()))
        findings.append(
            f"The line is lowest in the {trend.period} starting {low['period']:%Y-%m-%d} "
            f"({low['smooth']:+.1f}) and highest in that starting {high['period']:%Y-%m-%d} "
            f"({high['smooth']:+.1f}). {_overlap(high['smooth_low'], low['smooth_high'])}"
        )
    chart = plot_trend(trend, title="Mean sentiment", shade=COMPARE.of(now).shaded)
    return Chapter([*findings, *trend.notes], chart)
