"""Where a theme stands out: in a group, over time, or in how its people rate and feel."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.analyses.compare.columns import column_groups, column_ratings, likeliest_dates
from termlens.analyses.compare.filters import InColumnGroup, InDates
from termlens.analyses.compare.over_time import days_of
from termlens.compare.changes import SIDES, like_for_like, sides_of, two_spans
from termlens.compare.contrasts import Contrasts
from termlens.compare.grouping import BLANK, Groups
from termlens.compare.groups import contrast_items
from termlens.compare.mentions import Mentions
from termlens.compare.nps import is_recommendation, votes_of
from termlens.compare.stand_ins import length_strata, members_of
from termlens.core.arrays import Bools, Floats
from termlens.core.bases import SMALL_BASE
from termlens.core.confounding import find_stand_ins
from termlens.core.evidence import SIGNIFICANCE, logworth, q_values
from termlens.core.strata import Outcomes
from termlens.core.wording import percent, signed
from termlens.engine.basics import corpus, repeats, weights
from termlens.engine.cache import Snapshot
from termlens.engine.findings import Bars, Finding, Search, Subject
from termlens.engine.report import ROWS, quoted
from termlens.engine.strata import other_columns
from termlens.engine.variable_filters import HasTag
from termlens.text.tokens import words_of

LEAST_RATIO = 1.2  # between two shares; a smaller difference is no news, however sure
LEAST_GAP = 0.1  # standard deviations between two means, likewise
FEWEST_DOCUMENTS = 10
MOST_GAPS = 4
ALIKE = 5  # letters at the start of two forms of a word
_TIMES = {2: "twice", 3: "three times", 4: "four times", 5: "five times"}


def searches(now: Snapshot, subject: Subject) -> Iterator[Search]:
    for search in (_by_group, _over_time, _nps) if subject.themes.names else ():
        with suppress(ValueError):  # the selection has one group, one day or no ratings
            yield search(now, subject)


def _by_group(now: Snapshot, subject: Subject) -> Search:
    if (by := now.state.by) is None:
        return Search([])
    groups = column_groups(now, by).within(subject.rows)
    if len(groups) < 2:
        return Search([])
    found = contrast_items(subject.themes.matrix, groups, weights(now), repeats(now))[0]
    named = (groups.labels != BLANK) & (groups.sizes >= SMALL_BASE)
    held = _holds(now, subject, found, groups, by) & named[:, None]
    held &= (found.log_ratio > np.log2(LEAST_RATIO)) & (found.documents >= FEWEST_DOCUMENTS)
    starts = [_word_starts(now, name) for name in subject.themes.names]
    for row, label in enumerate(groups.labels):  # that mortgages are about mortgages is no news
        held[row] &= [*map(_word_starts(now, str(label)).isdisjoint, starts)]
    largest, candidates = (
        [at for at in np.argsort(-groups.sizes).tolist() if named[at]][: ROWS - 1],
        [],
    )
    for column in np.flatnonzero(held.any(axis=0)):
        row, theme = int((found.logworth * held)[:, column].argmax()), subject.themes.names[column]
        group, shares = str(groups.labels[row]), found.share[:, column]
        here, there = shares[row], found.share_elsewhere[row, column]
        charted = sorted({*largest, row}, key=shares.__getitem__, reverse=True)
        title = f"Share with {quoted(theme)}, by {by}"
        candidates.append(
            Finding(
                "group",
                f"{quoted(theme)} is {_as_common(here, there)} for {_named(by, group)} "
                f"({percent(here)}) {'as' if here >= 1.8 * there > 0 else 'than'} elsewhere "
                f"({percent(there)}).",
                {"item": HasTag(subject.key, theme), "group": InColumnGroup(by, group)},
                Bars(title, {str(groups.labels[at]): shares[at] for at in charted}, group),
                "compare",
                {"view": "map", "kind": subject.key, "by": by},
                found.logworth[row, column],
                theme,
                group,
            )
        )
    # Two groups make one comparison, seen from both sides.
    return Search(candidates, found.z.size if len(groups) > 2 else found.z.shape[1])


def _word_starts(now: Snapshot, name: str) -> set[str]:
    return {word[:ALIKE] for word in words_of(name, now.state.language) if len(word) >= ALIKE}


def _named(column: str, group: str) -> str:
    """A name speaks for itself, and a value such as "Yes" or "3" needs its column's."""
    is_name = len(group) > 3 and group[0].isupper() and group not in ("True", "False")
    return group if is_name else f"{column} {quoted(group)}"


def _as_common(here: float, there: float) -> str:
    if not here >= 1.8 * there > 0:
        return "more common"
    if round(ratio := here / there) not in _TIMES:
        return f"{ratio:.0f} times as common"
    hedge = "nearly " if ratio < round(ratio) - 0.05 else "over " * int(ratio > round(ratio) + 0.05)
    return f"{hedge}{_TIMES[round(ratio)]} as common"


