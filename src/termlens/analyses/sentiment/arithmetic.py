"""A document's scores as lines of arithmetic, from its rows of ``SentimentScores.phrases_in``.

Totals are sums of the figures as they are shown, so that they add up by hand.
"""

from collections.abc import Iterable
from decimal import Decimal

import numpy as np
import pandas as pd

from termlens.sentiment.arithmetic import Working, rounded

MOST_STEPS = 12  # phrases listed; the rest get one line with their subtotal
SMALL_SCORE = 9.5  # below this, the page shows a score with decimals


def by_document(phrases: pd.DataFrame, rows: Iterable[int]) -> list[list[Working]]:
    documents, workings = phrases["document"].to_numpy(), phrases["working"].to_numpy()
    return [workings[documents == row].tolist() for row in rows]


def document_steps(phrases: list[Working], result: float, aggregate: str) -> list[str]:
    """The phrases, and then how they combine into the score."""
    if not phrases:
        return ["No sentiment phrase was found, so there is no score."]
    if aggregate == "minmax":
        return _extremes(phrases, result)
    if all(phrase.weight == 1 for phrase in phrases):
        steps, total = _sum(phrases)
        return [*steps, _quotient("Mean", total, Decimal(len(phrases)), result)]
    weight = _total(phrase.weight for phrase in phrases)
    places = max(1, 1 - weight.adjusted())
    points = [rounded(phrase.score * phrase.weight, places) for phrase in phrases]
    listed, rest = _largest(points)
    steps = [f"{phrases[at].text}; adds {points[at]:+,f}" for at in listed]
    if rest:
        steps.append(
            f"{_others(rest)}: weight {_total(phrases[at].weight for at in rest).normalize():,f}; "
            f"adds {_total(points[at] for at in rest):+,f}"
        )
    return [*steps, _quotient("Weighted mean", _total(points), weight.normalize(), result)]


def side_steps(phrases: list[Working]) -> dict[str, list[str]]:
    """The steps to the sum and to the mean of the positive phrases, and of the negative ones."""
    found = {}
    for side, sign in (("positive", 1), ("negative", -1)):
        if chosen := [phrase for phrase in phrases if sign * phrase.score > 0]:
            steps, total = _sum(chosen)
            count = Decimal(len(chosen))
            found[f"{side}_sum"] = [*steps, f"Sum: {total:+,f}"]
            found[f"{side}_mean"] = [*steps, _quotient("Mean", total, count, float(total / count))]
        else:
            found[f"{side}_sum"] = found[f"{side}_mean"] = [f"No {side} phrase was found."]
    return found


def _sum(phrases: list[Working]) -> tuple[list[str], Decimal]:
    scores = [phrase.score for phrase in phrases]
    listed, rest = _largest(scores)
    steps = [phrases[at].text for at in listed]
    if rest:
        steps.append(f"{_others(rest)}: {_total(scores[at] for at in rest):+,f}")
    return steps, _total(scores) + Decimal("0.0")


def _extremes(phrases: list[Working], result: float) -> list[str]:
    scores = [phrase.score for phrase in phrases]
    highest, lowest = max(*scores, Decimal(0)), min(*scores, Decimal(0))
    needed = {scores.index(score) for score in (highest, lowest) if score}
    listed = sorted({*_largest(scores)[0], *needed})
    steps = [phrases[at].text for at in listed]
    if rest := sorted(set(range(len(scores))) - set(listed)):
        steps.append(f"{_others(rest)}, with no effect")
    sides = f"{highest:+f} {lowest:+f} = {_result(highest + lowest, result)}"
    return [*steps, f"Most positive plus most negative: {sides}"]


def _largest(values: list[Decimal]) -> tuple[list[int], list[int]]:
    """The places of the values to list, in order, and those of the rest."""
    order = np.argsort([-abs(float(value)) for value in values], kind="stable").tolist()
    return sorted(order[:MOST_STEPS]), order[MOST_STEPS:]


def _others(rest: list[int]) -> str:
    return f"…and {len(rest):,} weaker phrase" + "s" * (len(rest) > 1)


def _total(values: Iterable[Decimal]) -> Decimal:
    return sum(values, Decimal(0))


def _quotient(name: str, total: Decimal, divisor: Decimal, exact: float) -> str:
    return f"{name}: {total:+,f} ÷ {divisor:,f} = {_result(total / divisor, exact)}"


def _result(by_hand: Decimal, exact: float) -> str:
    """A whole number, unless it is small or would round the other way from the exact score."""
    whole = abs(exact) >= SMALL_SCORE and rounded(by_hand, 0) == rounded(exact, 0)
    return f"{rounded(by_hand, 0 if whole else 1):+f}"
