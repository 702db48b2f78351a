"""Redo the arithmetic on screen from its digits alone, as a reader would."""

import math
import re
from fractions import Fraction

import numpy as np
import pytest

from termlens import Lexicon, sample_data, score_sentiment, select_terms
from termlens.analyses.drivers.lens import prediction_steps
from termlens.analyses.sentiment.arithmetic import by_document, document_steps, side_steps

NUMBER = r"[-+]?\d[\d,]*(?:\.\d+)?"


def numbers(text):
    return [Fraction(each.replace(",", "")) for each in re.findall(NUMBER, text)]


def assert_rounds_to(value, text):
    """``text`` ends in a figure that is ``value`` to the places shown."""
    shown = re.findall(NUMBER, text)[-1]
    places = len(shown.partition(".")[2])
    assert abs(value - numbers(shown)[0]) <= Fraction(1, 2 * 10**places), text


def product(text):
    *factors, result = numbers(text)
    if factors:
        assert_rounds_to(math.prod(factors), text)
    return result


def read_phrase(line):
    """The score, the weight and the points of a line, each checked against what leads to it."""
    score, *clauses = line[re.search(r" [-+]\d", line).start() :].split("; ")
    score, _, limit = score.partition(", limited to ")
    score = product(score)
    assert (abs(score) > 100) == bool(limit)
    score = numbers(limit)[0] if limit else score
    weight, points = 1, score
    for clause in clauses:
        if "(strength)" in clause:
            assert_rounds_to(max(abs(score) / 50, Fraction(1, 10)), clause.split("(")[0])
        if clause.startswith("weight"):
            weight = product(clause)
        else:
            assert_rounds_to(score * weight, clause)
            points = numbers(clause)[0]
    return score, weight, points


def check_mean(steps, weighted):
    weights = points = 0
    for line in steps[:-1]:
        if line.startswith("…"):
            count, *weight, added = numbers(line)
            weight = weight[0] if weight else count
        else:
            _, weight, added = read_phrase(line)
        weights, points = weights + (weight if weighted or line[0] == "…" else 1), points + added
    total, divisor, result = numbers(steps[-1])
    assert (total, divisor) == (points, weights), steps
    assert_rounds_to(total / divisor, steps[-1])
    return result


@pytest.fixture(params=["sample", "clothing_reviews", "complaints"])
def texts(request):
    if request.param == "sample":
        return sample_data(200)["text"]
    return (
        request.getfixturevalue("data")(request.param)["text"].dropna().sample(200, random_state=0)
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"rules": "basic"},
        {"aggregate": "minmax"},
        {"feature": ["fabric", "dress", "account", "delivery"]},
        {"lexicon": Lexicon.builtin().with_sentiment({"the": 1 / 3, "was": -100 / 7})},
    ],
    ids=lambda options: ",".join(options),
)
def test_a_score_adds_up_by_hand(texts, options):
    scores = score_sentiment(texts, **options)
    rows = np.flatnonzero(~np.isnan(scores.scores))
    assert len(rows)
    for row, phrases in zip(rows, by_document(scores.phrases_in(rows), rows), strict=True):
        steps = document_steps(phrases, scores.scores[row], scores.aggregate)
        if scores.aggregate == "minmax":
            shown = [0, *(read_phrase(line)[0] for line in steps[:-1] if line[0] != "…")]
            *sides, result = numbers(steps[-1])
            assert sides == [max(shown), min(shown)]
            assert_rounds_to(sum(sides), steps[-1])
        else:
            result = check_mean(steps, weighted=True)
        assert abs(result - scores.scores[row]) <= 0.5 + 1e-9
        for name, lines in side_steps(phrases).items():
            if name.endswith("mean") and len(lines) > 1:
                mean = check_mean(lines, weighted=False)
                assert abs(mean - scores.documents[name].iloc[row]) <= 0.51


@pytest.mark.parametrize("outcome", ["rating", "top"])
def test_a_prediction_adds_up_by_hand(outcome):
    table = sample_data(1500).dropna(subset=["text", "rating"])
    table = table.assign(top=table["rating"] >= 4, order=np.arange(len(table)) + 2000.0)
    table["shop"] = np.where(table["rating"] + table["order"] % 3 > 4, "north", "south")
    found = select_terms(table["text"], table[outcome], covariates=table[["order", "shop"]])
    added = found.matrix.toarray() * found.model.coefficients
    labels = set()
    for parts, prediction in zip(added, found.documents["prediction"], strict=True):
        lines = [
            line.replace("−", "-").split(": ") for line in prediction_steps(found.model, parts)
        ]
        labels |= {label for label, _ in lines}
        end = [label for label, _ in lines].index("Total")
        values = [numbers(text)[0] for _, text in lines[: end + 1]]
        assert sum(values[:-1]) == values[-1]
        last = float(numbers(lines[-1][1])[-1]) / (100 if outcome == "top" else 1)
        assert last == pytest.approx(prediction, abs=0.001)
    assert "order (control)" in labels
    assert any(label.startswith("shop = ") for label in labels)
    assert ("As a chance" if outcome == "top" else "Limited to the top of the scale") in labels
