"""Small operations on the rows of a matrix, which is CSR unless said otherwise."""

from typing import Any

import numpy as np
from scipy import sparse

from termlens.core.arrays import Floats, Ints, blocks, in_parallel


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


def nearest_rows(points: Floats, k: int, message: str | None = None) -> tuple[Ints, Floats]:
    """For each row of a dense matrix, the ``k`` whose products with it are highest, and those.

    They come highest first, with the row itself before all others.
    """
    n, run = len(points), min(max(len(points) // (8 * k), 1), 32)
    width = n // run

    def find(part: slice) -> tuple[Ints, Floats]:
        products = points[part] @ points.T
        own = products[:, part].diagonal().copy()
        np.fill_diagonal(products[:, part], np.inf)
        # The k best lie in the k groups of columns with the best maxima, or past the last group.
        tops = products[:, : run * width].reshape(-1, run, width).max(axis=1)
        groups = np.argpartition(tops, -k, axis=1)[:, -k:]
        columns = (groups[:, :, None] + width * np.arange(run)).reshape(len(tops), -1)
        columns = np.hstack([columns, np.tile(np.arange(run * width, n), (len(tops), 1))])
        values = np.take_along_axis(products, columns, axis=1)
        best = np.argsort(-values, axis=1)[:, :k]
        values = np.take_along_axis(values, best, axis=1)
        values[:, 0] = own
        return np.take_along_axis(columns, best, axis=1), values

    rows, products = zip(*in_parallel(find, blocks(n, 256), message), strict=True)
    return np.concatenate(rows), np.concatenate(products)
