"""A document's scores as lines of arithmetic, from its rows of ``SentimentScores.phrases_in``."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from termlens.core.arrays import Bools, Floats

MOST_STEPS = 12  # phrases listed; the rest are counted


class Worked(NamedTuple):
    """The score, the weight and the line of arithmetic of each phrase of a document."""

    score: Floats
    weight: Floats
    lines: pa.Array

    def take(self, keep: Bools) -> "Worked":
        return Worked(self.score[keep], self.weight[keep], self.lines.filter(keep))


def by_document(phrases: pd.DataFrame, rows: Iterable[int]) -> list[Worked]:
    documents, score, weight = (
        phrases[name].to_numpy() for name in ("document", "score", "weight")
    )
    whole = Worked(score, weight, pa.array(phrases["arithmetic"], pa.large_string()))
    return [whole.take(documents == row) for row in rows]


def document_steps(phrases: Worked, result: float, aggregate: str) -> list[str]:
    """The phrases, and then how they combine into the score."""
    score, weight, lines = phrases
    if not len(score):
        return ["No sentiment phrase was found, so there is no score."]
    steps = _strongest(lines, np.abs(score * weight))
    if aggregate == "minmax":
        sides = f"{max(score.max(), 0):+.0f} {min(score.min(), 0):+.0f}"
        return [*steps, f"Most positive plus most negative: {sides} = {result:+.0f}"]
    mean = "Mean" if (weight == 1).all() else "Weighted mean"
    return [*steps, f"{mean}: {score @ weight:+,.1f} ÷ {weight.sum():,.3g} = {result:+.0f}"]


def side_steps(phrases: Worked) -> dict[str, list[str]]:
    """The steps to the sum and to the mean of the positive phrases, and of the negative ones."""
    found = {}
    for side, own in (("positive", phrases.score > 0), ("negative", phrases.score < 0)):
        scores, _, lines = phrases.take(own)
        total, count = scores.sum(), len(scores)
        if count:
            steps = _strongest(lines, np.abs(scores))
            found[f"{side}_sum"] = [*steps, f"Sum: {total:+,.1f}"]
            found[f"{side}_mean"] = [
                *steps,
                f"Mean: {total:+,.1f} ÷ {count} = {total / count:+.0f}",
            ]
        else:
            found[f"{side}_sum"] = found[f"{side}_mean"] = [f"No {side} phrase was found."]
    return found


def _strongest(lines: pa.Array, strengths: Floats) -> list[str]:
    shown = np.sort(np.argsort(-strengths, kind="stable")[:MOST_STEPS])
    rest = [f"…and {len(lines) - MOST_STEPS:,} weaker phrases"] if len(lines) > MOST_STEPS else []
    return [*lines.take(shown).to_pylist(), *rest]
