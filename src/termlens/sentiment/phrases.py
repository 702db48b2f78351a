"""Scored phrases as arrays, and the arithmetic of each in words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from termlens.core.arrays import Bools, Floats, Ints, in_parallel, ranges
from termlens.sentiment.lexicon import MAX_SCORE
from termlens.sentiment.rules import STRENGTH_FLAG, rule_factor, rules_in, strength


@dataclass(frozen=True)
class Phrases:
    """Phrases in stream order, with an entry a phrase in each array.

    ``score`` is ``base`` x ``intensity`` x the factors of the flagged ``rules``, within limits.
    """

    at: Ints  # the first token of the term
    first: Ints  # the first and last token of the phrase, with its negator and intensifiers
    last: Ints
    entry: Ints
    base: Floats
    intensity: Floats
    rules: NDArray[np.uint64]
    score: Floats
    weight: Floats

    def __len__(self) -> int:
        return len(self.at)

    def take(self, which: Ints | Bools | slice) -> "Phrases":
        return Phrases(*(getattr(self, name)[which] for name in _COLUMNS))

    def splice(self, starts: Ints, stops: Ints, others: "Phrases") -> "Phrases":
        """These phrases with those of some sorted spans of tokens replaced by ``others``."""
        low, high = np.searchsorted(self.at, starts), np.searchsorted(self.at, stops)
        if np.array_equal(self.at[ranges(low, high - low)], others.at):
            source, places = None, ranges(low, high - low)
        else:
            counts = np.diff(np.searchsorted(others.at, np.append(starts, stops[-1])))
            # Each span's new phrases first take the places of whatever follows its start.
            runs = np.append(0, high)
            lengths = np.append(low + counts, len(self)) - runs
            source, places = ranges(runs, lengths), ranges(np.cumsum(lengths)[:-1] - counts, counts)

        def splice(name: str) -> Any:
            old, new = getattr(self, name), getattr(others, name)
            if not len(old):
                return new
            column = old.copy() if source is None else old.take(source, mode="clip")
            column[places] = new
            return column

        return Phrases(*in_parallel(splice, _COLUMNS))

    @staticmethod
    def join(parts: "Sequence[Phrases]") -> "Phrases":
        def join(name: str) -> Any:
            return np.concatenate([getattr(part, name) for part in parts])

        return parts[0] if len(parts) == 1 else Phrases(*in_parallel(join, _COLUMNS))


_COLUMNS = [field.name for field in fields(Phrases)]


@lru_cache(maxsize=1 << 14)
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
            parts.insert(0, (float(strength(np.clip(score, -MAX_SCORE, MAX_SCORE))), "strength"))
        rest = weight / math.prod(part for part, _ in parts)
        if not math.isclose(rest, 1):
            parts.append((rest, "distance from the feature"))
        text += "; weight " + " × ".join(f"{part:.2g} ({label})" for part, label in parts)
    return text
