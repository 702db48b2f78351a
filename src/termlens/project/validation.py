"""Whether the arrays of a model read from a file fit together, as their types cannot say."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from termlens.coding.coder import Coder
from termlens.drivers.model import DriverModel
from termlens.engine.stored import Stored
from termlens.text.vocabulary import Vocabulary
from termlens.topics.model import TopicModel
from termlens.topics.names import TopicName

_CURVE = ["threshold", "answers", "accuracy", "confidence"]  # what a coder reads of its curve
Expected = Iterator[tuple[Any, tuple[int, ...]]]  # a part, or None if it is absent, and its shape


def check_models(value: object) -> None:
    if isinstance(value, tuple | dict):
        for each in value.values() if isinstance(value, dict) else value:
            check_models(each)
    elif is_dataclass(value):
        for field in fields(value):
            check_models(getattr(value, field.name))
        for part, shape in _expected(value):
            if part is not None and _shape(part) != shape:
                raise ValueError("The parts of a fitted model do not fit together")
    elif isinstance(value, np.ndarray) and value.dtype.kind not in "biuf":
        raise ValueError("An array of a fitted model holds something other than numbers")


def _shape(part: Any) -> tuple[int, ...]:
    return part.shape if isinstance(part, np.ndarray) else (len(part),)


def _expected(value: object) -> Expected:
    match value:
        case Vocabulary():
            yield from (
                (part, (len(value),)) for part in (value.labels, value.stems, value.weights)
            )
        case DriverModel():
            yield value.coefficients, (len(value.labels),)
        case TopicModel():
            terms = len(value.vocabulary)
            yield from ((part, (terms, len(value))) for part in (value.axes, value.loadings))
            if value.balance is not None:
                yield from (
                    (part, (terms,)) for part in (value.balance.rarity, value.balance.damping)
                )
        case TopicName():
            yield value.loadings, (len(value.keys),)
        case Stored():
            yield from value.shapes()
        case Coder():
            yield from _in_coder(value)


def _in_coder(coder: Coder) -> Expected:
    variables, scorer, codes = coder.variables, coder.scorer, len(coder.codes)
    direct = len(variables.vocabulary) + 2  # with the word count and a constant
    yield variables.gram_weights, (len(variables.grams),)
    curve = coder.accuracy_curve
    yield curve.columns.intersection(_CURVE), (len(_CURVE),)
    yield coder.calibration.shifts, (codes,)
    yield scorer.coefficients, (direct + len(variables.grams), codes)
    if trees := scorer.trees:
        yield trees.values, (len(trees.values), codes)
    if near := scorer.neighbours:
        yield near.projection, (direct, *near.points.shape[1:])
        yield near.given, (len(near.points), codes)
