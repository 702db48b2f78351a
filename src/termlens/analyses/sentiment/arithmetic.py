"""A document's scores as lines of arithmetic, from its rows of ``SentimentScores.phrases_in``.

Totals are sums of the figures as they are shown, so that they add up by hand.
"""

from collections.abc import Iterable
from decimal import Decimal

import numpy as np
import pandas as pd

from termlens.sentiment.arithmetic import Working, rounded
from termlens.sentiment.lists import MAX_SCORE
from termlens.sentiment.scores import SentimentScores
from termlens.sentiment.tone.reading import MOST_SENTENCES, Tones
from termlens.text.repair import repair

MOST_STEPS = 12  # phrases listed; the rest get one line with their subtotal
OPENING_CHARACTERS = 48  # of a sentence, to say which it is
SMALL_SCORE = 9.5  # below this, the page shows a score with decimals


def by_document(phrases: pd.DataFrame, rows: Iterable[int]) -> list[list[Working]]:
    documents, workings = phrases["document"].to_numpy(), phrases["working"].to_numpy()
    return [workings[documents == row].tolist() for row in rows]


def score_steps(scores: SentimentScores, row: int, phrases: list[Working]) -> list[str]:
    """A document's phrases, any sentences that were read, and how they make its score."""
    tones, result = scores.tones, scores.scores[row]
    if tones is None or np.isnan(tones.means[row]):
        return document_steps(phrases, result, scores.aggregate)
    steps, words = ["No sentiment phrase was found, so the words count 0."], Decimal(0)
    if phrases:
        (*steps, last), words = _combined(phrases, scores.aggregate)
        steps.append(f"{last} = {(words := rounded(words, 1)):+f}")
    sentences, meaning = _sentence_steps(tones, row)
    of_words, of_meaning = (Decimal(f"{share[row]:g}") for share in tones.shares)
    total = of_words * words + of_meaning * meaning
    limit = f", limited to {result:+.0f}" if abs(total) > MAX_SCORE else ""
    sides = f"{of_words} × {words:+f} (words) + {of_meaning} × {meaning:+f} (meaning)"
    return [*steps, *sentences, f"Score: {sides} = {_result(total, result)}{limit}"]


def _sentence_steps(tones: Tones, row: int) -> tuple[list[str], Decimal]:
    """A line for each sentence, and their mean as it is shown."""
    which, text = tones.within(np.array([row])), tones.corpus.text(row)
    scores = [Decimal(int(score)) for score in tones.scores[which]]
    steps = [
        f"Meaning of “{_opening(repair(text[start:end]))}”: {score:+f}"
        for start, end, score in zip(*tones.corpus.spans(*tones.tokens(which)), scores, strict=True)
    ]
    if len(scores) == 1:
        return steps, scores[0]
    mean = rounded(_total(scores) / len(scores), 1)
    name = "the sentences" if len(scores) < MOST_SENTENCES else "sentences from start to end"
    return [*steps, f"Mean of {name}: {_total(scores):+,f} ÷ {len(scores)} = {mean:+f}"], mean


def _opening(sentence: str) -> str:
    sentence = " ".join(sentence.split())
    return (
        sentence
        if len(sentence) <= OPENING_CHARACTERS
        else f"{sentence[:OPENING_CHARACTERS].rstrip()}…"
    )


def document_steps(phrases: list[Working], result: float, aggregate: str) -> list[str]:
    """The phrases, and then how they combine into the score."""
    if not phrases:
        return ["No sentiment phrase was found, so there is no score."]
    (*steps, last), by_hand = _combined(phrases, aggregate)
    return [*steps, f"{last} = {_result(by_hand, result)}"]


def _combined(phrases: list[Working], aggregate: str) -> tuple[list[str], Decimal]:
    """The steps, of which the last lacks its result, and that result."""
    if aggregate == "minmax":
        return _extremes(phrases)
    if all(phrase.weight == 1 for phrase in phrases):
        steps, total = _sum(phrases)
        return _quotient(steps, "Mean", total, Decimal(len(phrases)))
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
    return _quotient(steps, "Weighted mean", _total(points), weight.normalize())


def side_steps(phrases: list[Working]) -> dict[str, list[str]]:
    """The steps to the sum and to the mean of the positive phrases, and of the negative ones."""
    found = {}
    for side, sign in (("positive", 1), ("negative", -1)):
        if chosen := [phrase for phrase in phrases if sign * phrase.score > 0]:
            steps, total = _sum(chosen)
            [last], mean = _quotient([], "Mean", total, Decimal(len(chosen)))
            found[f"{side}_sum"] = [*steps, f"Sum: {total:+,f}"]
            found[f"{side}_mean"] = [*steps, f"{last} = {_result(mean, float(mean))}"]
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


def _extremes(phrases: list[Working]) -> tuple[list[str], Decimal]:
    scores = [phrase.score for phrase in phrases]
    highest, lowest = max(*scores, Decimal(0)), min(*scores, Decimal(0))
    needed = {scores.index(score) for score in (highest, lowest) if score}
    listed = sorted({*_largest(scores)[0], *needed})
    steps = [phrases[at].text for at in listed]
    if rest := sorted(set(range(len(scores))) - set(listed)):
        steps.append(f"{_others(rest)}, with no effect")
    return [*steps, f"Most positive plus most negative: {highest:+f} {lowest:+f}"], highest + lowest


def _largest(values: list[Decimal]) -> tuple[list[int], list[int]]:
    """The places of the values to list, in order, and those of the rest."""
    order = np.argsort([-abs(float(value)) for value in values], kind="stable").tolist()
    return sorted(order[:MOST_STEPS]), order[MOST_STEPS:]


def _others(rest: list[int]) -> str:
    return f"…and {len(rest):,} weaker phrase" + "s" * (len(rest) > 1)


def _total(values: Iterable[Decimal]) -> Decimal:
    return sum(values, Decimal(0))


def _quotient(
    steps: list[str], name: str, total: Decimal, divisor: Decimal
) -> tuple[list[str], Decimal]:
    return [*steps, f"{name}: {total:+,f} ÷ {divisor:,f}"], total / divisor


def _result(by_hand: Decimal, exact: float) -> str:
    """A whole number, unless it is small or would round the other way from the exact score."""
    whole = abs(exact) >= SMALL_SCORE and rounded(by_hand, 0) == rounded(exact, 0)
    return f"{rounded(by_hand, 0 if whole else 1):+f}"
