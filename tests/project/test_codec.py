import json
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from termlens.core.arrays import Floats
from termlens.project import arrays as saved_arrays
from termlens.project.codec import Writer, convert


@dataclass(frozen=True)
class Inner:
    name: str | None
    share: float = 0.0


@dataclass(frozen=True)
class Outer:
    inners: tuple[Inner, ...] = ()
    named: dict[str, Inner] = field(default_factory=dict)
    mixed: tuple[str | bool | int | float, ...] = ()
    numbers: Floats | None = None
    words: pa.Array | None = None
    table: pd.DataFrame | None = None


def parsed(value, writer=None):
    text = b"".join((writer or Writer()).sections({"value": value}))
    return json.loads(text, parse_constant=pytest.fail)["value"]


def again(**fields):
    return convert(parsed(Outer(**fields)), Outer)


@given(
    arrays.arrays(
        st.sampled_from(["f4", "f8", "i1", "i8", "u8", "?"]), arrays.array_shapes(min_side=0)
    )
)
def test_arrays_come_back_exactly(numbers):
    np.testing.assert_array_equal(again(numbers=numbers).numbers, numbers, strict=True)


@given(st.lists(st.text() | st.sampled_from(["null", "nan", "true", "1"])), st.floats())
def test_strings_stay_strings_and_floats_stay_floats(words, share):
    mixed = (*words, True, 1, 1.0)
    back = again(
        inners=tuple(Inner(word, share) for word in words),
        mixed=mixed,
        words=pa.array(words, pa.large_string()),
    )
    assert repr(back.inners) == repr(tuple(Inner(word, share) for word in words))
    assert repr(back.mixed) == repr(mixed)
    assert back.words == pa.array(words, pa.large_string())


@pytest.mark.parametrize("rows", [slice(None), slice(0), slice(1, None)])
@pytest.mark.parametrize("index", [None, "term", "level"])
def test_tables_come_back_exactly(rows, index):
    table = pd.DataFrame(
        {
            "term": ["a", None, "nan"],
            "any": pd.Series(["x", 2, None], dtype=object),
            "level": pd.Categorical(["lo", "hi", "lo"], ["lo", "hi"], ordered=True),
            "count": pd.array([1, None, 3], "Int64"),
            "odds": [np.inf, np.nan, -0.1],
            "when": pd.to_datetime(["2024-01-01", None, "2025-02-03"]),
            7: [True, False, True],
        }
    ).rename_axis(columns="guess")[rows]
    table = table if index is None else table.set_index(index)
    pd.testing.assert_frame_equal(again(table=table).table, table)


@pytest.mark.parametrize("where", ["inners", "named"])
def test_an_unknown_key_is_refused_at_any_depth(where):
    data = parsed(Outer((Inner("a"),), {0: Inner("b")}))
    data[where][0 if where == "inners" else "0"]["colour"] = "red"
    with pytest.raises(ValueError, match=rf"'colour' - at `\$.{where}.0`"):
        convert(data, Outer)


@pytest.mark.parametrize(
    "array",
    [
        {"type": "V1000000000", "values": [0]},
        {"type": "float64", "shape": [10**8, 10**8], "values": [1]},
        {"type": "float64", "shape": [-1], "values": [1]},
        {"type": "float64", "values": [None]},
    ],
)
def test_impossible_arrays_are_refused(array):
    with pytest.raises(ValueError, match="An array"):
        convert({"numbers": array}, Outer)


def test_an_array_is_written_once_however_often_its_neighbours_change(monkeypatch):
    calls, write = [], saved_arrays.from_numpy
    monkeypatch.setattr(saved_arrays, "from_numpy", lambda a: calls.append(1) or write(a))
    writer, numbers = Writer(), np.arange(3.0)
    for step in range(3):
        assert parsed(Outer(mixed=(step,), numbers=numbers), writer)["mixed"] == [step]
    assert len(calls) == 1
    assert parsed(Outer(numbers=numbers + 1), writer)["numbers"]["values"] == [1, 2, 3]
