"""The one reading of a column as numbers: ratings in digits or words, and amounts."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from termlens.core.arrays import Floats
from termlens.tables.missing_codes import Ends, missing_codes
from termlens.tables.word_scales import direction, is_no_answer, word_levels, word_points

BLANK = frozenset({"", "nan", "<na>", "null", "#n/a"})
MOST_WORDED = 40  # different labels in words; a column with more is no scale
_NAMED_CODES = 4
_STRAYS = 0.05  # of the answers

_POINT = r"(?P<point>[-+]?\d+(?:\.\d+)?)"
_CAPTIONED = (
    re.compile(rf"{_POINT}(?: ?/ ?| out of | of )(?:5|7|10|100)(?P<caption>| stars)"),  # 4/5
    re.compile(rf"\(?{_POINT}(?: ?[-–—:=.)(] ?| )(?P<caption>[^\W\d].*?)\)?"),  # 10 - Very likely
    re.compile(rf"(?P<caption>[^\W\d].*?)(?: ?[(\[]| | [-–=] ){_POINT}[)\]]?"),  # Very likely (10)
)
_STARS = re.compile("([★⭐\ufe0f]+)☆*")


@dataclass(frozen=True, eq=False)
class Scale:
    """A column as numbers. ``values`` is NaN where a cell is blank, unanswered or unread.

    ``points`` has the number of each label in words, the commonest first. ``unanswered`` counts the
    rows with each code for no answer, and ``unread`` those with each label that is no point.
    ``codes`` are the numbers that count as no answer here. ``nominal`` says that the numbers only
    name categories, as in "1 - Fees" and "2 - Delays".
    """

    name: str
    values: Floats
    points: dict[str, float] = field(default_factory=dict)
    unanswered: dict[str, int] = field(default_factory=dict)
    unread: dict[str, int] = field(default_factory=dict)
    codes: tuple[float, ...] = ()
    nominal: bool = False

    @property
    def names(self) -> dict[float, str]:
        """The usual label of each point that is written in words."""
        return {point: label for label, point in reversed(self.points.items())}

    @property
    def is_numeric(self) -> bool:
        return not self.unread and not self.nominal

    @property
    def has_few_strays(self) -> bool:
        """Whether it is a scale but for a few cells, such as slips of the pen."""
        known = self.values[~np.isnan(self.values)]
        few = 0 < sum(self.unread.values()) <= _STRAYS * len(known)
        return few and not self.nominal and len(pd.unique(known)) > 2

    @property
    def in_words(self) -> bool:
        """Whether every answer is written in words alone, with no number."""
        worded = any(split_caption(label) is None for label in self.points)
        return worded and bool(np.isin(self.values[~np.isnan(self.values)], [*self.names]).all())

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader of any figure from this column must know."""
        notes = self.code_notes
        if unread := sum(self.unread.values()):
            example = next(iter(self.unread))
            notes += (f"Left out as no point of {self.name}: {unread:,} such as “{example:.60}”.",)
        if len(names := self.names) < 3:
            return notes
        low, high = (
            names[end] if split_caption(names[end]) else f"{end:g} ({names[end]})"
            for end in (min(names), max(names))
        )
        return (f"{self.name} is read as a scale from {low} to {high}.", *notes)

    @property
    def code_notes(self) -> tuple[str, ...]:
        """How many rows have a code for no answer, if any do."""
        if not (total := sum(self.unanswered.values())):
            return ()
        codes = [code for code, _ in Counter(self.unanswered).most_common()]
        listed = ", ".join(codes[:_NAMED_CODES]) + ", …" * (len(codes) > _NAMED_CODES)
        rows = "1 row has" if total == 1 else f"{total:,} rows have"
        return (f"{rows} a code for no answer in {self.name} ({listed}), counted as missing.",)

    def title(self, argument: str) -> str:
        """The name of an argument for an error, with the column's own if it has one."""
        return argument if self.name == argument else f"{argument} ({self.name})"

    def checked(self, argument: str) -> "Scale":
        """Itself, if every cell is a finite number, a point or missing."""
        infinite = np.count_nonzero(np.isinf(self.values))
        if self.nominal:
            raise ValueError(
                f"{self.title(argument)} holds categories such as {next(iter(self.points))!r:.60}. "
                "Give numbers, or make the column an ordered Categorical."
            )
        if wrong := self.unread or ({"inf": int(infinite)} if infinite else {}):
            raise ValueError(
                f"{self.title(argument)} holds {next(iter(wrong))!r:.60}, which is not a "
                f"finite number or a point of a scale ({sum(wrong.values()):,} of "
                f"{len(self.values):,} rows). Convert those cells, set them to missing, or make "
                "the column an ordered Categorical."
            )
        return self


def as_categories(column: "pd.Series[Any]", scale: Scale) -> "pd.Series[Any]":
    """A column with a scale's points in their order, and nothing where there is no answer."""
    if not scale.is_numeric or not (scale.points or scale.unanswered):
        return column
    if column.dtype.kind in "iuf":
        return column.mask(np.isnan(scale.values))
    rows, points = pd.factorize(scale.values, sort=True)
    names = scale.names
    labels: Any = [names.get(point) or label_of(point) for point in map(float, points)]
    return pd.Series(pd.Categorical.from_codes(rows, labels), column.index, name=column.name)


def label_of(value: object) -> str:
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return " ".join(str(value).split())


def split_caption(label: str) -> tuple[float, str] | None:
    """The number and the words of a label such as "10 - Very likely"."""
    if stars := _STARS.fullmatch(label):
        return float(len(stars[1].replace("\ufe0f", ""))), "stars"
    found = next(filter(None, (form.fullmatch(label) for form in _CAPTIONED)), None)
    return found and (float(found["point"]), found["caption"].strip())


def read_scale(
    column: "pd.Series[Any]",
    name: str = "values",
    *,
    ends: Ends | None = None,
    codes: tuple[float, ...] | None = None,
) -> Scale:
    """Read a column. ``name`` stands in messages for one that has no name of its own.

    The codes for no answer are judged from the values, unless they or the scale's ends are given.
    """
    name = name if column.name is None else str(column.name)
    if column.dtype.kind in "biuf":
        read = Scale(name, column.to_numpy(float, na_value=np.nan))
    else:
        read = _from_labels(name, column)
    codes = missing_codes(read.values, ends) if codes is None else codes
    coded = np.isin(read.values, codes)
    found, counts = np.unique(read.values[coded], return_counts=True)
    unanswered = dict(zip(map(label_of, found), counts.tolist(), strict=True)) | read.unanswered
    values = np.where(coded, np.nan, read.values) if len(found) else read.values
    points = {label: point for label, point in read.points.items() if point not in codes}
    return Scale(name, values, points, unanswered, read.unread, codes, read.nominal)


def _from_labels(name: str, column: "pd.Series[Any]") -> Scale:
    rows, labels = _distinct(column)
    sizes = np.bincount(rows + 1, minlength=len(labels) + 1)[1:]
    ordered = isinstance(column.dtype, pd.CategoricalDtype) and bool(column.cat.ordered)
    points = np.array(pd.to_numeric(labels, errors="coerce"), float)
    others = np.flatnonzero(np.isnan(points) & ((sizes > 0) | ordered))
    others = others[np.argsort(-sizes[others], kind="stable")]
    worded = {at: label_of(labels[at]) for at in others.tolist()}
    worded = {at: label for at, label in worded.items() if label.casefold() not in BLANK}
    unanswered: dict[int, str] = {}
    nominal = False
    if len(worded) <= MOST_WORDED or ordered:
        unanswered = {at: label for at, label in worded.items() if _is_unanswered(label)}
        if ordered:  # "Not sure" between "Disagree" and "Agree" is the middle
            answers = sorted(worded.keys() - unanswered.keys()) or [0]
            unanswered = {
                at: unanswered[at] for at in unanswered if not answers[0] < at < answers[-1]
            }
        worded = {at: label for at, label in worded.items() if at not in unanswered}
        nominal = _place_words(points, dict(sorted(worded.items())), ordered)
        if len(worded) < 2 and np.isnan(np.delete(points, [*worded])).all():
            worded, unanswered = worded | unanswered, {}  # "Good" and "Missing" are no scale

    def counted(some: dict[int, str]) -> dict[str, int]:
        counts = Counter[str]()
        for at, label in some.items():
            counts[label] += int(sizes[at])
        return dict(+counts)

    named = {label: float(points[at]) for at, label in worded.items() if not np.isnan(points[at])}
    unread = counted({at: label for at, label in worded.items() if np.isnan(points[at])})
    values = np.append(points, np.nan)[rows]
    return Scale(name, values, named, counted(unanswered), unread, (), nominal)


def _distinct(column: "pd.Series[Any]") -> tuple[Any, Any]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.codes.to_numpy(np.intp), column.cat.categories.to_numpy(object)
    try:
        rows, labels = pd.factorize(column)
    except TypeError:  # cells such as lists
        rows, labels = pd.factorize(column.map(str, na_action="ignore"))
    return rows, labels.to_numpy(object)


def _is_unanswered(label: str) -> bool:
    captioned = split_caption(label)
    return is_no_answer(captioned[1] or label if captioned else label)


def _place_words(points: Floats, worded: dict[int, str], ordered: bool) -> bool:
    """Fill in the points of the labels in words, and say whether they only number categories."""
    places, labels = list(worded), list(worded.values())
    numbers = points[~np.isnan(points)]
    captioned = {at: found for at in places if (found := split_caption(worded[at]))}
    if not places:
        return False
    if len(captioned) == len(places) or (captioned and len(numbers)):
        points[list(captioned)] = [point for point, _ in captioned.values()]
        captions = [caption for _, caption in sorted(captioned.values())]
        if not ordered or len({*captioned.values()}) == len({*points[places]}):
            return not (len(numbers) or ordered or _is_unit(labels) or direction(captions))
        points[places] = np.nan  # "1 day", "1 week"
    if ordered:
        steps = np.union1d(np.flatnonzero(~np.isnan(points)), places).astype(np.intp)
        # Numbers among the words say where the count starts: "Not at all", 1, …, 9, "Extremely".
        starts = points[steps] - np.arange(len(steps))
        known = np.unique(starts[~np.isnan(starts)])
        points[steps] = np.arange(len(steps)) + (known[0] if len(known) == 1 else 1)
    elif not len(numbers):
        words = [captioned[at][1] if at in captioned else worded[at] for at in places]
        points[places] = np.array(word_points(words), float)
    elif len(numbers) > len(places):
        sides = np.sign(np.array(word_levels(labels), float))
        low, high = numbers.min() - 1, numbers.max() + 1
        if {-1, 1} <= {*sides} and len({*sides}) == len(places):  # words at the ends alone
            points[places] = (low + high) / 2 + sides * (high - low) / 2
    return False


def _is_unit(labels: Sequence[str]) -> bool:
    """Whether the same word follows each number, as in "1 star" and "2 stars", but not "Shop 2"."""
    units = {re.sub(r"^[-+\d.]+|[★☆⭐\ufe0f]", "", label) for label in labels}
    return len({unit.casefold().rstrip("ens") for unit in units}) == 1
