"""Strength of evidence, kept in log space so that it neither underflows nor ties."""

import numpy as np

from termlens.core.arrays import Floats

SIGNIFICANCE = 0.05  # the q-value under which a finding is called one
Z_95 = 1.959963984540054  # standard errors on each side of a 95% interval


def logworth(z: Floats) -> Floats:
    """-log10 of the two-sided p-value of each normal deviate."""
    from scipy.special import log_ndtr

    log_p = np.log(2) + log_ndtr(-np.abs(z))
    worth: Floats = np.maximum(-log_p / np.log(10), 0.0)
    return worth


def q_values(logworths: Floats) -> Floats:
    """Benjamini-Hochberg false discovery rates over all of the given tests."""
    weakest_first = np.argsort(logworths, kind="stable")
    tests = len(logworths)
    scaled = 10.0 ** -logworths[weakest_first] * tests / np.arange(tests, 0, -1)
    q = np.empty(tests)
    q[weakest_first] = np.minimum.accumulate(scaled)
    return q
