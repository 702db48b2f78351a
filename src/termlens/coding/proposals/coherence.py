"""Which clauses of a rule are about the same thing.

A topic is only an axis, and can join words that have nothing to do with each other. A theme
named "Espresso machine" must not count every mention of a fee.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from termlens.coding.drafting import Clause

LIKE_CONTEXT = 0.2  # the cosine between the words around two clauses, as for "son" and "daughter"
ENOUGH_ANSWERS = 2_000  # with fewer, noise lowers every cosine, so less is asked
TOGETHER = 5  # times as often as by chance, for two clauses to belong together whatever that is
LEAST_ANSWERS = 5  # with a term, for it to count as context


def coherent_parts(matrix: sparse.csr_array, clauses: Sequence[Clause]) -> list[list[Clause]]:
    """The clauses in groups, that of the first clause first. ``matrix`` is answers by terms."""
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
    least = LIKE_CONTEXT * min(1, np.sqrt(len(lengths) / ENOUGH_ANSWERS))
    alike = context @ context.T >= least * np.outer(sizes, sizes)
    chance = np.outer(reach, reach) * lengths.sum() ** 2 / (lengths @ lengths)
    _, parts = connected_components(alike | (has @ has.T >= TOGETHER * chance), directed=False)
    return [
        [clause for clause, its in zip(clauses, parts, strict=True) if its == part]
        for part in dict.fromkeys(parts)
    ]
