"""False alarms and power of ``compare_groups`` on real text."""

import numpy as np
from scipy import sparse

from benchmarks.harness import budget, heading, load
from termlens import Corpus
from termlens.compare.contrasts import contrast, tally
from termlens.compare.groups import count_for_groups
from termlens.core.evidence import SIGNIFICANCE, logworth, q_values

RUNS, ROWS, PLANTED = 200, 4000, 20
SIZES = {"two equal groups": [0.5, 0.5], "groups of 2% to 60%": [0.02, 0.08, 0.3, 0.6]}


def run() -> None:
    heading(f"Random groups of {ROWS:,} complaints: runs in {RUNS} that mark any term")
    corpus = Corpus(load("complaints").text.sample(ROWS, random_state=0))
    matrix = (count_for_groups(corpus, None, 2).matrix > 0).astype(float)
    rng = np.random.default_rng(0)
    weightings = {
        "no weights": None,
        "log-normal weights": rng.lognormal(0, 1, ROWS),
        "weights that follow length": np.diff(corpus.offsets) + 1.0,
    }
    for weighting, weights in weightings.items():
        for groups, sizes in SIZES.items():
            alarms = naive = 0
            for _ in range(RUNS):
                having, everyone = tally(
                    matrix, rng.choice(len(sizes), ROWS, p=sizes), len(sizes), weights
                )
                alarms += contrast(having, everyone).q_value.min() < SIGNIFICANCE
                naive += chi_square_q(having, everyone).min() < SIGNIFICANCE
            budget(f"{groups}, {weighting}", 100 * alarms / RUNS, 5, "%")
            budget("    chi-square on the same counts", 100 * naive / RUNS, unit="%")
    for weighting, weights in weightings.items():
        budget(
            f"Planted terms found (8% against 3%), {weighting}",
            power(matrix, weights, rng),
            unit="%",
        )


def chi_square_q(having, everyone):
    """The usual keyness test, with the weights taken for counts."""
    scale = everyone.n.sum() / everyone.w.sum()
    count, size = having.w * scale, everyone.w * scale
    pooled = count.sum(0) / size.sum()
    z = (count - size * pooled) / np.sqrt(size * pooled * (1 - pooled) * (1 - size / size.sum()))
    return q_values(logworth(z.ravel()))


def power(matrix, weights, rng, runs=20):
    found = 0
    for _ in range(runs):
        groups = rng.integers(0, 2, ROWS)
        planted = rng.random((ROWS, PLANTED)) < np.where(groups, 0.08, 0.03)[:, None]
        both = sparse.hstack([sparse.csr_array(planted), matrix], format="csr")
        found += (
            contrast(*tally(both, groups, 2, weights)).q_value[1, :PLANTED] < SIGNIFICANCE
        ).sum()
    return 100 * found / (runs * PLANTED)
