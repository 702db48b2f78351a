"""The leading eigenvectors of a Gram matrix that is known only through its products."""

from collections.abc import Callable

import numpy as np

from termlens.core.arrays import Floats
from termlens.core.progress import report

Product = Callable[[Floats], Floats]

WIDTH = 8  # vectors multiplied at a time: one cache line for each entry of the matrix
TOLERANCE = 1e-5  # largest residual, as a share of its eigenvalue
ROUNDING = 1e-13  # what is smaller than this share of the largest eigenvalue is zero
ORTHOGONAL = 1e-10  # a cosine with the basis that is not worth a pass to remove
ALWAYS_DENSE = 256  # below this size LAPACK on the whole Gram matrix is quicker
GROWTH = 1.15  # of the basis, between tests of convergence


def leading_eigenvectors(product: Product, size: int, k: int) -> Floats:
    """The ``k`` leading eigenvectors as columns, given ``product(block) = G @ block``.

    Block Lanczos finds no more copies of a repeated eigenvalue than its block is wide, so it
    starts again with a wider block whenever it finds that many.
    """
    width = WIDTH
    while size > max(ALWAYS_DENSE, 3 * k + 8 * width):
        values, vectors = _block_lanczos(product, size, k, width)
        first, last = values[: 1 - width], values[width - 1 :]
        floor = values[-1] * (1 + TOLERANCE) + ROUNDING * values[0]
        if not ((first - last <= TOLERANCE * first) & (last > floor)).any():
            return vectors
        width *= 4
    return np.linalg.eigh(product(np.eye(size)))[1][:, : -k - 1 : -1]


def _block_lanczos(product: Product, size: int, k: int, width: int) -> tuple[Floats, Floats]:
    """Eigenvalues, descending, and eigenvectors. Each block is checked against the whole basis."""
    rng = np.random.default_rng(0)
    test_at = 3 * k + 8 * width
    basis = np.empty((min(size, 2 * test_at), size))
    projected = np.zeros((len(basis), len(basis)))
    block = np.linalg.qr(rng.standard_normal((size, width)))[0]
    filled, largest = 0, 0.0
    while True:
        report("Finding dimensions…", filled / (test_at * GROWTH + width))
        start, filled = filled, filled + block.shape[1]
        if filled > len(basis):
            extra = min(size, 2 * filled) - len(basis)
            basis, projected = np.pad(basis, ((0, extra), (0, 0))), np.pad(projected, (0, extra))
        basis[start:filled] = block.T
        image = product(block)
        recent = slice(max(start - width, 0), filled)
        overlap = basis[recent] @ image
        projected[recent, start:filled] = overlap
        largest = max(largest, np.abs(overlap).max())
        image -= basis[recent].T @ overlap
        if filled >= min(test_at, size):
            values, vectors = np.linalg.eigh(projected[:filled, :filled], UPLO="U")
            values, vectors = values[: -k - 1 : -1], vectors[:, : -k - 1 : -1]
            residuals = np.linalg.norm(image @ vectors[start:], axis=0)
            if filled == size or (residuals <= TOLERANCE * values + ROUNDING * largest).all():
                return values, basis[:filled].T @ vectors
            test_at = int(filled * GROWTH)
        block = _next_block(image, basis[:filled], ROUNDING * largest, rng)


def _next_block(image: Floats, basis: Floats, noise: float, rng: np.random.Generator) -> Floats:
    """Orthonormal columns that span what ``image`` adds to the rows of ``basis``.

    Where it adds nothing, as when the matrix has low rank, random directions fill the block.
    """
    drift = basis @ image
    if np.abs(drift).max() > ORTHOGONAL * np.sqrt(np.einsum("ij,ij->j", image, image).min()):
        image = image - (drift.T @ basis).T
    squares, turn = np.linalg.eigh(image.T @ image)
    room = basis.shape[1] - len(basis)
    if squares[0] > max(1e-3 * squares[-1], (1e3 * noise) ** 2) and room >= len(squares):
        block: Floats = image @ (turn / np.sqrt(squares))
        return block
    block, lengths, _ = np.linalg.svd(image, full_matrices=False)
    block, spent = block[:, :room], lengths[:room] <= noise
    block[:, spent] = rng.standard_normal((len(block), spent.sum()))
    for _ in range(2):
        block = np.linalg.qr(block - basis.T @ (basis @ block))[0]
    return block
