"""An exact truncated SVD of a sparse matrix, centred and scaled without being made dense."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from termlens.core.aliases import Matrix
from termlens.core.arrays import THREADS, Floats, blocks, in_parallel, row_blocks
from termlens.core.inputs import check_choice, check_count, check_matrix_size
from termlens.core.matrices import with_data
from termlens.topics.lanczos import WIDTH, leading_eigenvectors

MOST_DIMENSIONS = 2_000
COMPILE_FROM = 40  # dimensions; fewer take less time in SciPy than loading Numba does
THREAD_SHARE = 500_000  # entries of the matrix that are worth a thread
WELL_CONDITIONED = 1e-3  # smallest singular value over largest, for U = A V / S to be accurate
CACHE_LINE = 64


def truncated_svd(
    X: Matrix, k: int, *, center: bool = False, scale: bool = False
) -> tuple[Floats, Floats, Floats]:
    """Give the largest singular values of a matrix, and their vectors.

    A sparse matrix stays sparse, even when it is centred.

    Parameters
    ----------
    X : sparse matrix, array or DataFrame
        Rows by columns, with no missing values.
    k : int
        How many dimensions, up to 2,000. One past the matrix's size is reduced, with a warning.
    center : bool, default False
        Subtract each column's mean.
    scale : bool, default False
        Divide each column by its standard deviation (with n - 1). A constant column becomes 0.

    Returns
    -------
    u : ndarray of float
        Rows by ``k``.
    s : ndarray of float
        The ``k`` singular values, falling.
    vt : ndarray of float
        ``k`` by columns. The largest entry in each row is positive.

    Examples
    --------
    >>> from termlens import truncated_svd
    >>> u, s, vt = truncated_svd([[3, 0, 0], [0, 2, 0], [4, 0, 0], [0, 0, 1]], 2)
    >>> s.round(2).tolist(), u.shape, vt.shape
    ([5.0, 2.0], (4, 2), (2, 3))
    """
    check_count("k", k)
    check_choice("center", center, (True, False))
    check_choice("scale", scale, (True, False))
    matrix = _as_matrix(X)
    if k > min(matrix.shape):
        rows, columns = matrix.shape
        warnings.warn(
            f"k is {k:,}, but a matrix of {rows:,} rows and {columns:,} columns has only "
            f"{min(rows, columns):,} dimensions. All of them are returned.",
            stacklevel=2,
        )
        k = min(rows, columns)
    check_count("k", k, most=MOST_DIMENSIONS)
    if center:
        matrix = _without_offsets(matrix)
    # Squares of squares are taken, so extreme entries are first brought near 1, exactly.
    largest = max(matrix.data.max(initial=0), -matrix.data.min(initial=0))
    unit = 1.0 if 1e-20 < largest < 1e20 else 2.0 ** (np.frexp(largest)[1] - 1)
    if unit != 1:
        matrix = with_data(matrix, matrix.data / unit)
    u, s, vt = decompose(standardise(matrix, center, scale)[0], k)
    return u, s if scale else s * unit, vt


@dataclass(frozen=True)
class Shifted:
    """The matrix ``entries - outer(left, right)``, which is never formed."""

    entries: Any  # CSR, float64
    left: Floats
    right: Floats

    def transposed(self) -> Shifted:
        return Shifted(self.entries.T.tocsr(), self.right, self.left)

    def times(self, block: Floats) -> Floats:
        block = np.ascontiguousarray(block)
        parts = in_parallel(lambda part: part @ block, self._parts)
        product: Floats = parts[0] if len(parts) == 1 else np.concatenate(parts)
        if self.right.any() and self.left.any():
            shift = self.right @ block
            for rows in blocks(len(product), 4096):
                product[rows] -= np.outer(self.left[rows], shift)
        return product

    def gram_times(self, block: Floats, compiled: bool) -> Floats:
        """``A.T @ A @ block``."""
        multiply = _compiled_gram if compiled else _scipy_gram
        product = np.empty(block.shape)
        for columns in blocks(block.shape[1], WIDTH):
            narrow = _aligned_zeros(len(block))
            width = columns.stop - columns.start
            narrow[:, :width] = block[:, columns]
            first, *rest = in_parallel(lambda part, x=narrow: multiply(part, x), self._parts)  # type: ignore[misc]
            product[:, columns] = sum(rest, first)[:, :width]
        if self._correction is not None:
            product -= self._correction @ (self._correction.T @ block)[::-1]
        return product

    def sum_of_squares(self) -> float:
        squares = self.entries.data @ self.entries.data
        if self._correction is not None:
            squares -= 2 * self._correction[:, 0] @ self._correction[:, 1]
        return max(float(squares), 0.0)

    @cached_property
    def _correction(self) -> Floats | None:
        """Columns p and q, such that the shift takes ``p q' + q p'`` from the Gram matrix."""
        if not (self.left.any() and self.right.any()):
            return None
        pull = self.entries.T @ self.left - self.right * (self.left @ self.left) / 2
        return np.column_stack([pull, self.right])

    @cached_property
    def _parts(self) -> list[Any]:
        """Runs of rows, one for each thread."""
        entries = self.entries
        threads = min(THREADS, entries.nnz // THREAD_SHARE)
        if threads < 2:
            return [entries]
        runs = row_blocks(entries.indptr, entries.nnz // threads + 1, entries.shape[0])
        return [entries[rows] for rows in runs]


def standardise(matrix: Any, center: bool, scale: bool) -> tuple[Shifted, Floats]:
    """A CSR matrix of floats, centred and scaled as asked, and the factor of each column."""
    rows, columns = matrix.shape
    ones = np.ones(rows)
    means = matrix.T @ ones / rows if center or scale else np.zeros(columns)
    factors = np.ones(columns)
    if scale:
        factors = _inverse_deviations(matrix, means)
        matrix = with_data(matrix, matrix.data * factors[matrix.indices])
    return Shifted(matrix, ones, means * factors * center), factors


def decompose(matrix: Shifted, k: int) -> tuple[Floats, Floats, Floats]:
    """``truncated_svd`` of a prepared matrix, worked out on its shorter side."""
    rows, columns = matrix.entries.shape
    wide = columns > rows
    tall = matrix.transposed() if wide else matrix
    compiled = k >= COMPILE_FROM and tall.entries.nnz > 20_000
    short = leading_eigenvectors(lambda x: tall.gram_times(x, compiled), min(rows, columns), k)
    long = tall.times(short)
    values = np.sqrt(np.einsum("ij,ij->j", long, long))
    if values[-1] > WELL_CONDITIONED * values[0]:
        long /= values
        values = np.minimum.accumulate(values)  # equal values can differ by rounding
    else:
        long, values, turn = np.linalg.svd(long, full_matrices=False)
        short = short @ turn.T
    u, v = (short, long) if wide else (long, short)
    signs = leading_signs(v)
    u *= signs
    return u, values, (v * signs).T


def leading_signs(vectors: Floats) -> Floats:
    """The sign of each column's largest entry; of the first, where several tie within rounding."""
    size = np.abs(vectors)
    leading = (size >= size.max(axis=0) * (1 - 1e-9)).argmax(axis=0)
    return np.where(vectors[leading, np.arange(vectors.shape[1])] < 0, -1.0, 1.0)


