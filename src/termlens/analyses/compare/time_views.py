"""The Compare panel's views of time: a trend, and what changed between two periods."""

import numpy as np
import pandas as pd

from termlens.analyses.compare import over_time
from termlens.analyses.compare.by_group import mean_title, repeats_for
from termlens.analyses.compare.clicks import picked
from termlens.analyses.compare.columns import column_groups
from termlens.analyses.compare.filters import InDates
from termlens.analyses.compare.messages import Changed, ChangesView, Estimate, TimeView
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
from termlens.analyses.compare.over_time import Tracked
from termlens.analyses.compare.settings import COMPARE
from termlens.analyses.sentiment.results import sentiment
from termlens.charts.compare import effects_chart
from termlens.charts.compare_time import MOST_LINES, plot_trend, plot_trend_map
from termlens.compare.changes import (
    SIDES,
    item_changes,
    like_for_like,
    sentiment_change,
    term_changes,
)
from termlens.compare.estimates import bases, mean_difference, sums
from termlens.compare.grouping import Groups
from termlens.core.arrays import Ints
from termlens.engine.basics import repeats, term_counts, weights
from termlens.engine.cache import Snapshot
from termlens.engine.messages import records
from termlens.engine.paging import Column, Tables
from termlens.engine.variables import Number, Tags, variable, variables

CHARTED_EACH_WAY = 6
_KINDS = {"mean": "number", "share": "percent", "volume": "count"}


def date_of(options: CompareOptions) -> str:
    if options.date is None:
        raise ValueError("No column holds dates. If one does, choose it as Date under Columns.")
    return options.date


def split_by(options: CompareOptions) -> str | None:
    return None if options.split == "none" else options.by


def tracked(now: Snapshot, options: CompareOptions) -> Tracked:
    """What the options ask to follow. A term or a feature is the one chosen in the explorer."""
    match subject := options.subject:
        case _ if subject == "volume" or subject in variables(now, Number):
            return Tracked(subject)
        case "nps":
            name, missing = options.rating, "No column holds a rating from 0 to 10."
        case "term" | "feature":
            name, missing = (
                getattr(now.state, subject),
                f"Type a {subject}, or pick one in its panel.",
            )
        case _:
            name, missing = one_of(some_items(now, subject).names, options.item), ""
    if name is None:
        raise ValueError(missing)
    return Tracked(subject, name)


def time_view(now: Snapshot, options: CompareOptions, table: Tables) -> TimeView:
    followed, by = tracked(now, options), split_by(options)
    found = over_time.selected_trend(
        now, date_of(options), followed, by, options.period, options.reach
    )
    calendar, title = found.calendar, _title(now, followed)
    period = picked(now, "period")
    brushed = (period.first, period.last) if isinstance(period, InDates) else None
    mapped = by is not None and options.split == "map"
    chart = (plot_trend_map if mapped else plot_trend)(
        found, title=title, shade=COMPARE.of(now).shaded, brushed=brushed or ()
    )
    groups = found.table["group"].unique().tolist()
    rows = found.table.assign(label=np.array(calendar.labels)[calendar.codes])
    base = "Rated" if followed.subject == "nps" else "Documents"
    columns = [
        Column("label", found.period.title()),
        *([] if by is None else [Column("group", by)]),
        *([Column("having", "Documents", "count")] if "having" in rows else []),
        *estimate_columns(
            "NPS" if followed.subject == "nps" else found.measure.title(),
            "score" if followed.is_score(now) else _KINDS[found.measure],
        ),
        *base_columns(now, "Base" if "having" in rows else base)[:2],
        *([WITH_TEXT] if "with_text" in rows else []),
    ]
    return {
        "title": title,
        "period": found.period,
        "reach": found.reach,
        "notes": found.notes,
        "item": followed.name,
        "items": some_items(now, followed.subject).names if followed.is_item else [],
        "groups": groups,
        "partial": not mapped and len(groups) > MOST_LINES,
        "brushed": brushed,
        "chart": chart,
        "table": table("trend", rows.sort_values("period", kind="stable"), columns, size=8),
    }


