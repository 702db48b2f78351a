"""A word cloud in which a word stays near its place as others come and go."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from termlens.core.arrays import Floats

WIDTH, HEIGHT = 760, 440
SMALLEST, LARGEST = 13.0, 60.0  # font sizes
LONGEST = 28  # characters
STEP = 5  # between the places that are tried
GAP = 5

_NARROW, _WIDE = frozenset("fijlrtI'.,:;·- "), frozenset("mwMW@%")


@dataclass(frozen=True)
class CloudWord:
    """Centred on ``x``, ``y``. ``shade`` runs from -1 to 1, and is NaN where ``value`` is."""

    term: str
    text: str
    x: float
    y: float
    size: float
    width: float
    amount: float
    value: float
    shade: float


@dataclass(frozen=True)
class Cloud:
    """``low`` and ``high`` are the values that get the strongest colours."""

    words: list[CloudWord]
    low: float
    high: float
    width: int = WIDTH
    height: int = HEIGHT


def cloud(terms: Sequence[str], amounts: Floats, values: Floats, centre: float = 0.0) -> Cloud:
    """Lay out terms sized by ``amounts`` and shaded by how far ``values`` are from ``centre``.

    Each term has a home that depends only on its spelling and size, and takes the nearest free
    place, largest first. One that finds no room is left out.
    """
    amounts, values = np.asarray(amounts, float), np.asarray(values, float)
    known = np.abs(values[np.isfinite(values)] - centre)
    reach = float(np.quantile(known, 0.95)) if known.any() else 1.0
    reach = reach or float(known.max())
    weight = np.sqrt(amounts / (amounts.max(initial=0) or 1))
    xs, ys = np.arange(0, WIDTH + 1, STEP), np.arange(0, HEIGHT + 1, STEP)
    placed: list[CloudWord] = []
    for number in np.argsort(-amounts, kind="stable").tolist():
        term, size = terms[number], max(LARGEST * float(weight[number]), SMALLEST)
        text = term if len(term) <= LONGEST else term[: LONGEST - 1] + "…"
        width = size * sum(map(_letter_width, text))
        home_x, home_y = _home(term, float(weight[number]))
        far_x = np.where(
            np.abs(xs - WIDTH / 2) > (WIDTH - width) / 2, np.inf, (xs - home_x) / WIDTH
        )
        far_y = np.where(
            np.abs(ys - HEIGHT / 2) > (HEIGHT - size) / 2, np.inf, (ys - home_y) / HEIGHT
        )
        distance = far_x[:, None] ** 2 + far_y**2
        for other in placed:
            across = _near(other.x, (width + other.width) / 2 + GAP)
            distance[across, _near(other.y, (size + other.size) / 2 + 1)] = np.inf
        column, row = np.unravel_index(distance.argmin(), distance.shape)
        if np.isfinite(distance[column, row]):
            shade = float(np.clip((values[number] - centre) / reach, -1, 1))
            place = float(xs[column]), float(ys[row])
            placed.append(
                CloudWord(term, text, *place, size, width, amounts[number], values[number], shade)
            )
    return Cloud(placed, centre - reach, centre + reach)


def _near(centre: float, reach: float) -> slice:
    return slice(max(int((centre - reach) // STEP) + 1, 0), int((centre + reach) // STEP) + 1)


def _home(term: str, weight: float) -> tuple[float, float]:
    angle = zlib.crc32(term.encode()) / 2**32 * 2 * np.pi
    radius = 0.3 - 0.18 * weight
    return WIDTH * (0.5 + radius * np.cos(angle)), HEIGHT * (0.5 + radius * np.sin(angle))


def _letter_width(letter: str) -> float:
    """In ems, roughly; the page stretches each word to the width that was set aside."""
    if letter in _NARROW:
        return 0.33
    return 0.9 if letter in _WIDE else 1.1 if letter > "\u2000" else 0.58
