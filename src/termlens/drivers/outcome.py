"""Reading an outcome: yes/no in any spelling, a number, a band of a rating, or categories."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from termlens.core.arrays import Bools, Floats
from termlens.core.errors import InputError
from termlens.tables.scales import BLANK, Scale, label_of, read_scale, split_caption

YES = frozenset({"yes", "y", "true", "t", "1", "ja", "oui", "si", "sí", "sim"})
NO = frozenset({"no", "n", "false", "f", "0", "nein", "nee", "non", "não"})
MOST_CATEGORIES = 100
LONGEST_SCALE = 100  # from the lowest point of a rating to the highest
LARGEST_NUMBER = 1e100

_NUMBER = r"(-?\d+(?:\.\d+)?)"
_BETWEEN = re.compile(rf"{_NUMBER} ?(?:to|-|–|\.\.) ?{_NUMBER}")
_END = re.compile(r"(top|bottom)[ -]?(\d+|one|two|three|)(?:[ -]?box(?:es)?)?")
_COUNTS = {"": 1, "one": 1, "two": 2, "three": 3}


@dataclass(frozen=True, eq=False)
class Outcome:
    """``values`` are 1 and 0 where there is a ``target``, and otherwise numbers; NaN is missing.

    ``levels`` are the categories, commonest first, or a rating's points in order. ``scale`` holds
    the two ends of a rating. ``notes`` say how the column was read.
    """

    name: str
    values: Floats
    targets: tuple[str, ...]
    levels: tuple[str, ...]
    numeric: bool
    scale: tuple[float, float] | None
    notes: tuple[str, ...] = ()

    @property
    def target(self) -> str | None:
        return " or ".join(self.targets) or None

    @property
    def has_categories(self) -> bool:
        """Whether each level can be set against the rest: not so for a number with no target."""
        return self.binomial or not all(re.fullmatch(_NUMBER, level) for level in self.levels)

    @property
    def binomial(self) -> bool:
        return self.target is not None


def as_target(target: object) -> tuple[str, ...]:
    """A caller's target as labels. A tuple of two numbers is a band, with both ends included."""
    if target is None:
        return ()
    if isinstance(target, str) or not isinstance(target, Iterable):
        return (label_of(target),)
    listed = list(target)
    if not listed:
        raise ValueError("target is empty; give a level of the outcome, or leave it out.")
    if isinstance(target, tuple) and len(listed) == 2 and all(isinstance(v, Real) for v in listed):
        return (f"{label_of(min(listed))} to {label_of(max(listed))}",)
    labels = tuple(map(label_of, listed))
    return tuple(sorted(labels)) if isinstance(target, set | frozenset) else labels


def read_outcome(column: "pd.Series[Any]", target: tuple[str, ...]) -> Outcome:
    """An outcome that can be fitted."""
    outcome = interpret(column, target)
    check_varies(outcome, ~np.isnan(outcome.values))
    return outcome


def interpret(column: "pd.Series[Any]", target: tuple[str, ...]) -> Outcome:
    name = "the outcome" if column.name is None else str(column.name)
    if column.dtype.kind in "mM":
        raise TypeError(f"outcome ({name}) holds dates; give a yes/no, a number or categories.")
    scale = read_scale(column, name)
    left_out = {label.casefold() for label in scale.unanswered | scale.unread}
    asked_for = any(label.casefold() in left_out for label in target)
    if asked_for or not (scale.is_numeric or scale.has_few_strays):
        return _from_labels(name, column, target)
    if column.dtype.kind in "iuf" or not _is_pair(column, scale):
        return _numeric(scale, target)
    outcome = _from_labels(name, column.mask(np.isnan(scale.values)), target)
    return replace(outcome, notes=scale.notes)


def _is_pair(column: "pd.Series[Any]", scale: Scale) -> bool:
    """Whether there are two labels, such as "Agree" and "Disagree": plainer as categories."""
    known = np.unique(scale.values[~np.isnan(scale.values)])
    is_yes_no = pd.api.types.infer_dtype(column) == "boolean"
    return is_yes_no or 0 < len(known) == len(scale.names.keys() & {*known[:3]}) <= 2


def check_varies(outcome: Outcome, rows: Bools) -> None:
    values = outcome.values[rows]
    if not len(values):
        raise InputError(
            f"outcome ({outcome.name}) is missing in every row. Choose a column that has values.",
            f"None of the documents to be fitted has a value of “{outcome.name}”. "
            "Choose another outcome, or other documents.",
        )
    if np.ptp(values) == 0:
        only = label_of(values[0])
        if outcome.binomial:
            only = f"{outcome.target}" if values[0] else f"other than {outcome.target}"
        raise InputError(
            f"outcome ({outcome.name}) has a single class: it is {only} in all {len(values):,} "
            "rows, so no term can drive it. Choose an outcome or target that varies.",
            f"“{outcome.name}” has a single class: it is {only} in all {len(values):,} documents "
            "to be fitted, so nothing can drive it. Choose another outcome, or other documents.",
        )


