"""The arithmetic of a phrase's score, in words."""

import math
from functools import lru_cache

import numpy as np

from termlens.sentiment.lexicon import MAX_SCORE
from termlens.sentiment.rules import STRENGTH_FLAG, rule_factor, rules_in, strength


@lru_cache(maxsize=1 << 16)
def arithmetic(term: str, base: float, intensity: float, flags: int, weight: float) -> str:
    """Such as "good +50 × 1.3 (intensifier) = +65; weight 0.5 (before a contrast)"."""
    rules = rules_in(flags)
    notes = ", ".join(rule.label for rule in rules if rule.factor == rule.weight == 1)
    steps = [(intensity, "intensifier"), *((rule.factor, rule.label) for rule in rules)]
    steps = [(factor, label) for factor, label in steps if factor != 1]
    text = f"{term} {base:+.4g}" + (f" ({notes})" if notes else "")
    text += "".join(f" × {factor:.3g} ({label})" for factor, label in steps)
    score = base * intensity * rule_factor(flags) + 0.0
    if steps:
        text += f" = {score:+.3g}"
    if abs(score) > MAX_SCORE:
        text += f", limited to {np.sign(score) * MAX_SCORE:+g}"
    if weight != 1:
        parts = [(rule.weight, rule.label) for rule in rules if rule.weight != 1]
        if flags & STRENGTH_FLAG:
            parts.insert(0, (float(strength(min(abs(score), MAX_SCORE))), "strength"))
        rest = weight / math.prod(part for part, _ in parts)
        if not math.isclose(rest, 1):
            parts.append((rest, "distance from the feature"))
        text += "; weight " + " × ".join(f"{part:.2g} ({label})" for part, label in parts)
    return text
