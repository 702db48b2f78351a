"""Send answers down decision trees, in compiled code."""

import numpy as np

from termlens.core.arrays import Floats, Ints
from termlens.core.compiling import compiled


@compiled()
def sum_leaves(
    indptr: Ints,
    indices: Ints,
    roots: Ints,
    variable: Ints,
    left: Ints,
    right: Ints,
    data: Floats,
    threshold: Floats,
    values: Floats,
    row: Floats,
) -> Floats:
    """The sum of the leaves that each row of a CSR matrix reaches. ``row`` is zeroed scratch."""
    total = np.zeros((len(indptr) - 1, values.shape[1]))
    for answer in range(len(total)):
        for cell in range(indptr[answer], indptr[answer + 1]):
            row[indices[cell]] = data[cell]
        for node in roots:
            while node >= 0:
                node = right[node] if row[variable[node]] > threshold[node] else left[node]
            for code in range(values.shape[1]):
                total[answer, code] += values[-1 - node, code]
        for cell in range(indptr[answer], indptr[answer + 1]):
            row[indices[cell]] = 0.0
    return total
