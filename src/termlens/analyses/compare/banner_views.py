"""The banner table in words: for the screen, and for a report."""

import math
from dataclasses import replace
from typing import Any, cast

import numpy as np
import pandas as pd

from termlens.analyses.codes.filters import HasCode
from termlens.analyses.compare.banner import (
    ESTIMATED,
    TOTAL,
    BannerTable,
    banner_columns,
    banner_table,
)
from termlens.analyses.compare.banner_messages import BannerRow, BannerView, RowKind
from termlens.analyses.compare.clicks import picked
from termlens.analyses.compare.filters import InColumnGroup
from termlens.analyses.compare.options import CompareOptions
from termlens.analyses.overview.themes import themes
from termlens.analyses.report.selections import under, words_of
from termlens.analyses.report.settings import REPORT, Selection
from termlens.engine.cache import Snapshot
from termlens.engine.filters import Filter
from termlens.engine.paging import LONG_PAGE, Column, Tables
from termlens.engine.report import LISTED, Chapter
from termlens.engine.variable_filters import HasTag, Untagged

_ROUNDING = 1e-9


def row_filter(now: Snapshot, name: str, kind: RowKind) -> Filter:
    tags = themes(now)
    if kind == "none":
        return Untagged(tags.key, tags.untagged)
    return HasCode(name, group=True) if kind == "net" else HasTag(tags.key, name)


def row_labels(banner: BannerTable) -> list[str]:
    return [f"{name} (net)" if kind == "net" else name for name, kind in banner.rows.to_numpy()]


def base_rows(banner: BannerTable) -> dict[str, list[int]]:
    """Each kind of base, by its label."""
    labels = {"documents": "Base"}
    if banner.weighted:
        labels = {
            "documents": "Unweighted base",
            "weighted_base": "Weighted base",
            "effective_base": "Effective base",
        }
    columns = banner.figures.columns
    return {label: [math.floor(n + 1 / 2) for n in columns[key]] for key, label in labels.items()}


def _shares(banner: BannerTable, row: int) -> list[str]:
    """A half is rounded up, as in a spreadsheet."""
    tenths = np.floor(banner.figures.share[row] * 1000 + 1 / 2 + _ROUNDING)
    marks = np.where(banner.figures.corrected[row], ESTIMATED, "")
    return [f"{each / 10:.1f}%{mark}" for each, mark in zip(tenths, marks, strict=True)]


def text_table(banner: BannerTable, most: int | None = None) -> pd.DataFrame:
    """The bases, and then the first rows."""
    columns, letters = banner.figures.columns, banner.figures.letters
    headings = [
        f"{column}: {group} ({letter})" if letter else TOTAL
        for column, group, letter in columns[["column", "group", "letter"]].to_numpy()
    ]
    stars = np.where(columns["small_base"], "*", "")
    rows = [
        [label, *(f"{n:,}{star}" for n, star in zip(sizes, stars, strict=True))]
        for label, sizes in base_rows(banner).items()
    ]
    for row, label in enumerate(row_labels(banner)[:most]):
        cells = zip(_shares(banner, row), letters[row], strict=True)
        rows.append([label, *(" ".join(cell).strip() for cell in cells)])
    return pd.DataFrame(rows, columns=[banner.tags.title, *headings])


def reported_banner(now: Snapshot) -> BannerTable:
    """Of the documents that the report is about."""
    with under(now, REPORT.part(now, "selection"), Selection()) as then:
        banner = banner_table(then, banner_columns(then))
        words = words_of(then)
    return replace(banner, notes=[f"Selection: {words}."] * bool(words) + banner.notes)


def chapter(now: Snapshot) -> Chapter | None:
    if not banner_columns(now):
        return None
    banner = reported_banner(now)
    cut = [f"The first {LISTED} of {len(banner.rows):,} rows are shown."]
    notes = banner.notes + cut * (len(banner.rows) > LISTED)
    return Chapter(notes, table=text_table(banner, LISTED))


def banner_view(now: Snapshot, options: CompareOptions, table: Tables) -> BannerView:
    banner = banner_table(now, options.banner or ())
    figures, item, group = banner.figures, picked(now, "item"), picked(now, "group")
    whole = text_table(banner)
    table("banner", whole, [Column(str(name), str(name)) for name in whole])  # to be downloaded
    page = table("banner rows", banner.rows.reset_index(names="place"), [], size=LONG_PAGE)
    rows: list[BannerRow] = [
        {
            "name": name,
            "kind": kind,
            "picked": row_filter(now, name, kind) == item,
            "shares": _shares(banner, place),
            "letters": figures.letters[place].tolist(),
            "documents": figures.documents[place].tolist(),
        }
        for place, name, kind in pd.DataFrame(page["rows"]).to_numpy()
    ]
    heads = figures.columns
    filters = [None, *map(InColumnGroup, heads["column"][1:], heads["group"][1:])]
    return {
        "title": banner.tags.title,
        "heads": cast(Any, heads.assign(picked=[each == group for each in filters])),
        "bases": list(base_rows(banner).items()),
        "table": page | {"rows": rows},
        "notes": banner.notes,
    }
