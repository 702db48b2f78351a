"""The arithmetic of a phrase's score, in words.

Each figure is worked out from the digits shown before it, so that a reader gets the same by hand.
"""

import math
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import NamedTuple

from termlens.sentiment.lexicon import MAX_SCORE
from termlens.sentiment.rules import (
    LEAST_STRENGTH,
    STRENGTH_FLAG,
    UNIT_STRENGTH,
    Rule,
    rule_factor,
    rule_weight,
    rules_in,
    strength,
)

SCORE_PLACES, FACTOR_PLACES = 2, 3
LEAST_DIGITS = 3  # of a small figure, which gets further places

Factors = list[tuple[Decimal, str]]


class Working(NamedTuple):
    """A line of arithmetic, and the score and weight as it shows them."""

    text: str
    score: Decimal
    weight: Decimal


def rounded(value: float | Decimal, places: int) -> Decimal:
    """As by hand, with halves away from zero, and never a negative zero."""
    return Decimal(str(value)).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) + 0


@lru_cache(maxsize=1 << 12, typed=True)
def figure(value: float | Decimal, places: int) -> Decimal:
    """Rounded to some places, or to more if it is small, with no zeros at the end."""
    first_digit = Decimal(str(value)).adjusted()
    return rounded(value, max(places, LEAST_DIGITS - 1 - first_digit)).normalize()


@lru_cache(maxsize=1 << 16)
def arithmetic(term: str, base: float, intensity: float, flags: int, weight: float) -> Working:
    """Such as "good +50 × 1.3 (intensifier) = +65; weight 0.5 (before a contrast)"."""
    rules = rules_in(flags)
    notes = ", ".join(rule.label for rule in rules if rule.factor == rule.weight == 1)
    factors = _shown([(intensity, "intensifier"), *((rule.factor, rule.label) for rule in rules)])
    score = figure(base, SCORE_PLACES)
    text = f"{term} {score:+f}" + (f" ({notes})" if notes else "")
    if factors:
        score = figure(score * _product(factors), SCORE_PLACES)
        text += f" × {_listed(factors)} = {score:+f}"
    if abs(score) > MAX_SCORE:
        score = figure(math.copysign(MAX_SCORE, score), 0)
        text += f", limited to {score:+f}"

    exact_score = min(abs(base * intensity * rule_factor(flags)), MAX_SCORE)
    weights = _weights(rules, score if flags & STRENGTH_FLAG else None)
    unweighted = rule_weight(flags) * (float(strength(exact_score)) if flags & STRENGTH_FLAG else 1)
    weights += _shown([(weight / unweighted, "distance from the feature")])
    product = figure(_product(weights), FACTOR_PLACES)
    if weights:
        text += f"; weight {_listed(weights)}" + f" = {product:f}" * (len(weights) > 1)
    return Working(text, score, product)


def _weights(rules: tuple[Rule, ...], score: Decimal | None) -> Factors:
    """The rules' weights, after the strength of ``score`` if there is one."""
    weights = [(rule.weight, rule.label) for rule in rules]
    if score is not None:
        weights.insert(0, (max(float(abs(score) / int(UNIT_STRENGTH)), LEAST_STRENGTH), "strength"))
    return _shown(weights)


def _shown(factors: list[tuple[float, str]]) -> Factors:
    figures = ((figure(factor, FACTOR_PLACES), label) for factor, label in factors)
    return [(factor, label) for factor, label in figures if factor != 1]


def _product(factors: Factors) -> Decimal:
    return math.prod((factor for factor, _ in factors), start=Decimal(1))


def _listed(factors: Factors) -> str:
    return " × ".join(f"{factor:f} ({label})" for factor, label in factors)
