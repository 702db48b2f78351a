"""Small operations on the rows of a matrix, which is CSR unless said otherwise."""

from typing import Any

import numpy as np
from scipy import sparse

from termlens.core.arrays import Floats, Ints


def with_data(matrix: Any, data: Floats) -> sparse.csr_array:
    """Other values in the same places."""
    return sparse.csr_array((data, matrix.indices, matrix.indptr), matrix.shape)


def presence(matrix: Any, dtype: Any = np.float64) -> sparse.csr_array:
    """1 for each stored entry."""
    return with_data(matrix, np.ones(matrix.nnz, dtype))


def one_hot(members: Ints, size: int) -> sparse.csr_array:
    """A 1 in each row at its place among ``size`` columns; a row of -1 is empty."""
    rows = np.flatnonzero(members >= 0)
    return sparse.csr_array((np.ones(len(rows)), (rows, members[rows])), (len(members), size))


def row_sums(matrix: Any, values: Floats) -> Floats:
    """The sum in each row of ``values``, which are laid out as the matrix's entries."""
    sums: Floats = with_data(matrix, values) @ np.ones(matrix.shape[1])
    return sums


def directions(points: Floats) -> Floats:
    """Each row of a dense matrix at length 1; a row of zeros stays as it is."""
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    unit: Floats = points / np.where(lengths > 0, lengths, 1)
    return unit
