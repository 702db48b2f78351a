"""Ridge regression on a design, for all codes at once, by preconditioned conjugate gradients."""

from collections.abc import Callable

import numpy as np

from termlens.coding.variables import Design
from termlens.core.arrays import Bools, Floats, blocks

TOLERANCE = 0.005  # the residual's size, beside that of the targets
MOST_STEPS = 300
LEAST_RANK, MOST_RANK = 8, 400
CODES_AT_ONCE = 64  # so that their coefficients stay in the processor's cache
NEGLIGIBLE = 1e-5  # of the largest eigenvalue; below it, float32 leaves only rounding


class Ridge:
    """A few directions, such as the constant, hold most of a design and slow the plain method.

    They are found from a random sketch, and scaled down to the size of the rest (Nyström
    preconditioning: Frangella, Tropp and Udell, 2023).
    """

    def __init__(
        self, design: Design, penalty: float, n_codes: int, pulse: Callable[[], None]
    ) -> None:
        self.design, self.penalty, self.pulse = design, np.float32(penalty), pulse
        n_answers = design.direct.shape[0]
        rank = int(np.clip(np.sqrt(n_answers * n_codes) / 5, LEAST_RANK, MOST_RANK))
        noise = np.random.default_rng(0).random((n_answers, rank), np.float32) - 0.5
        sketch = principal_axes(design.transposed_times(noise))[0]
        self._axes, values = principal_axes(design.times(sketch))
        self._cuts = (1 - (values[-1] + penalty) / (values + penalty)).astype(np.float32)[:, None]

    def solve(
        self, targets: Floats, active: Bools | None = None, start: Floats | None = None
    ) -> Floats:
        """The dual weights, answers by codes. Each code is fitted on its ``active`` answers."""
        found = np.empty_like(targets)
        for part in blocks(targets.shape[1], CODES_AT_ONCE):
            mask = None if active is None else active[:, part].copy()
            first = None if start is None else start[:, part].copy()
            found[:, part] = self._solve(targets[:, part].copy(), mask, first)
        return found

    def _solve(self, targets: Floats, active: Bools | None, start: Floats | None) -> Floats:
        def masked(values: Floats) -> Floats:
            return values if active is None else np.multiply(values, active, out=values)

        def multiply(duals: Floats) -> Floats:
            image = self.design.times(self.design.transposed_times(duals))
            image += self.penalty * duals
            return masked(image)

        found = np.zeros_like(targets) if start is None else masked(start)
        residual = masked(targets)
        enough = TOLERANCE**2 * _dots(residual, residual).sum()
        if start is not None:
            residual -= multiply(found)
        direction, before = np.zeros_like(found), np.ones(targets.shape[1], np.float32)
        for _ in range(MOST_STEPS):
            self.pulse()
            if _dots(residual, residual).sum() <= enough:
                break
            steepest = masked(residual - self._axes @ (self._cuts * (self._axes.T @ residual)))
            size = _dots(residual, steepest)
            direction *= _ratio(size, before)
            direction += steepest
            image = multiply(direction)
            step, before = _ratio(size, _dots(direction, image)), size
            found += step * direction
            residual -= step * image
        return found


def principal_axes(block: Floats) -> tuple[Floats, Floats]:
    """A narrow matrix's left singular vectors and squared singular values, the largest first."""
    values, turn = np.linalg.eigh((block.T @ block).astype(np.float64))
    kept = slice(None, -1 - max(int(np.sum(values > NEGLIGIBLE * values[-1])), 1), -1)
    values = values[kept].clip(min=1e-20)
    return block @ (turn[:, kept] / np.sqrt(values)).astype(block.dtype), values


def _dots(left: Floats, right: Floats) -> Floats:
    dots: Floats = np.einsum("ij,ij->j", left, right)
    return dots


def _ratio(top: Floats, bottom: Floats) -> Floats:
    """0 for a code that is already solved exactly."""
    return top / np.where(bottom > 0, bottom, np.float32(np.inf))
