"""Terms that mark a group only because it writes more, or differs in some other column."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.compare.contrasts import Contrasts
from termlens.compare.grouping import Groups
from termlens.core.arrays import Floats, Ints
from termlens.core.confounding import StandIns, find_stand_ins
from termlens.core.matrices import presence
from termlens.core.strata import Outcomes, Strata, bands
from termlens.text.counts import TermCounts

LENGTH = "length of text"
LENGTH_BANDS = 40


def check_terms(
    found: Contrasts,
    counts: TermCounts,
    terms: "pd.Series[str]",
    groups: Groups,
    weights: Floats | None,
    columns: Sequence[Strata],
) -> StandIns:
    """``terms`` names the columns of ``found``, which are among those of ``counts``."""

    def matrix(some: Ints) -> sparse.csr_array:
        labels = counts.table["term"]
        places = (
            some if len(terms) == len(labels) else pd.Index(labels).get_indexer(terms.iloc[some])
        )
        return presence(counts.matrix[:, places])

    outcomes = Outcomes(members_of(groups), groups.grouped * (1.0 if weights is None else weights))
    strata = [
        length_strata(np.diff(counts.corpus.offsets)),
        *(c for c in columns if c.name != LENGTH),
    ]
    return find_stand_ins(matrix, terms.tolist(), found.z, found.q_value, outcomes, strata)


def length_strata(words: Ints) -> Strata:
    codes = bands(words, LENGTH_BANDS)
    means = np.bincount(codes, words) / np.bincount(codes)
    return Strata(
        LENGTH, codes, [f"about {mean:,.0f} words" for mean in means], coding="maybe", lengths=means
    )


def members_of(groups: Groups) -> sparse.csr_array:
    """Rows by groups."""
    entries = np.flatnonzero(groups.codes >= 0)
    rows = entries if groups.rows is None else groups.rows[entries]
    cells = np.ones(len(rows)), (rows.astype(np.int32), groups.codes[entries].astype(np.int32))
    return sparse.csr_array(cells, (len(groups.grouped), len(groups)))