def _from_labels(name: str, column: "pd.Series[Any]", target: tuple[str, ...]) -> Outcome:
    try:
        codes, distinct = pd.factorize(column)
    except TypeError as error:
        raise TypeError(f"outcome ({name}) holds lists; give one value for each text.") from error
    labels = pd.Series([*map(label_of, distinct), ""], dtype=object)
    keys = labels.str.casefold()
    blank = keys.isin(BLANK | {"n/a"})
    wanted = [label.casefold() for label in target]
    if yes_no := (keys.isin(YES | NO) | blank).all():
        keys, wanted = keys.map(_yes_or_no), list(map(_yes_or_no, wanted))
    spellings = pd.DataFrame({"key": keys, "label": labels})
    spellings["rows"] = np.bincount(codes % len(keys), minlength=len(keys))
    grouped = spellings[~blank].sort_values(["rows", "label"], ascending=False).groupby("key")
    merged = grouped.agg({"label": "first", "rows": "sum"})
    levels = merged.sort_values("rows", ascending=False, kind="stable")["label"]
    if len(levels) > MOST_CATEGORIES and not wanted:
        raise InputError(
            f"outcome ({name}) has {len(levels):,} different values, such as "
            f"{levels.iloc[0]!r:.60}. Give numbers alone or at most {MOST_CATEGORIES} "
            "categories, or choose a target.",
            f"“{name}” has {len(levels):,} different values, such as “{levels.iloc[0]:.60}”. "
            f"Choose a column of numbers, or one with at most {MOST_CATEGORIES} categories.",
        )
    notes: tuple[str, ...] = ()
    if not wanted:
        rarer_of_two = levels.index[1 if len(levels) == 2 else 0]
        wanted = ["yes" if yes_no and len(levels) == 2 else rarer_of_two]
        if len(levels) > 2:
            notes = (
                f"{name} has {len(levels)} categories in no known order, so the commonest, "
                f"“{levels.iloc[0]}”, is set against the rest. Choose a target for another.",
            )
    if unknown := [at for at, key in enumerate(wanted) if key not in levels.index]:
        raise _no_such_target(name, target[unknown[0]], f"one of {list(levels)!s:.300}")
    values = np.where(blank, np.nan, keys.isin(wanted))[codes]
    return Outcome(name, values, tuple(levels[wanted]), tuple(levels), False, None, notes)


def _yes_or_no(key: str) -> str:
    return "yes" if key in YES else "no" if key in NO else key


def _numeric(scale: Scale, target: tuple[str, ...]) -> Outcome:
    name, values = scale.name, scale.values
    if (abs(values) > LARGEST_NUMBER).any():
        raise ValueError(f"outcome ({name}) holds an infinite value. Make those rows missing.")
    points = np.unique(values[~np.isnan(values)])
    rating = len(points) > 0 and np.ptp(points) <= LONGEST_SCALE and not (points % 0.5).any()
    names = scale.names if scale.names.keys() >= {*points[: len(scale.names) + 1]} else {}

    def named(point: float) -> str:
        return names.get(point) or label_of(point)

    levels = tuple(map(named, points)) if rating or len(points) == 2 else ()
    if len(points) == 2 and not target:
        target = levels[1:]
    if not target or not len(points):
        ends = (float(points[0]), float(points[-1])) if rating else None
        return Outcome(name, values, (), levels, True, ends, scale.notes)
    bands = [_named_band(scale, entry) or _band(scale, entry, points) for entry in target]
    inside = np.any([(low <= values) & (values <= high) for low, high in bands], axis=0)
    targets = tuple(" to ".join(dict.fromkeys(map(named, band))) for band in bands)
    values = np.where(np.isnan(values), np.nan, inside)
    return Outcome(name, values, targets, levels, True, None, scale.notes)


def _named_band(scale: Scale, entry: str) -> tuple[float, float] | None:
    """A point by its label, or a band such as "Agree to Strongly agree"."""
    points = {label.casefold(): point for label, point in scale.points.items()}
    key = entry.casefold()
    cuts = [(key[: cut.start()], key[cut.end() :]) for cut in re.finditer(" to ", key)]
    for one, other in [(key, key), *cuts]:
        if one in points and other in points:
            return min(points[one], points[other]), max(points[one], points[other])
    return None


def _band(scale: Scale, entry: str, points: Floats) -> tuple[float, float]:
    key = entry.casefold()
    key = {"yes": "1", "no": "0"}.get(_yes_or_no(key), key)
    if between := _BETWEEN.fullmatch(key):
        low, high = sorted(map(float, between.groups()))
        return low, high
    if (end := _END.fullmatch(key)) and (count := _COUNTS.get(end[2]) or int(end[2])):
        taken = points[-count:] if end[1] == "top" else points[:count]
        return float(taken[0]), float(taken[-1])
    if re.fullmatch(_NUMBER, key):
        return float(key), float(key)
    if captioned := split_caption(entry):
        return captioned[0], captioned[0]
    span = " to ".join(scale.names.get(end) or label_of(end) for end in points[[0, -1]])
    choices = f"a value from {span}, or a band: '0 to 6', 'top two'"
    raise _no_such_target(scale.name, entry, choices)


def _no_such_target(name: str, target: str, choices: str) -> ValueError:
    return ValueError(f"target is {target!r:.80}, which {name} never is. Give {choices}.")
