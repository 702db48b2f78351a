"""Reading an outcome: yes/no in any spelling, a number, a band of a rating, or categories."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from termlens.core.arrays import Bools, Floats

YES = frozenset({"yes", "y", "true", "t", "1", "ja", "oui", "si", "sí", "sim"})
NO = frozenset({"no", "n", "false", "f", "0", "nein", "nee", "non", "não"})
BLANK = frozenset({"", "nan", "<na>", "n/a", "#n/a", "null"})
_NO_ANSWER = re.compile(  # among numbers only, since "NA" or "unknown" may be a category
    r"[-–.?]|na|dk|do(?:n['’]?t| not) know|not sure|unsure|unknown|missing|refused|no answer"
    r"|no opinion|not applicable|prefer not to (?:say|answer)"
)
MOST_CATEGORIES = 100
LONGEST_SCALE = 100  # from the lowest point of a rating to the highest
LARGEST_NUMBER = 1e100

_NUMBER = r"(-?\d+(?:\.\d+)?)"
_BETWEEN = re.compile(rf"{_NUMBER} ?(?:to|-|–|\.\.) ?{_NUMBER}")
_END = re.compile(r"(top|bottom)[ -]?(\d+|one|two|three|)(?:[ -]?box(?:es)?)?")
_CAPTIONED = re.compile(rf"^{_NUMBER}(?: [-–(]| ?[:=]) ?[^\W\d].*")  # as in "10 - Very likely"
_COUNTS = {"": 1, "one": 1, "two": 2, "three": 3}


@dataclass(frozen=True, eq=False)
class Outcome:
    """``values`` are 1 and 0 where there is a ``target``, and otherwise numbers; NaN is missing.

    ``levels`` are the categories, commonest first, or a rating's points in order. ``scale`` holds
    the two ends of a rating.
    """

    name: str
    values: Floats
    targets: tuple[str, ...]
    levels: tuple[str, ...]
    numeric: bool
    scale: tuple[float, float] | None

    @property
    def target(self) -> str | None:
        return " or ".join(self.targets) or None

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


def label_of(value: object) -> str:
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return " ".join(str(value).split())


def read_outcome(column: "pd.Series[Any]", target: tuple[str, ...]) -> Outcome:
    """An outcome that can be fitted."""
    outcome = interpret(column, target)
    check_varies(outcome, ~np.isnan(outcome.values))
    return outcome


def interpret(column: "pd.Series[Any]", target: tuple[str, ...]) -> Outcome:
    name = "the outcome" if column.name is None else str(column.name)
    if column.dtype.kind in "mM":
        raise TypeError(f"outcome ({name}) holds dates; give a yes/no, a number or categories.")
    if column.dtype.kind in "iuf":
        return _numeric(name, column.to_numpy(float, na_value=np.nan), target)
    return _from_labels(name, column, target)


def check_varies(outcome: Outcome, rows: Bools) -> None:
    values = outcome.values[rows]
    if not len(values):
        raise ValueError(
            f"outcome ({outcome.name}) is missing in every row. Choose a column that has values."
        )
    if np.ptp(values) == 0:
        only = label_of(values[0])
        if outcome.binomial:
            only = f"{outcome.target}" if values[0] else f"other than {outcome.target}"
        raise ValueError(
            f"outcome ({outcome.name}) has a single class: it is {only} in all {len(values):,} "
            "rows, so no term can drive it. Choose an outcome or target that varies."
        )


def _from_labels(name: str, column: "pd.Series[Any]", target: tuple[str, ...]) -> Outcome:
    try:
        codes, distinct = pd.factorize(column)
    except TypeError as error:
        raise TypeError(f"outcome ({name}) holds lists; give one value for each text.") from error
    labels = pd.Series([*map(label_of, distinct), ""], dtype=object)
    keys = labels.str.casefold()
    blank = keys.isin(BLANK)
    wanted = [label.casefold() for label in target]
    unanswered = blank | (keys.str.fullmatch(_NO_ANSWER) & ~keys.isin(wanted))
    numbers = pd.to_numeric(keys.mask(unanswered).map(_point, na_action="ignore"), errors="coerce")
    # A scale has captions on only some of its points; "1 - Billing", "2 - Price" are categories.
    is_scale = (numbers.notna() & ~keys.str.match(_CAPTIONED)).any() or blank.all()
    if is_scale and (numbers.notna() | unanswered).all():
        return _numeric(name, numbers.to_numpy(float)[codes], tuple(map(_point, target)))
    if yes_no := (keys.isin(YES | NO) | blank).all():
        keys, wanted = keys.map(_yes_or_no), list(map(_yes_or_no, wanted))
    spellings = pd.DataFrame({"key": keys, "label": labels})
    spellings["rows"] = np.bincount(codes % len(keys), minlength=len(keys))
    grouped = spellings[~blank].sort_values(["rows", "label"], ascending=False).groupby("key")
    merged = grouped.agg({"label": "first", "rows": "sum"})
    levels = merged.sort_values("rows", ascending=False, kind="stable")["label"]
    if len(levels) > MOST_CATEGORIES and not wanted:
        raise ValueError(
            f"outcome ({name}) has {len(levels):,} different values, such as "
            f"{levels.iloc[0]!r:.60}. Give numbers alone or at most {MOST_CATEGORIES} "
            "categories, or choose a target."
        )
    if not wanted:
        rarer_of_two = levels.index[1 if len(levels) == 2 else 0]
        wanted = ["yes" if yes_no and len(levels) == 2 else rarer_of_two]
    if unknown := [at for at, key in enumerate(wanted) if key not in levels.index]:
        raise _no_such_target(name, target[unknown[0]], f"one of {list(levels)!s:.300}")
    values = np.where(blank, np.nan, keys.isin(wanted))[codes]
    return Outcome(name, values, tuple(levels[wanted]), tuple(levels), False, None)


def _point(label: str) -> str:
    return _CAPTIONED.sub(r"\1", label)


def _yes_or_no(key: str) -> str:
    return "yes" if key in YES else "no" if key in NO else key


def _numeric(name: str, values: Floats, target: tuple[str, ...]) -> Outcome:
    if (abs(values) > LARGEST_NUMBER).any():
        raise ValueError(f"outcome ({name}) holds an infinite value. Make those rows missing.")
    points = np.unique(values[~np.isnan(values)])
    rating = len(points) > 0 and np.ptp(points) <= LONGEST_SCALE and not (points % 0.5).any()
    levels = tuple(map(label_of, points)) if rating or len(points) == 2 else ()
    if len(points) == 2 and not target:
        target = levels[1:]
    if not target or not len(points):
        scale = (float(points[0]), float(points[-1])) if rating else None
        return Outcome(name, values, (), levels, True, scale)
    bands = [_band(name, entry, points) for entry in target]
    inside = np.any([(low <= values) & (values <= high) for low, high in bands], axis=0)
    targets = tuple(" to ".join(dict.fromkeys(map(label_of, band))) for band in bands)
    return Outcome(name, np.where(np.isnan(values), np.nan, inside), targets, levels, True, None)


def _band(name: str, entry: str, points: Floats) -> tuple[float, float]:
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
    span = f"{label_of(points[0])} to {label_of(points[-1])}"
    raise _no_such_target(name, entry, f"a value from {span}, or a band: '0 to 6', 'top two'")


def _no_such_target(name: str, target: str, choices: str) -> ValueError:
    return ValueError(f"target is {target!r:.80}, which {name} never is. Give {choices}.")
