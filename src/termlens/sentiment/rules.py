"""The named rules, each with what it does to a phrase's score and to its weight in the mean."""

import math
from enum import Enum
from functools import cache, cached_property

import numpy as np

from termlens.core.arrays import Floats

# Scores of the phrases that a rule makes where the lexicon has no sentiment term.
TOO_SCORE = -50.0
COMPARISON_SCORE = 55.0

CLEAR_SCORE = 30  # the least that a term must score, either way, to count as a plain verdict
DEGREE_FACTOR = 1.3  # of a sentiment word that serves as an intensifier
MILD_DEGREE_FACTOR = 0.9

# Under the context rules a phrase weighs its strength: 1 at this score, and never under the least.
UNIT_STRENGTH = 50.0
LEAST_STRENGTH = 0.1


class Rule(Enum):
    """``factor`` multiplies the score, and ``weight`` the phrase's share of the mean."""

    NEGATION = "negation", -1.0, 1.0
    NEGATED_PRAISE = "negated praise", -0.9, 1.0
    NEGATED_SUPERLATIVE = "negated high praise", -0.6, 1.0
    NEGATED_FAINT_PRAISE = "negated faint praise", -1.8, 1.0
    NEGATED_FAULT = "negated fault", -0.4, 1.0
    LONE_NEGATOR = "lone negator", 1.0, 1.0
    UNSURPASSED = "could not be more so", 1.3, 1.0
    TOO = "too", 1.0, 1.0
    TOO_MUCH = "too much of a good thing", -0.9, 1.0
    DIRECTION = "direction", 1.0, 1.0
    DIRECTION_REVERSED = "direction of something unwanted", -1.0, 1.0
    DIRECTION_UNCLEAR = "direction of something unclear", 0.6, 0.6
    BOTTOM_LINE = "profit or loss", 1.2, 2.0
    FIGURE_UP = "figure above the earlier one", 1.0, 1.0
    FIGURE_DOWN = "figure below the earlier one", -1.0, 1.0
    WISH = "unmet wish", -0.4, 1.0
    CONDITION = "condition", 0.0, 0.3
    OWN_CONDITION = "condition on an edited term", 0.3, 1.0
    HOPE = "hope", 0.4, 0.6
    EARLIER = "earlier view", 0.3, 0.4
    TOPIC = "subject matter", 0.3, 1.0
    EVENT = "event or feeling", 1.0, 0.4
    THAN = "after than", 0.3, 1.0
    QUESTION = "question", 0.3, 0.7
    NAME = "part of a name", 0.4, 0.5
    IRONY = "thanks for a fault", -0.5, 1.0
    DEALT_WITH = "fault that was dealt with", 0.0, 0.3
    COURTESY = "courtesy", 0.0, 0.3
    FORMULA = "polite formula", 1.0, 0.15
    CAPITALS = "capitals", 1.2, 1.0
    STRETCHED = "stretched spelling", 1.2, 1.0
    SUPERLATIVE = "superlative form", 1.3, 1.0
    EXCLAMATION = "exclamation", 1.2, 1.0
    BEFORE_CONTRAST = "before a contrast", 1.0, 0.35
    OVERRULED = "overruled by a contrast", 0.4, 1.0
    AFTER_CONTRAST = "after a contrast", 1.0, 1.3
    CONCESSION = "concession", 1.0, 0.3
    AFTERTHOUGHT = "afterthought", 1.0, 0.7
    FAULT = "fault", 1.0, 1.2
    ELSEWHERE = "said in another clause", 0.4, 1.0
    OUTDONE = "other side of a comparison", -0.7, 1.0

    def __init__(self, label: str, factor: float, weight: float) -> None:
        self.label, self.factor, self.weight = label, factor, weight

    @cached_property
    def bit(self) -> np.uint64:
        return np.uint64(1 << list(Rule).index(self))


STRENGTH_FLAG = 1 << len(Rule)  # set, beside the rules' own, on a phrase weighted by its strength


def strength(scores: Floats | float) -> Floats:
    return np.maximum(np.abs(scores) / UNIT_STRENGTH, LEAST_STRENGTH)


@cache
def rules_in(flags: int) -> tuple[Rule, ...]:
    return tuple(rule for number, rule in enumerate(Rule) if flags >> number & 1)


@cache
def rule_names(flags: int) -> str:
    return ", ".join(rule.label for rule in rules_in(flags))


@cache
def rule_factor(flags: int) -> float:
    return math.prod((rule.factor for rule in rules_in(flags)), start=1.0)


@cache
def rule_weight(flags: int) -> float:
    return math.prod((rule.weight for rule in rules_in(flags)), start=1.0)
