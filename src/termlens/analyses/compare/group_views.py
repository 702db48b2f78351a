"""The Compare panel's views of groups: marked terms, sentiment, the heat map and NPS."""

from typing import Any

import pandas as pd

from termlens.analyses.compare import by_group
from termlens.analyses.compare.columns import column_ratings, column_values
from termlens.analyses.compare.messages import GroupRow, MapView, MarkedView, MeansView
from termlens.analyses.compare.options import (
    LOG_RATIO,
    Q_VALUE,
    WITH_TEXT,
    CompareOptions,
    base_columns,
    estimate_columns,
    one_of,
    some_items,
)
from termlens.charts.compare import interval_chart, items_heat_map, largest, marked_terms_chart
from termlens.compare.nps import votes_of
from termlens.core.errors import on_screen
from termlens.core.evidence import SIGNIFICANCE
from termlens.engine.cache import Snapshot
from termlens.engine.messages import records
from termlens.engine.paging import Column, TableData, Tables
from termlens.engine.variables import Number, Tags, variable
from termlens.tables.scales import read_scale

FEW_GROUPS = 8
CHARTED_GROUPS = 20
MAPPED_GROUPS, MAPPED_ITEMS = 14, 16
ESTIMATED = [
    Column("corrected", "Corrected", "percent", "From the group's part of the random sample"),
    Column("low", "Low", "percent", "The 95% interval of the corrected share"),
    Column("high", "High", "percent"),
]
_COUNTED = "The chart and its tests count the model's codes. The table has corrected shares too."


def terms_view(now: Snapshot, options: CompareOptions, table: Tables) -> MarkedView:
    by = None if options.selection else options.by
    compared = by_group.marked_terms(now, by)
    names = compared.groups["group"].tolist()
    first = names[compared.most_marked]
    place = 0 if by is None else names.index(one_of([first, *names], options.group))
    terms = compared.table(place).drop(columns="group").astype({"explained_by": object})
    columns = [
        Column("term", "Term"),
        Column("documents", "Documents", "count", "Documents here that use it, unweighted."),
        Column("share", "Share here", "percent", bar=True),
        Column("share_elsewhere", "Elsewhere", "percent"),
        LOG_RATIO,
        Q_VALUE,
    ]
    if terms["explained_by"].notna().any():
        meaning = "Among documents alike in this, the difference could be chance."
        columns.append(Column("explained_by", "Stands in for", "text", meaning))
    return {
        "groups": [] if by is None else names,
        "group": records(compared.groups.iloc[place]),
        "rest": records(compared.rest[["documents", "weighted_base"]].iloc[place]),
        "dependence": compared.notes,
        "marked": terms["marked"].sum(),
        "stand_ins": compared.stand_in_notes(place),
        "chart": marked_terms_chart(terms),
        "table": table("marked terms", terms, columns, size=10),
    }


def sentiment_view(now: Snapshot, options: CompareOptions, table: Tables) -> MeansView:
    overall = by_group.means_by_group(now, None, options.measure).iloc[0]
    groups = _in_order(now, options.by, by_group.means_by_group(now, options.by, options.measure))
    title, signed = (
        by_group.mean_title(now, options.measure),
        variable(now, Number, options.measure).signed,
    )
    columns = [
        Column("group", options.by or "Group"),
        *estimate_columns("Mean", "score" if signed else "number"),
        *base_columns(now, "Scored"),
        Column(
            "unscored", "No score", "count", "Documents with nothing to score; not in the mean."
        ),
    ]
    return _by_group(groups, overall, table("sentiment by group", groups, columns), title, signed)


