import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from termlens.core.arrays import BLOCK, by_rows, in_parallel, joined, offsets_of, ranges
from termlens.core.progress import Cancelled, listening


@given(st.lists(st.integers(0, 9), min_size=1, max_size=40), st.integers(0, 200))
def test_joined_equals_concatenation_whatever_length_was_expected(lengths, expected):
    counted, sizes = joined(lambda n: (np.arange(n), np.array([n])), lengths, (expected, 0))
    assert counted.tolist() == [number for length in lengths for number in range(length)]
    assert sizes.tolist() == lengths


@given(st.lists(st.tuples(st.integers(-3, 9), st.integers(0, 3))))
def test_ranges_equals_python_ranges_end_to_end(pairs):
    starts, lengths = np.array(pairs, np.int32).reshape(-1, 2).T
    expected = [at for start, length in pairs for at in range(start, start + length)]
    assert ranges(starts, lengths).tolist() == expected


def test_by_rows_visits_each_element_of_the_chosen_rows_once():
    rng = np.random.default_rng(0)
    lengths, chosen = rng.integers(0, 9, 2 * BLOCK), rng.random(2 * BLOCK) < 0.5
    parts = by_rows(lambda *given: given, offsets_of(lengths), np.flatnonzero(chosen))
    rows, own_lengths, positions = map(np.concatenate, zip(*parts, strict=True))
    assert len(parts) > 1
    assert np.array_equal(rows, np.flatnonzero(chosen))
    assert np.array_equal(own_lengths, lengths[chosen])
    assert np.array_equal(positions, np.flatnonzero(chosen.repeat(lengths)))


def test_parallel_work_with_a_message_can_be_cancelled():
    def cancel(message, fraction):
        raise Cancelled

    with listening(cancel):
        assert in_parallel(abs, range(-3, 0)) == [3, 2, 1]
        with pytest.raises(Cancelled):
            in_parallel(abs, range(-3, 0), "Working…")
