"""Which clauses of a rule are about the same thing.

A topic is only an axis, and can join words that have nothing to do with each other. A theme
named "Espresso machine" must not count every mention of a fee.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from termlens.coding.drafting import Clause
from termlens.core.arrays import Bools, Ints

LIKE_CONTEXT = 0.2  # the cosine between the words around two clauses, as for "son" and "daughter"
CLOSE_CONTEXT = 0.3  # the same, for clauses apart from the first to make a theme of their own
ENOUGH_ANSWERS = 2_000  # with fewer, noise lowers every cosine, so less is asked
TOGETHER = 5  # times as often as by chance, for two clauses to belong together whatever that is
LEAST_ANSWERS = 5  # with a term, for it to count as context


def coherent_parts(matrix: sparse.csr_array, clauses: Sequence[Clause]) -> list[list[Clause]]:
    """The clauses that go with the first, then any other groups. ``matrix`` is answers by terms."""
    present = sparse.csr_array(matrix > 0, dtype=np.float32)
    lengths, totals = present.sum(axis=1), present.sum(axis=0)
    has = np.array([present[:, list(each)].sum(axis=1) == len(each) for each in clauses], float)
    # Long answers have more of everything, so chance is reckoned by words and not by answers.
    reach = has @ lengths / lengths.sum()
    around = totals >= LEAST_ANSWERS
    around[[term for clause in clauses for term in clause]] = False
    expected = np.outer(reach, totals[around])
    context = ((has @ present)[:, around] - expected) / np.sqrt(expected + 1)
    sizes = np.linalg.norm(context, axis=1)
    cosines = context @ context.T / np.outer(sizes, sizes).clip(min=1e-9)
    cosines /= min(1, np.sqrt(len(lengths) / ENOUGH_ANSWERS))
    chance = np.outer(reach, reach) * lengths.sum() ** 2 / (lengths @ lengths)
    together = has @ has.T >= TOGETHER * chance
    loose = _components(together | (cosines >= LIKE_CONTEXT))
    close = _components(together | (cosines >= CLOSE_CONTEXT))
    parts = np.where(loose == loose[0], -1, close)
    return [
        [clause for clause, its in zip(clauses, parts, strict=True) if its == part]
        for part in dict.fromkeys(parts)
        if part < 0 or np.sum(parts == part) > 1
    ]


def _components(linked: Bools) -> Ints:
    """The first node that each of a few is connected to. SciPy's way loads all of scipy.linalg."""
    steps = linked | linked.T | np.eye(len(linked), dtype=bool)
    first: Ints = np.linalg.matrix_power(steps, len(linked)).argmax(axis=1)
    return first