def _over_time(now: Snapshot, subject: Subject) -> Search:
    if (dated := likeliest_dates(now)) is None:
        return Search([])
    (date, times), by, matrix = dated, now.state.by, subject.themes.matrix
    spans = two_spans(times[subject.rows & ~np.isnat(times)], None, None)
    periods = Groups(sides_of(times, spans, subject.rows), pd.Index(SIDES))
    found = plain = contrast_items(matrix, periods, weights(now), repeats(now))[0]
    if by is not None:
        balanced = like_for_like(periods.codes, column_groups(now, by), weights(now))
        found = contrast_items(matrix, periods, balanced, repeats(now))[0]
    held = _holds(now, subject, found, periods, date)[1]
    for each in (found, plain):
        held &= each.log_ratio[1] * np.sign(found.z[1]) > np.log2(LEAST_RATIO)
    days, candidates = [days_of(span) for span in spans], []
    names = [" to ".join(dict.fromkeys(map(_day, ends))) for ends in days]
    for column in np.flatnonzero(held & (plain.documents.sum(axis=0) >= FEWEST_DOCUMENTS)):
        theme, (before, after) = subject.themes.names[column], plain.share[:, column]
        rose = bool(after > before)
        candidates.append(
            Finding(
                "change",
                f"{quoted(theme)} {'rose' if rose else 'fell'} from {percent(before)} of documents "
                f"before {_day(days[1][0])} to {percent(after)} since.",
                {"item": HasTag(subject.key, theme), "period": InDates(date, *days[rose])},
                Bars(f"Share with {quoted(theme)}", {names[0]: before, names[1]: after}, names[1]),
                "compare",
                {"view": "changes", "change": subject.key, "date": date},
                found.logworth[1, column],
                theme,
                "Rising" if rose else "Falling",
            )
        )
    return Search(candidates, matrix.shape[1])


def _day(day: str) -> str:
    return f"{pd.Timestamp(day):%d %b %Y}".lstrip("0")


def _holds(now: Snapshot, subject: Subject, found: Contrasts, groups: Groups, column: str) -> Bools:
    """Groups by themes: clear differences that neither length nor another column explains."""
    weight = groups.grouped * (1.0 if (given := weights(now)) is None else given)
    strata = [length_strata(np.diff(corpus(now).offsets)), *other_columns(now, [column])]
    outcomes = Outcomes(members_of(groups), weight)
    checked = find_stand_ins(
        subject.present, subject.themes.names, found.z, found.q_value, outcomes, strata
    )
    return (checked.column < 0) & (checked.q_value < SIGNIFICANCE)


@dataclass(frozen=True)
class Gap:
    """A number's mean with a theme and without it, and over all."""

    theme: str
    those: float
    others: float
    overall: float
    logworth: float

    def bars(self, title: str, style: str) -> Bars:
        having = f"With {quoted(self.theme)}"
        return Bars(title, {having: self.those, "Without": self.others}, having, style)


def gaps(
    now: Snapshot,
    subject: Subject,
    values: Floats,
    column: str | None,
    wanted: Collection[str] | None = None,
) -> list[Gap]:
    """The themes that go with a number, which is from ``column`` if that is not the text.

    Each must also stand out among the documents that lack the stronger ones. Otherwise every
    other theme would look good beside one that is very bad. The search ends early if some themes
    are ``wanted``, and each of those is found or ruled out.
    """
    values, themes = np.where(subject.rows, values, np.nan), subject.themes
    if not (known := ~np.isnan(values)).any() or not (spread := values[known].std()):
        return []
    found = Mentions.of(values, themes.matrix, weights(now), repeats(now))
    z, those, others = found.deviates(), found.those, found.others
    strength = abs(z) * (abs(those.mean - others.mean) > LEAST_GAP * spread)
    strength *= np.minimum(those.effective_base, others.effective_base) >= SMALL_BASE
    if column is not None:
        weight = known * (1.0 if (given := weights(now)) is None else given)
        outcomes = Outcomes(sparse.csr_array(np.nan_to_num(values)[:, None]), weight)
        q, strata = q_values(logworth(z))[None], other_columns(now, [column])
        checked = find_stand_ins(subject.present, themes.names, z[None], q, outcomes, strata)
        strength *= checked.column[0] < 0
    strength, chosen = np.nan_to_num(strength), list[Gap]()
    sought = np.array([wanted is None or name in wanted for name in themes.names], bool)

    def goes_on() -> bool:
        best = logworth(strength * sought).max()
        return len(chosen) < MOST_GAPS and bool(best > -np.log10(SIGNIFICANCE))

    while goes_on():
        at = int(strength.argmax())
        means = those.mean[at], others.mean[at], found.everyone.mean[0]
        chosen.append(Gap(themes.names[at], *means, logworth(strength)[at]))
        values[themes.rows(themes.names[at])], strength[at] = np.nan, 0
        if goes_on():
            again = Mentions.of(values, themes.matrix, weights(now), repeats(now)).deviates()
            strength = np.minimum(strength, again * np.sign(z)).clip(0)
    return chosen


def nps_column(now: Snapshot) -> str | None:
    rating = now.state.rating
    return rating if rating and is_recommendation(column_ratings(now, rating)) else None


def _nps(now: Snapshot, subject: Subject) -> Search:
    if (rating := nps_column(now)) is None:
        return Search([])
    candidates = [
        Finding(
            "driver",
            f"The Net Promoter Score is {signed(round(gap.those))} among those who mention "
            f"{quoted(gap.theme)}, against {signed(round(gap.others))} among the others who wrote.",
            {"item": HasTag(subject.key, gap.theme)},
            gap.bars("Net Promoter Score", "+.0f"),
            "compare",
            {"view": "nps", "kind": subject.key, "rating": rating},
            gap.logworth,
            gap.theme,
            rating,
            gap.those - gap.others,
        )
        for gap in gaps(now, subject, votes_of(column_ratings(now, rating)), rating)
    ]
    return Search(candidates, len(subject.themes.names))
