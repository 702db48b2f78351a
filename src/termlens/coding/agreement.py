"""How well two coded columns agree, beyond what chance would give."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from termlens.coding.labels import Labels, read_labels
from termlens.core.aliases import Codes
from termlens.core.arrays import Bools, Ints, divide
from termlens.core.evidence import Z_95
from termlens.core.inputs import pairing_of


@dataclass(frozen=True, eq=False)
class CodingAgreement:
    """How well two codings agree beyond chance, from ``cohen_kappa``.

    Attributes
    ----------
    kappa : float
        Cohen's kappa: 1 for full agreement and 0 for chance. With several codes an answer, it
        is pooled over all codes. NaN if both columns hold one and the same code throughout.
    low, high : float
        Its 95% interval.
    observed : float
        The share of the answers that are coded exactly alike.
    n : int
        How many answers both columns code.
    codes : DataFrame
        A row for each ``code``: how often the ``first`` column, the ``second`` and ``both``
        give it, and its own ``kappa``.
    differing : ndarray of int
        The row positions of the answers that are coded differently.
    differing_on : dict of str to ndarray of int
        The same for each code.

    Examples
    --------
    >>> from termlens import cohen_kappa
    >>> first = ["Price", "Price", "Staff", "Staff"] * 10
    >>> second = ["Price", "Price", "Staff", "Staff"] * 9 + ["Price"] * 4
    >>> cohen_kappa(first, second).codes.round(2)
        code  first  second  both  kappa
    0  Price     20      22    20    0.9
    1  Staff     20      18    18    0.9
    """

    kappa: float
    low: float
    high: float
    observed: float
    n: int
    codes: pd.DataFrame
    differing: Ints
    differing_on: dict[str, Ints]

    def __repr__(self) -> str:
        return (
            f"<CodingAgreement: kappa {self.kappa:.2f} (95% interval {self.low:.2f} to "
            f"{self.high:.2f}), {self.observed:.0%} of {self.n:,} coded alike>"
        )


def cohen_kappa(first: Codes, second: Codes) -> CodingAgreement:
    """Measure how well two codings of the same answers agree.

    Parameters
    ----------
    first : Series, list or DataFrame
        For each answer a code, a list of codes, or codes with "|" or ";" between; or a 0/1
        column for each code.
    second : Series, list or DataFrame
        The same, from another coder. Rows that either leaves blank are left out.

    Returns
    -------
    CodingAgreement
        Kappa with its interval, overall and for each code, and the rows that differ.

    Examples
    --------
    >>> from termlens import cohen_kappa
    >>> first = ["Price", "Price", "Staff", "Staff"] * 10
    >>> second = ["Price", "Price", "Staff", "Staff"] * 9 + ["Price"] * 4
    >>> agreement = cohen_kappa(first, second)
    >>> agreement
    <CodingAgreement: kappa 0.90 (95% interval 0.77 to 1.00), 95% of 40 coded alike>
    >>> agreement.differing.tolist()
    [38, 39]
    """
    rows = pairing_of(first)
    return compare_labels(read_labels(first, rows, "first"), read_labels(second, rows, "second"))


def compare_labels(first: Labels, second: Labels) -> CodingAgreement:
    rows = np.intersect1d(first.rows, second.rows)
    second = second.spelled_as(first.names)
    names = list(dict.fromkeys([*first.names, *second.names]))
    if not len(rows):
        raise ValueError(
            "No row is coded in both first and second, so there is nothing to compare. "
            "Choose two columns that code the same answers."
        )
    a, b = (_spread(labels, rows, names) for labels in (first, second))
    share_a, share_b = a.mean(axis=0), b.mean(axis=0)
    by_chance = share_a + share_b - 2 * share_a * share_b  # disagreement, code by code
    differs = a != b
    # With one code an answer, each disagreement counts twice above and below: Cohen's own kappa.
    kappa = float(1 - divide(differs.mean(axis=0).sum(), by_chance.sum()))
    # The delta method gives the large-sample error of Fleiss, Cohen and Everitt.
    leverage = differs.sum(axis=1) - (1 - kappa) * (a @ (1 - 2 * share_b) + b @ (1 - 2 * share_a))
    margin = float(Z_95 * divide(leverage.std(), by_chance.sum() * np.sqrt(len(rows))))
    codes = pd.DataFrame(
        {
            "code": names,
            "first": a.sum(axis=0),
            "second": b.sum(axis=0),
            "both": (a & b).sum(axis=0),
            "kappa": 1 - divide(differs.mean(axis=0), by_chance),
        }
    )
    low, high = np.clip([kappa - margin, kappa + margin], -1, 1).tolist()
    differing = rows[differs.any(axis=1)]
    by_code = {name: rows[column] for name, column in zip(names, differs.T, strict=True)}
    observed = 1 - len(differing) / len(rows)
    return CodingAgreement(kappa, low, high, observed, len(rows), codes, differing, by_code)


def _spread(labels: Labels, rows: Ints, names: list[str]) -> Bools:
    given = np.zeros((len(rows), len(names)), bool)
    columns = [names.index(name) for name in labels.names]
    given[:, columns] = labels.given[np.searchsorted(labels.rows, rows)]
    return given
