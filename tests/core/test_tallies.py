import numpy as np
import pytest
from scipy import sparse

from termlens.core.arrays import offsets_of
from termlens.core.tallies import column_counts, count_by_column, count_by_row


@pytest.mark.parametrize("size", [1, 255, 256, 2**22 - 1, 2**22])
def test_counts_equal_scipys_in_narrow_and_wide_keys(size):
    rng = np.random.default_rng(size)
    lengths = rng.integers(0, 6, 5000)
    columns = rng.choice([-1, 0, size // 2, size - 1], lengths.sum()).astype(np.int32)
    counts = count_by_row([(columns.__getitem__, offsets_of(lengths))], size)

    rows, kept = np.arange(len(lengths)).repeat(lengths), columns >= 0
    expected = sparse.csr_array((np.ones(kept.sum()), (rows[kept], columns[kept])), counts.shape)
    assert (counts != expected).nnz == 0

    totals, documents = count_by_column([(columns.__getitem__, offsets_of(lengths))], size)
    assert np.array_equal(totals, expected.sum(axis=0))
    assert np.array_equal(documents, (expected > 0).sum(axis=0))

    some = np.flatnonzero(rng.random(len(lengths)) < 0.3)
    totals, documents = column_counts(counts, some)
    assert np.array_equal(totals, expected[some].sum(axis=0))
    assert np.array_equal(documents, (expected[some] > 0).sum(axis=0))
    assert (counts != expected).nnz == 0
