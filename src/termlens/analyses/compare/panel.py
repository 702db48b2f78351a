"""The Compare panel: how language and sentiment differ between groups and over time."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, cast

from termlens.analyses.compare import clicks as picks
from termlens.analyses.compare import columns, over_time
from termlens.analyses.compare.banner_messages import RowKind
from termlens.analyses.compare.banner_views import banner_view, row_filter
from termlens.analyses.compare.clicks import Picked
from termlens.analyses.compare.columns import group_columns
from termlens.analyses.compare.filters import InColumnGroup, InDates, InRange
from termlens.analyses.compare.group_views import map_view, nps_view, sentiment_view, terms_view
from termlens.analyses.compare.messages import CompareContent, MarkedView, View
from termlens.analyses.compare.options import CompareOptions, problem
from termlens.analyses.compare.settings import COMPARE
from termlens.analyses.compare.time_views import changes_view, date_of, split_by, time_view, tracked
from termlens.analyses.sentiment import filters as by_score
from termlens.compare.changes import SIDES
from termlens.compare.nps import TOP_RATING
from termlens.compare.shading import Shaded, as_shaded
from termlens.compare.trends import Period
from termlens.core.aliases import Date
from termlens.engine.cache import Snapshot
from termlens.engine.filters import Filter
from termlens.engine.messages import action
from termlens.engine.paging import Tables
from termlens.engine.panel import Panel
from termlens.engine.report import quoted, some
from termlens.engine.selection import HasTerm
from termlens.engine.variable_filters import HasTag, HasValue
from termlens.engine.variables import Number, Tags, variables

VIEWS: dict[str, Callable[[Snapshot, CompareOptions, Tables], View]] = {
    "terms": terms_view,
    "sentiment": sentiment_view,
    "map": map_view,
    "banner": banner_view,
    "nps": nps_view,
    "time": time_view,
    "changes": changes_view,
}


class ComparePanel(Panel[CompareOptions]):
    """The Compare tab as a widget of its own: ``ex.panels.compare``.

    From Python, use ``shade`` and ``banner``. Its other methods serve the page.

    Attributes
    ----------
    name : str
        "compare".

    Examples
    --------
    >>> from termlens import ComparePanel, explorer, sample_data
    >>> ex = explorer(sample_data(100), by="region")
    >>> isinstance(ex.panels.compare, ComparePanel)
    True
    """

    name = "compare"
    default_options = CompareOptions()

    def shade(self, periods: Iterable[Sequence[Date] | Shaded]) -> None:
        """Shade some periods on the charts over time, in place of any that are shaded now.

        Parameters
        ----------
        periods : list of tuple
            Each as (first, last) or (first, last, name). They are saved with the project.

        Examples
        --------
        >>> import json
        >>> from pathlib import Path
        >>> from termlens import explorer, sample_data
        >>> ex = explorer(sample_data(100), date="date")
        >>> ex.panels.compare.shade([("2025-03-10", "2025-05-20", "App outage")])
        >>> ex.save("example_project.json")
        >>> json.loads(Path("example_project.json").read_text("utf-8"))["compare"]["shaded"]
        [{'first': '2025-03-10', 'last': '2025-05-20', 'label': 'App outage'}]
        """
        shaded = as_shaded(periods)
        self.workspace.edit(
            "Change the shaded periods", lambda state: COMPARE.update(state, shaded=shaded)
        )

    def banner(self, columns: Iterable[str] | str) -> None:
        """Choose the columns of groups that run across the banner table, here and in exports.

        Parameters
        ----------
        columns : str or list of str
            Up to 12. They are saved with the project.

        Examples
        --------
        >>> import json
        >>> from pathlib import Path
        >>> from termlens import explorer, sample_data
        >>> ex = explorer(sample_data(100))
        >>> ex.panels.compare.banner(["region", "channel"])
        >>> ex.save("example_project.json")
        >>> json.loads(Path("example_project.json").read_text("utf-8"))["compare"]["banner"]
        ['region', 'channel']
        """
        names = (columns,) if isinstance(columns, str) else tuple(dict.fromkeys(columns))
        known = group_columns(self.workspace.snapshot())
        if unknown := [name for name in names if name not in known]:
            raise ValueError(
                f"{quoted(unknown[0])} is no column of groups. Choose from: {some(known)}."
            )
        self.workspace.edit("Change the banner", lambda state: COMPARE.update(state, banner=names))

    def render(self, now: Snapshot, options: CompareOptions, table: Tables) -> CompareContent:
        options = options.settled(now)
        group, item = picks.picked(now, "group"), picks.picked(now, "item")
        content: CompareContent = {
            "options": options,
            "columns": {
                "by": columns.group_columns(now),
                "date": columns.date_columns(now),
                "rating": columns.rating_columns(now),
            },
            "group_notes": [] if options.by is None else columns.group_notes(now, options.by),
            "numbers": [(key, each.title) for key, each in variables(now, Number).items()],
            "kinds": [(key, each.title) for key, each in variables(now, Tags).items()],
            "term": now.state.term,
            "feature": now.state.feature,
            "weighted": now.state.weight is not None,
            "shaded": COMPARE.of(now).shaded,
            "picked": {
                "group": group.group if isinstance(group, InColumnGroup) else None,
                "term": item.term if isinstance(item, HasTerm | by_score.HasScoredTerm) else None,
                "tag": item.name if isinstance(item, HasTag) else None,
            },
        }
        try:
            return content | {"shown": VIEWS[options.view](now, options, table)}
        except ValueError as error:
            return {**content, **problem(error)}

    def caption(self, content: CompareContent) -> str:
        options, shown = content["options"], content.get("shown")
        if options.view == "terms" and shown is not None:
            group = cast(MarkedView, shown)["group"]
            return f"{group['group']} ({group['documents']:,} documents) against the rest."
        is_by_group = options.view in ("sentiment", "map", "nps") and options.by is not None
        return f"By {options.by}." if is_by_group else ""

    # Clicks. Each lists exactly the documents that the number clicked was counted from.

    @action
    def pick_term(self, term: str, group: str) -> None:
        options = self._settled()
        if options.selection or options.by is None:
            self._list(picks.COUNTED_SLOTS, item=HasTerm(term))
        else:
            self._list(picks.GROUP_SLOTS, group=self._group(group), item=HasTerm(term))

    @action
    def pick_group(self, group: str | None = None, item: str | None = None) -> None:
        """A group's scored or rated documents; with ``item``, those that have that item."""
        options = self._settled()
        scored = options.view == "map" and options.kind == "feature" and options.scores
        self._list(
            picks.GROUP_SLOTS,
            group=self._group(group),
            item=None if item is None else HasTag(options.kind, item, scored),
            answered=self._answered(
                options.measure if options.view == "sentiment" else options.view
            ),
        )

    @action
    def pick_banner(self, group: tuple[str, str] | None, row: tuple[str, RowKind] | None) -> None:
        """``group`` is a column and one of its groups, or none for the total."""
        self._list(
            picks.GROUP_SLOTS,
            group=None if group is None else InColumnGroup(*group),
            item=None if row is None else row_filter(self.workspace.snapshot(), *row),
        )

    @action
    def pick_period(self, date: str, period: Period, group: str | None = None) -> None:
        """The documents behind one point of the trend, given any date in its period."""
        options = self._settled()
        followed, by = tracked(self.workspace.snapshot(), options), split_by(options)
        self._list(
            over_time.own_slots(by),
            period=InDates(date_of(options), *over_time.whole_periods(date, date, period)),
            group=None if by is None else self._group(group),
            item=HasTag(followed.subject, followed.name) if followed.is_item else None,
            answered=self._answered(followed.subject),
        )

    @action
    def brush(self, ends: tuple[str, str] | None, period: Period) -> None:
        options = self._settled()
        own = over_time.own_slots(split_by(options))
        if ends is None:
            self.workspace.filter(without=own)
        else:
            dates = InDates(date_of(options), *over_time.whole_periods(*ends, period))
            self.workspace.filter(Picked("period", dates), without=own)

    @action
    def pick_change(self, term: str, side: Literal["before", "after"]) -> None:
        options = self._settled()
        date = date_of(options)
        spans = over_time.two_periods(
            self.workspace.snapshot(), date, options.before, options.after
        )
        own = {"terms": HasTerm(term), "sentiment": by_score.HasScoredTerm(term)}
        self._list(
            picks.PERIOD_SLOTS,
            period=InDates(date, *over_time.days_of(spans[SIDES.index(side)])),
            item=own.get(options.change, HasTag(options.change, term)),
        )

    # Edits

    @action(edits=True)
    def set_banner(self, columns: list[str]) -> None:
        self.banner(columns)

    @action(edits=True)
    def add_shade(self, first: str, last: str, label: str = "") -> None:
        new = Shaded(first.strip(), last.strip() or first.strip(), label.strip())
        self.shade([*COMPARE.of(self.workspace.state).shaded, new])

    @action(edits=True)
    def remove_shade(self, period: Shaded) -> None:
        self.shade(each for each in COMPARE.of(self.workspace.state).shaded if each != period)

    @action(edits=True)
    def set_day_first(self, day_first: bool) -> None:
        order = "day/month" if day_first else "month/day"
        self.workspace.set(f"Read dates as {order}", day_first=day_first)

    def _settled(self) -> CompareOptions:
        return self.options.settled(self.workspace.snapshot())

    def _group(self, group: str | None) -> Filter | None:
        by = self._settled().by
        return None if by is None or group is None else InColumnGroup(by, group)

    def _answered(self, subject: str) -> Filter | None:
        if subject == "nps" and (rating := self._settled().rating) is not None:
            return InRange(rating, 0, TOP_RATING)
        number = variables(self.workspace.snapshot(), Number).get(subject)
        return None if number is None else HasValue(number.key, number.title.lower())

    def _list(self, own: tuple[str, ...], **parts: Filter | None) -> None:
        self.workspace.filter(*picks.listing(self.workspace.snapshot(), parts), without=own)