def _title(now: Snapshot, followed: Tracked) -> str:
    match followed.subject:
        case "volume":
            return "Documents" if weights(now) is None else "Documents, weighted"
        case "nps":
            return "Net Promoter Score"
    return f"Share with {followed.name}" if followed.name else mean_title(now, followed.subject)


def changes_view(now: Snapshot, options: CompareOptions, table: Tables) -> ChangesView:
    date = date_of(options)
    spans = over_time.two_periods(now, date, options.before, options.after)
    sides = over_time.selected_sides(now, date, spans)
    sizes = pd.DataFrame(bases(sums(sides >= 0, weights(now), sides, len(SIDES))))
    by = column_groups(now, options.within) if options.within else None
    if options.change == "sentiment":
        changed = _phrases(now, sides, by, table)
    else:
        changed = _shares(now, options.change, sides, by, table)
    return {
        **changed,
        "spans": [over_time.days_of(span) for span in spans],
        "sizes": records(sizes),
    }


def _shares(now: Snapshot, kind: str, sides: Ints, by: Groups | None, table: Tables) -> Changed:
    if kind == "terms":
        terms, noun = term_changes(term_counts(now), sides, weights(now), repeats(now), by), "Term"
    else:
        found, tags = some_items(now, kind), variable(now, Tags, kind)
        copies, noun = repeats_for(now, kind), tags.title
        terms = item_changes(found.matrix, pd.Series(found.names), sides, weights(now), copies, by)
    rising, falling = (terms[terms["direction"] == way] for way in ("rising", "falling"))
    charted = pd.concat([rising.head(CHARTED_EACH_WAY), falling.tail(CHARTED_EACH_WAY)])
    change = charted["share_after"] - charted["share_before"] if by is None else charted["within"]
    points = (100 * change).sort_values(ascending=False)
    names = charted["term"][points.index].tolist()
    title = f"Change in the share of documents{' within groups' * (by is not None)}, in points"
    parts = (
        []
        if by is None
        else [
            Column(
                "within",
                "Within",
                "score",
                "Points of change, comparing like with like. This is tested.",
            ),
            Column(
                "mix", "Mix", "score", "Points of change that come from the groups' changing sizes."
            ),
        ]
    )
    terms = terms.assign(**{part.key: 100 * terms[part.key] for part in parts})
    columns = [
        Column("term", noun),
        Column("share_before", "Before", "percent"),
        Column("share_after", "After", "percent"),
        *parts,
        LOG_RATIO,
        Q_VALUE,
        *_document_columns(),
    ]
    strongest = terms.sort_values("logworth", ascending=False, kind="stable")
    return {
        "dependence": terms.attrs["notes"],
        "noun": noun.lower(),
        "rising": len(rising),
        "falling": len(falling),
        "chart": effects_chart(names, points.tolist(), title) if names else None,
        "table": table(f"rising and falling {noun.lower()}s", strongest, columns, size=8),
    }


def _phrases(now: Snapshot, sides: Ints, by: Groups | None, table: Tables) -> Changed:
    found = sentiment_change(sentiment(now), sides, weights(now), repeats(now))
    charted = found.phrases.head(2 * CHARTED_EACH_WAY).sort_values("points", ascending=False)
    title = "Points of the change in mean sentiment"
    put_in = "The points that it put into that period's mean."
    columns = [
        Column("term", "Phrase"),
        Column(
            "points", "Points", "score", "After minus before. The column adds up to the change."
        ),
        Column("before", "Before", "score", put_in),
        Column("after", "After", "score", put_in),
        *_document_columns(),
    ]
    within: Estimate | None = None
    if by is not None:
        scores = sentiment(now).scores
        balanced = like_for_like(np.where(np.isnan(scores), -1, sides), by, weights(now))
        estimate, low, high = mean_difference(
            sums(scores, balanced, sides, len(SIDES), repeats(now))
        )
        within = {"estimate": estimate, "low": low, "high": high}
    return {
        "within": within,
        "means": found.periods["estimate"],
        "change": {"estimate": found.change, "low": found.low, "high": found.high},
        "chart": effects_chart(charted["term"].tolist(), charted["points"].tolist(), title),
        "table": table("phrases behind the change", found.phrases, columns, size=8),
    }


def _document_columns() -> list[Column]:
    return [Column(f"documents_{side}", f"Documents {side}", "count") for side in SIDES]
