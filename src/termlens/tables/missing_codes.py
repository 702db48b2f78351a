"""Tell the codes that surveys write for no answer, such as -99 and 999, from real amounts."""

import numpy as np

from termlens.core.arrays import Floats

Ends = tuple[float, float]  # the lowest and the highest point of a scale

_LONG = [10**digits - less for digits in range(3, 8) for less in (1, 2, 3)] + [777, 888, 7777, 8888]
_SHORT = [66, 77, 88, 96, 97, 98, 99]
_LOW = [-7, -8, -9, *(-code for code in _SHORT + _LONG)]
_SMALL = (-1.0, -2.0, -3.0)  # codes only under a scale that starts at 0 or 1
_RATINGS = (-5, 10)  # the points that a rating may have
_HIGHEST_BOUNDED = 120  # of a column such as an age or a percentage
_ENOUGH_ROWS = 20  # to say what a column of amounts never holds
_WELL_USED = 0.05  # of the answers: the top of a rating, where a count would be tailing off


def missing_codes(values: Floats, ends: Ends | None = None) -> tuple[float, ...]:
    """The values that would stand for no answer in a column, whether it has them or not.

    ``ends`` are those of the scale, if it is known. Otherwise the other values say what it is.
    """
    if ends is not None:
        # A column from -3 to 3 is on another scale altogether.
        is_long = ends[0] >= 0 and bool(((values > 3) & (values <= ends[1])).any())
        return _around_rating(*ends) + _SMALL * is_long
    suspect = np.isin(values, [*_LOW, *_SHORT, *_LONG])
    rest = values[~suspect & np.isfinite(values)]
    if not len(rest) or (low := rest.min()) == (high := rest.max()) or low < _RATINGS[0]:
        return ()
    filled = 0.0  # the share of the whole numbers from low to high that occur
    if high <= _HIGHEST_BOUNDED and not (rest * 2 % 1).any():
        filled = len(np.unique(np.floor(rest))) / (np.floor(high) - np.floor(low) + 1)
    if high <= _RATINGS[1] and filled > 0.5:
        return _around_rating(low, high) + _beside_five_points(rest) + _under_ten_points(rest)
    if low < 0 or len(rest) < _ENOUGH_ROWS:
        return ()
    # One negative amount may be real, unless it lies further out than all the others span.
    repeated = np.count_nonzero(values < 0) > 1
    below = [code for code in _LOW if repeated or low - code > high - low or (filled and code < -9)]
    bounded = (filled > 0.5 and high - low >= 10) or (filled and (low, high) == (0, 100))
    return tuple(map(float, below + _LONG * bool(bounded)))


def _around_rating(low: float, high: float) -> tuple[float, ...]:
    return tuple(float(code) for code in _LOW + _SHORT + _LONG if not low - 4 < code < high + 4)


def _beside_five_points(answers: Floats) -> tuple[float, ...]:
    """The -1, 8 and 9 of a scale from 1 to 4 or 5, when a gap parts them from its points."""
    points = answers[~np.isin(answers, [-1, 8, 9])]
    if len(points) < _ENOUGH_ROWS or points.min() != 1 or points.max() not in (4, 5):
        return ()
    rating = np.mean(points == points.max()) >= _WELL_USED and 2 * len(points) > len(answers)
    return (-1.0, 8.0, 9.0) if rating else ()


def _under_ten_points(answers: Floats) -> tuple[float, ...]:
    """The -1 under a scale from 0 or 1 to 10, or from 1 to 7. No scale runs from -1 to there."""
    points = answers[~np.isin(answers, _SMALL)]
    if len(points) < _ENOUGH_ROWS or points.min() < 0 or 2 * len(points) <= len(answers):
        return ()
    is_scale = points.max() == 10 or (points.min(), points.max()) == (1, 7)
    return _SMALL if is_scale and np.mean(points == points.max()) >= _WELL_USED else ()
