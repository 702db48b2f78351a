import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from termlens.text.strings import sorted_order

STRINGS = st.lists(st.sampled_from(["abcdefg", "a", "\0", "é", "😀"]), max_size=4).map("".join)


@given(st.lists(st.tuples(STRINGS, st.integers(0, 2)), max_size=20))
def test_strings_sort_as_in_python(rows):
    strings = pa.array(["cut off", *(string for string, _ in rows)], pa.large_string())[1:]
    order = sorted_order(strings, number=[number for _, number in rows])
    assert order.tolist() == sorted(range(len(rows)), key=rows.__getitem__)
