"""A file's scores as written, and the way from its scale to ours."""

import math
import re
from dataclasses import dataclass, field

from termlens.core.sheets import TOTAL, at_line
from termlens.sentiment import built_ins
from termlens.sentiment.lists import MAX_SCORE

Scale = tuple[float, float]  # the scores that stand for the worst and the best

OUR_SCALE: Scale = (-MAX_SCORE, MAX_SCORE)
UNGRADED_SCORE = 60  # for a list that says only positive or negative
SIGNED_SCALES: tuple[Scale, ...] = ((-1, 1), (-5, 5), (-10, 10))
RATING_SCALES: tuple[Scale, ...] = ((0, 1), (1, 5), (1, 7), (1, 9), (0, 10), (0, 100))
CLEAR_FAULT = -40

NUMBER = re.compile(r"[-+−]?(?:\d++[.,]?\d*+|[.,]\d+)(?:[eE][-+]?\d+)?")
_RATING_HEADING = re.compile(r"valence|happiness|pleasant|v\.mean")


def number_in(text: str) -> float | None:
    return float(text.replace(",", ".").replace("−", "-")) if NUMBER.fullmatch(text) else None


@dataclass
class Scores:
    """Each score that the file ``name`` gives a term, with the number and text of its line."""

    name: str
    given: dict[str, list[tuple[float, int, str]]] = field(default_factory=dict)

    def add(self, term: str, value: float, number: int, line: str) -> None:
        self.given.setdefault(term, []).append((value, number, line))

    def drop_total(self) -> str | None:
        """Take out a last row that sums or plainly counts the others, and name it."""
        if len(self.given) < 3 or not TOTAL.fullmatch(term := next(reversed(self.given))):
            return None
        *others, total = (value for own in self.given.values() for value, _, _ in own)
        is_count = total == len(others) > max(map(abs, others))
        if not (is_count or math.isclose(total, sum(others), abs_tol=0.01)):
            return None
        del self.given[term]
        return term

    def conflicts(self) -> dict[str, list[float]]:
        """The terms that have different scores, with those scores."""
        twice = {t: [each[0] for each in own] for t, own in self.given.items() if len(own) > 1}
        return {term: values for term, values in twice.items() if len(set(values)) > 1}

    def refuse_conflicts(self) -> None:
        for term in self.conflicts():
            (first, earlier, _), *later = self.given[term]
            _, number, line = next(each for each in later if each[0] != first)
            with at_line(self.name, number, line):
                raise repeated(term, earlier)

    def on(self, scale: Scale) -> dict[str, float]:
        """Each term's last score, taken from a scale to ours."""
        low, high = scale
        middle, stretch = (low + high) / 2, 2 * MAX_SCORE / (high - low)
        scores = {}
        for term, (*_, (value, number, line)) in self.given.items():
            if not low <= value <= high:
                with at_line(self.name, number, line):
                    raise ValueError(f"Give the term and then a score from {low:g} to {high:g}.")
            scores[term] = value if scale == OUR_SCALE else round((value - middle) * stretch, 6)
        return scores


def repeated(term: str, earlier: int) -> ValueError:
    return ValueError(f"Line {earlier} has {term!r} too. Keep one of the two.")


def likely_scale(scores: Scores, heading: str) -> Scale:
    """The narrowest usual scale that holds some scores, under the column's ``heading``."""
    values = {term: own[-1][0] for term, own in scores.given.items()}
    if not values:
        return OUR_SCALE
    low, high = min(values.values()), max(values.values())
    is_rating = low >= 0 and (_RATING_HEADING.search(heading) or _rates_faults(values))
    scales = RATING_SCALES if is_rating else SIGNED_SCALES
    return next((each for each in scales if each[0] <= low and high <= each[1]), OUR_SCALE)


def _rates_faults(values: dict[str, float]) -> bool:
    """Whether faults are scored above 0 but under praise, so that neutral must be mid-scale."""
    known = built_ins.installed("general").lists.sentiment
    faults = [value for term, value in values.items() if known.get(term, 0) <= CLEAR_FAULT]
    praise = [value for term, value in values.items() if known.get(term, 0) >= -CLEAR_FAULT]
    if not (any(faults) and praise):
        return False
    return sum(faults) / len(faults) < 0.7 * sum(praise) / len(praise)
