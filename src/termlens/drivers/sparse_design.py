"""A sparse matrix with the products that fitting and inference need."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from termlens.core.arrays import Bools, Floats, Ints, blocks
from termlens.core.lazy import lazy
from termlens.drivers import kernels

DENSE_SHARE = 0.25  # of cells filled, past which BLAS forms a Gram matrix faster than our loop
GRAM_ROWS = 64  # worked on at a time, so that no second Gram matrix is allocated
_ABOVE = ~np.tri(GRAM_ROWS, dtype=bool)
DENSE_BLOCK = 1 << 21  # cells made dense at a time


class Cells(NamedTuple):
    """A matrix's stored values row by row, with their ``positions`` in its order by columns."""

    rows: Ints
    columns: Ints
    positions: Ints
    values: Floats


class Columns:
    """Documents by columns, in float64. The arrays that it is given are shared, never changed."""

    def __init__(self, matrix: Any) -> None:
        self.matrix = sparse.csc_array(matrix, dtype=np.float64)
        self.n_rows: int = self.matrix.shape[0]
        self.n_columns: int = self.matrix.shape[1]
        self.starts, self.places, self.values = _unsigned(self.matrix)
        self.sizes: Ints = np.diff(self.matrix.indptr)

    @lazy
    def ones(self) -> Bools:
        """Whether each column holds nothing but 0 and 1."""
        others = np.searchsorted(np.flatnonzero(self.values != 1), self.matrix.indptr)
        binary: Bools = np.diff(others) == 0
        return binary

    @lazy
    def by_row(self) -> tuple[Ints, Ints, Floats]:
        return _unsigned(self.matrix.tocsr())

    @lazy
    def cells(self) -> Cells:
        """A product that follows this order reads the other matrix's rows once, and in turn."""
        matrix = self.matrix
        numbers = np.arange(len(self.values), dtype=np.uint32)
        by_row = sparse.csc_array((numbers, matrix.indices, matrix.indptr), matrix.shape).tocsr()
        rows = np.repeat(np.arange(self.n_rows, dtype=np.uint32), np.diff(by_row.indptr))
        values = self.values if self.ones.all() else self.values[by_row.data]
        return Cells(rows, _unsigned(by_row)[1], by_row.data, values)

    @lazy
    def commonest_first(self) -> Ints:
        return np.argsort(-self.sizes, kind="stable")

    @lazy
    def _squares(self) -> Floats:
        return self.values if self.ones.all() else self.values**2

    def take(self, columns: Ints | slice) -> "Columns":
        return Columns(self.matrix[:, columns])

    def without_rows(self, rows: Bools) -> "Columns":
        """The same shape, with nothing in these rows."""
        kept = np.flatnonzero((~rows).take(self.matrix.indices))
        starts = np.searchsorted(kept, self.matrix.indptr).astype(self.matrix.indptr.dtype)
        parts = self.values.take(kept), self.matrix.indices.take(kept), starts
        return Columns(sparse.csc_array(parts, self.matrix.shape))

    def times(self, vector: Floats, start: float = 0.0) -> Floats:
        out = np.full(self.n_rows, start)
        kernels.add_product(self.starts, self.places, self.values, self.ones, vector, out)
        return out

    def sums(self, weights: Floats, squared: bool = False) -> Floats:
        """The weighted sum of each column, or of its squares."""
        out = np.empty(self.n_columns)
        values = self._squares if squared else self.values
        kernels.column_sums(self.starts, self.places, values, self.ones, weights, out)
        return out

    def moments(self, weights: Floats) -> tuple[Floats, Floats]:
        """Each column's weighted mean, and its weighted sum of squares about that (0 if flat)."""
        total = weights.sum()
        sums = self.sums(weights)
        squares = sums if self.ones.all() else self.sums(weights, squared=True)
        spreads = squares - sums**2 / total
        return sums / total, np.where(spreads > 1e-11 * squares, spreads, 0.0)

    def cross(self, other: "Columns", weights: Floats) -> Floats:
        """``self.T @ diag(weights) @ other``, dense."""
        out = np.zeros((self.n_columns, other.n_columns))
        rows, columns, _, values = self.cells
        kernels.add_cross_products(rows, columns, values, *other.by_row, weights, out)
        return out

    def sampled(self, other: "Columns", factors: Floats) -> Floats:
        """``other @ factors.T``, only where this matrix has a stored value, and in their order."""
        out = np.empty(len(self.values))
        kernels.sampled_products(*self.cells[:3], *other.by_row, factors, out)
        return out

    def gram(self, weights: Floats, means: Floats | None = None, single: bool = False) -> Floats:
        """``self.T @ diag(weights) @ self``, dense, and about the columns' ``means`` if given."""
        if len(self.values) > DENSE_SHARE * self.n_rows * self.n_columns:
            gram = self._dense_gram(weights)
        else:
            gram = np.zeros((self.n_columns, self.n_columns))
            kernels.fill_gram(*self.by_row, weights, gram)
        total, out = weights.sum(), np.empty(gram.shape, np.float32) if single else gram
        for part in blocks(len(gram), GRAM_ROWS):
            lower = gram[part, : part.stop]
            if means is not None:
                lower -= total * means[part, None] * means[: part.stop]
            square = lower[:, part]
            np.copyto(square, square.T, where=_ABOVE[: len(square), : len(square)])
            out[part, : part.stop] = lower
            out[: part.start, part] = out[part, : part.start].T
        return out

    def correlations(self, weights: Floats) -> Floats:
        """Between each pair of columns; 0 where one is constant."""
        means, spreads = self.moments(weights)
        scales = np.where(spreads > 0, np.sqrt(spreads), np.inf)
        products = self.gram(weights, means)
        products /= scales
        products /= scales[:, None]
        return products

    @lazy
    def _row_blocks(self) -> list[tuple[slice, sparse.csr_array]]:
        by_row = self.matrix.tocsr()
        parts = blocks(self.n_rows, DENSE_BLOCK // self.n_columns + 1)
        return [(rows, by_row[rows]) for rows in parts]

    def _dense_gram(self, weights: Floats) -> Floats:
        gram = np.zeros((self.n_columns, self.n_columns))
        for rows, block in self._row_blocks:
            scaled = block.toarray()
            scaled *= np.sqrt(weights[rows, None])
            gram += scaled.T @ scaled
        return gram


def rescaled(matrix: Any) -> tuple[sparse.csc_array, Floats, Floats]:
    """``(matrix - shifts) / units``, with the shifts and units.

    A column with no zero is centred, and each column's stored values are brought near 1, so that
    neither years nor millions of dollars cost precision. Columns of 0 and 1 stay as they are.
    """
    scaled = sparse.csc_array(matrix, dtype=np.float64, copy=True)
    scaled.sum_duplicates()
    sizes = np.diff(scaled.indptr)
    shifts, units = np.zeros(len(sizes)), np.ones(len(sizes))
    if (scaled.data != 1).any() or (sizes == scaled.shape[0]).any():
        firsts = scaled.indptr[:-1][sizes > 0]
        full = sizes == scaled.shape[0]
        shifts[full] = np.add.reduceat(scaled.data, firsts)[full[sizes > 0]] / scaled.shape[0]
        scaled.data -= np.repeat(shifts, sizes)
        units[sizes > 0] = np.add.reduceat(np.abs(scaled.data), firsts) / sizes[sizes > 0]
        units[units == 0] = 1
        scaled.data /= np.repeat(units, sizes)
    return scaled, shifts, units


def _unsigned(matrix: Any) -> tuple[Ints, Ints, Floats]:
    places = matrix.indices.astype(np.int32, copy=False).view(np.uint32)
    return matrix.indptr.astype(np.uint64), places, matrix.data