def nps_view(now: Snapshot, options: CompareOptions, table: Tables) -> MeansView:
    if options.rating is None:
        if (chosen := now.state.rating) is not None:  # its own fault, if it has one, says more
            votes_of(column_ratings(now, chosen).checked("ratings"))
        raise ValueError("A Net Promoter Score needs a column of whole numbers from 0 to 10.")
    overall = by_group.nps_by_group(now, options.rating, None).iloc[0]
    groups = _in_order(now, options.by, by_group.nps_by_group(now, options.rating, options.by))
    columns = [
        Column("group", options.by or "Group"),
        *estimate_columns("NPS"),
        Column("promoters", "Promoters", "percent", "Rated 9 or 10."),
        Column("detractors", "Detractors", "percent", "Rated 0 to 6."),
        *base_columns(now, "Rated"),
        WITH_TEXT,
    ]
    page = table("NPS by group", groups, columns, size=FEW_GROUPS)
    content = _by_group(groups, overall, page, "Net Promoter Score")
    content["notes"] = column_ratings(now, options.rating).code_notes
    try:
        some_items(now, options.kind)
        points = by_group.nps_points(now, options.rating, options.kind)
    except ValueError as error:
        return content | {"no_points": on_screen(error)}
    interval = "The 95% interval of the gap."
    columns = [
        Column("mention", options.kind.title()),
        Column(
            "points", "Points", "score", "The overall score minus what it is without these people."
        ),
        Column("share", "Share", "percent"),
        Column("difference", "Gap", "score", "Their score minus everyone else's."),
        Column("low", "Low", "score", interval),
        Column("high", "High", "score", interval),
        Q_VALUE,
        *base_columns(now, "Rated")[:2],
    ]
    content["points"] = table("NPS points", points, columns, size=10)
    return content


def map_view(now: Snapshot, options: CompareOptions, table: Tables) -> MapView:
    if options.by is None:
        raise ValueError("A heat map needs a column that sorts the documents into groups.")
    some_items(now, options.kind)
    columns = [Column("item", options.kind.title()), Column("group", options.by)]
    if options.kind == "feature" and options.scores:
        cells = by_group.feature_sentiment(now, options.by)
        columns += [*estimate_columns("Mean"), *base_columns(now, "Scored")]
        listed = cells[cells["documents"] > 0].sort_values(
            ["small_base", "estimate"], kind="stable"
        )
    else:
        cells = by_group.item_shares(now, options.kind, options.by)
        columns += [
            Column("documents", "Documents", "count"),
            Column("share", "Share", "percent"),
            Column("share_elsewhere", "Elsewhere", "percent"),
            Q_VALUE,
            *base_columns(now, "Base", "base")[:2],
        ]
        if (estimated := _with_estimates(now, options.kind, options.by, cells)) is not None:
            cells, columns = estimated, [*columns[:4], *ESTIMATED, *columns[4:]]
        more = (cells["q_value"] < SIGNIFICANCE) & (cells["log_ratio"] > 0)
        listed = cells.loc[
            cells["q_value"].where(more, cells["q_value"] + 1).sort_values(kind="stable").index
        ]
    items, groups = largest(cells, "item", MAPPED_ITEMS), largest(cells, "group", MAPPED_GROUPS)
    return {
        "dependence": cells.attrs["notes"],
        "items": items,
        "groups": groups,
        "partial": len(items) * len(groups) < len(cells),
        "chart": items_heat_map(cells, items, groups),
        "table": table("heat map", listed, columns, size=8),
    }


def _with_estimates(now: Snapshot, kind: str, by: str, cells: pd.DataFrame) -> pd.DataFrame | None:
    estimates = variable(now, Tags, kind).estimates
    if estimates is None or (found := estimates(now, by_group.selected_groups(now, by))) is None:
        return None
    found = found.rename(columns={"code": "item", "share": "corrected"})
    joined = cells.merge(found, "left", ["group", "item"])
    joined.attrs["notes"] = (*cells.attrs["notes"], _COUNTED)
    return joined


def _in_order(now: Snapshot, by: str | None, groups: pd.DataFrame) -> pd.DataFrame:
    """Of many groups, the largest come first, unless they have an order, as a scale does."""
    if by is None or len(groups) <= FEW_GROUPS:
        return groups
    table = now.state.table
    is_ordered = by in table.columns and getattr(table.column(by).dtype, "ordered", False)
    if is_ordered or not read_scale(column_values(now, by).labels.to_series(), codes=()).unread:
        return groups
    return groups.sort_values("documents", ascending=False, kind="stable", ignore_index=True)


def _by_group(
    groups: pd.DataFrame,
    overall: "pd.Series[Any]",
    page: TableData[GroupRow],
    title: str,
    signed: bool = True,
) -> MeansView:
    charted = groups[groups["group"].isin(largest(groups, "group", CHARTED_GROUPS))]
    return {
        "title": title,
        "signed": signed,
        "dependence": groups.attrs["notes"],
        "table": page,
        "overall": records(overall),
        "partial": len(charted) < len(groups),
        "chart": interval_chart(
            charted, f"{title}, with its 95% interval", overall["estimate"], signed
        ),
    }