def _without_offsets(matrix: Any) -> Any:
    """Move the columns that have no zero near 0. Only their mean can swamp their spread."""
    rows, columns = matrix.shape
    full = np.bincount(matrix.indices, minlength=columns) == rows
    if not full.any():
        return matrix
    offsets = full * matrix[[0]].toarray()[0]
    return with_data(matrix, matrix.data - offsets[matrix.indices])


def _inverse_deviations(matrix: Any, means: Floats) -> Floats:
    rows, columns = matrix.shape
    squares = np.bincount(matrix.indices, (matrix.data - means[matrix.indices]) ** 2, columns)
    zeros = rows - np.bincount(matrix.indices, minlength=columns)
    deviations = np.sqrt((squares + zeros * means**2) / max(rows - 1, 1))
    factors: Floats = np.zeros(len(means))
    np.divide(1, deviations, out=factors, where=deviations > 1e-10 * np.abs(means))
    return factors


def _scipy_gram(part: Any, block: Floats) -> Floats:
    product: Floats = part.T @ (part @ block)
    return product


def _compiled_gram(part: Any, block: Floats) -> Floats:
    from termlens.topics.products import CHAINS, add_gram_product

    product = _aligned_zeros(len(block))
    add_gram_product(part.indptr, part.indices, part.data, block, product, _aligned_zeros(CHAINS))
    return product


def _aligned_zeros(rows: int) -> Floats:
    """A block whose every row fills exactly one cache line."""
    spare = np.zeros((rows + 1) * WIDTH)
    skip = -spare.ctypes.data % CACHE_LINE // spare.itemsize
    return spare[skip : skip + rows * WIDTH].reshape(rows, WIDTH)


def _as_matrix(X: Any) -> Any:
    wanted = "give a documents-by-terms matrix of numbers, sparse or dense"
    check_matrix_size(getattr(X, "shape", ()))
    try:
        given = X if sparse.issparse(X) else np.asarray(X)
        if given.ndim != 2 or given.dtype.kind not in "biufO":
            raise ValueError(f"{given.ndim} dimensions, of type {given.dtype}")
        matrix = sparse.csr_array(given.astype(np.float64, copy=False))
    except (TypeError, ValueError) as error:
        raise TypeError(f"X is a {type(X).__name__} ({error}); {wanted}.") from error
    if 0 in matrix.shape:
        raise ValueError(f"X has shape {matrix.shape}; give at least one row and one column.")
    if not np.isfinite(matrix.data).all():
        raise ValueError("X holds missing or infinite values; replace them, or drop those rows.")
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix
