"""A document's scores as lines of arithmetic, from its rows of ``SentimentScores.phrases_in``."""

import numpy as np
import pandas as pd

from termlens.core.arrays import Floats

MOST_STEPS = 12  # phrases listed; the rest are counted


def document_steps(phrases: pd.DataFrame, result: float, aggregate: str) -> list[str]:
    """The phrases, and then how they combine into the score."""
    if not len(phrases):
        return ["No sentiment phrase was found, so there is no score."]
    score, weight = phrases["score"].to_numpy(), phrases["weight"].to_numpy()
    steps = _strongest(phrases["arithmetic"], np.abs(score * weight))
    if aggregate == "minmax":
        sides = f"{max(score.max(), 0):+.0f} {min(score.min(), 0):+.0f}"
        return [*steps, f"Most positive plus most negative: {sides} = {result:+.0f}"]
    mean = "Mean" if (weight == 1).all() else "Weighted mean"
    return [*steps, f"{mean}: {score @ weight:+,.1f} ÷ {weight.sum():,.3g} = {result:+.0f}"]


def side_steps(phrases: pd.DataFrame) -> dict[str, list[str]]:
    """The steps to the sum and to the mean of the positive phrases, and of the negative ones."""
    scores, lines = phrases["score"].to_numpy(), phrases["arithmetic"]
    found = {}
    for side, own in (("positive", scores > 0), ("negative", scores < 0)):
        total, count = scores[own].sum(), own.sum()
        if count:
            steps = _strongest(lines[own], np.abs(scores[own]))
            found[f"{side}_sum"] = [*steps, f"Sum: {total:+,.1f}"]
            found[f"{side}_mean"] = [
                *steps,
                f"Mean: {total:+,.1f} ÷ {count} = {total / count:+.0f}",
            ]
        else:
            found[f"{side}_sum"] = found[f"{side}_mean"] = [f"No {side} phrase was found."]
    return found


def _strongest(lines: "pd.Series[str]", strengths: Floats) -> list[str]:
    shown = np.sort(np.argsort(-strengths, kind="stable")[:MOST_STEPS])
    rest = [f"…and {len(lines) - MOST_STEPS:,} weaker phrases"] if len(lines) > MOST_STEPS else []
    return [*lines.array[shown].tolist(), *rest]
