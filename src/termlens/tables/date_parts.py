"""The year, month, day and time in each of some date strings, picked up for all rows at once."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termlens.core.arrays import Bools, Ints, byte_offsets
from termlens.tables.date_formats import Layout, layout_of

Times = NDArray[np.datetime64]
LONGEST_DATE = 80  # bytes
YEARS = (1500, 2200)  # outside these, a value is a placeholder such as 9999-12-31, or no date
_CENTURY_PIVOT = 69  # two-digit years from here on are 19xx, as in POSIX
_NOT_A_TIME = np.datetime64("NaT", "s")


class Parts:
    """The numbers in each of some date strings, by the names that ``Layout`` gives them."""

    def __init__(self, strings: pa.Array) -> None:
        lower = pc.utf8_lower(strings)
        offsets = byte_offsets(lower)
        self._starts = offsets[:-1]
        self._bytes = np.frombuffer(lower.buffers()[2] or b"0", np.uint8)
        masked = np.where(self._bytes - ord("0") < 10, np.uint8(ord("0")), self._bytes)
        shapes = pc.dictionary_encode(
            pa.LargeStringArray.from_buffers(
                len(lower), pa.py_buffer(offsets), pa.py_buffer(masked)
            )
        )
        self._shapes = shapes.indices.to_numpy().astype(np.intp)
        self._layouts = [
            (len(shape) <= LONGEST_DATE and layout_of(shape)) or Layout()
            for shape in shapes.dictionary.to_pylist()
        ]

    def _each(self, of_layout: list[Any], dtype: Any) -> NDArray[Any]:
        """One value a layout, spread to one a row."""
        values: NDArray[Any] = np.array(of_layout, dtype)
        if len(set(of_layout)) == 1:
            return np.broadcast_to(values[:1], self._shapes.shape)
        spread: NDArray[Any] = values.take(self._shapes)
        return spread

    def has(self, name: str) -> Bools:
        return self._each([name in x.digits or name in x.fixed for x in self._layouts], bool)

    def __getitem__(self, name: str) -> Ints:
        """A part's value in each row; 0 where the row has no such part."""
        value = self._each([x.fixed.get(name, 0) for x in self._layouts], np.int32)
        spans = [x.digits.get(name, (0, 0)) for x in self._layouts]
        if widest := max((end - start for start, end in spans), default=0):
            ends = self._starts + self._each([end for _, end in spans], np.int32)
            widths = self._each([end - start for start, end in spans], np.int8)
            for place in range(widest):
                digit = self._bytes.take(ends - (place + 1), mode="clip") - ord("0")
                value = value + digit * (widths > place) * np.int32(10**place)
        return value

    def times(self, day_first: bool) -> tuple[Times, list[str]]:
        days, seconds = self._days(day_first), self._seconds()
        values = plausible(np.where(seconds >= 0, days + seconds.astype("m8[s]"), _NOT_A_TIME))
        sign = self["zone_sign"]
        ahead = sign * (self["zone_hour"] * 3600 + self["zone_minute"] * 60)
        zoned = (sign != 0) & ~np.isnat(values)
        if zoned.any() and not (
            np.ptp((ahead - 3600 * self["summer"])[zoned]) == 0
            or _is_one_zone(values[zoned], ahead[zoned])
        ):
            return values - ahead.astype("m8[s]"), ["Times in several zones are converted to UTC."]
        return values, []

    def _days(self, day_first: bool) -> Times:
        short = self["short_year"]
        century = np.where(short < _CENTURY_PIVOT, 2000, 1900)
        year = np.where(self.has("short_year"), short + century, self["year"])
        day_part, month_part = ("first", "other") if day_first else ("other", "first")
        unordered = self.has("first")
        day = np.where(unordered | self.has("day"), self["day"] + self[day_part], 1)
        month = np.where(unordered | self.has("month"), self["month"] + self[month_part], 1)
        month = np.where(self.has("quarter"), 3 * self["quarter"] - 2, month)
        first_days = np.arange(f"{YEARS[0]}-01", f"{YEARS[1]}-02", dtype="M8[M]").astype("M8[D]")
        number = (year - YEARS[0]) * 12 + month - 1
        days = first_days.take(number, mode="clip") + (day - 1).astype("m8[D]")
        real = (number >= 0) & (month >= 1) & (month <= 12) & (day >= 1)
        return np.where(real & (days < first_days.take(number + 1, mode="clip")), days, _NOT_A_TIME)

    def _seconds(self) -> Ints:
        """Seconds since midnight, or -1 for a time that no clock shows."""
        hour, minute, second, half = (self[x] for x in ("hour", "minute", "second", "half"))
        hour = np.where((half > 0) & (hour <= 12), hour % 12 + 12 * (half - 1), hour)
        seconds = hour * 3600 + minute * 60 + second
        return np.where((seconds <= 86_400) & (minute < 60) & (second <= 60), seconds, -1)


def _is_one_zone(times: Times, ahead: Ints) -> bool:
    """Whether offsets from UTC differ only as summer time makes them, in either hemisphere."""
    is_summer, is_winter = ahead == ahead.min() + 3600, ahead == ahead.min()
    if not (is_summer | is_winter).all():
        return False
    months = times.astype("M8[M]").astype(int) % 12 + 1
    near_january, near_july = (months == 12) | (months == 1), (months >= 5) & (months <= 8)
    north = (is_summer & (near_january | (months == 2))) | (is_winter & near_july)
    south = (is_summer & near_july) | (is_winter & near_january)
    return not (is_summer.any() and north.any() and south.any())


def plausible(times: Times) -> Times:
    earliest, latest = (np.datetime64(str(year), "s") for year in YEARS)
    return np.where((times >= earliest) & (times < latest), times, _NOT_A_TIME)
