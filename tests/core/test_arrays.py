import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from termlens.core.arrays import joined


@given(st.lists(st.integers(0, 9), min_size=1, max_size=40), st.integers(0, 200))
def test_joined_equals_concatenation_whatever_length_was_expected(lengths, expected):
    counted, sizes = joined(lambda n: (np.arange(n), np.array([n])), lengths, (expected, 0))
    assert counted.tolist() == [number for length in lengths for number in range(length)]
    assert sizes.tolist() == lengths
