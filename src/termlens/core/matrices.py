"""Small operations on the rows of a matrix, which is CSR unless said otherwise."""

from typing import Any

import numpy as np
from scipy import sparse

from termlens.core.arrays import Floats


def with_data(matrix: Any, data: Floats) -> sparse.csr_array:
    """Other values in the same places."""
    return sparse.csr_array((data, matrix.indices, matrix.indptr), matrix.shape)


def presence(matrix: Any, dtype: Any = np.float64) -> sparse.csr_array:
    """1 for each stored entry."""
    return with_data(matrix, np.ones(matrix.nnz, dtype))


def row_sums(matrix: Any, values: Floats) -> Floats:
    """The sum in each row of ``values``, which are laid out as the matrix's entries."""
    sums: Floats = with_data(matrix, values) @ np.ones(matrix.shape[1])
    return sums


def directions(points: Floats) -> Floats:
    """Each row of a dense matrix at length 1; a row of zeros stays as it is."""
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    unit: Floats = points / np.where(lengths > 0, lengths, 1)
    return unit
