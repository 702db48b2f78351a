"""Means and shares by group."""

from __future__ import annotations

from typing import Any

import pandas as pd

from termlens.compare.estimates import mean_table, share_table
from termlens.compare.grouping import check_groups, check_numbers, optional_weights
from termlens.core.aliases import Column
from termlens.core.dependence import unit_repeats
from termlens.core.inputs import pairing_of
from termlens.tables.scales import Scale


def mean_by_group(
    values: Column,
    by: Column | None = None,
    *,
    weights: Column | None = None,
    unit: Column | None = None,
) -> pd.DataFrame:
    """Give a mean or a share for each group, with its 95% interval.

    Parameters
    ----------
    values : Series or list
        Numbers, also as text ("4/5", "10 - Very likely"); an ordered Categorical or a scale in
        words ("Disagree" to "Agree"), read as 1, 2, 3...; or True/False or yes/no, which give a
        share. Missing values are left out, as are "Don't know" and codes such as 99 on a 0-10
        scale.
    by : Series or list, optional
        Each row's group. Rows with none form the group "(blank)", and a cell such as "Price;
        Speed" is in both groups. By default there is one group, "All".
    weights : Series or list of float, optional
        Survey weights, 0 or more, scaled to average 1. They apply to shares, means and tests;
        counts of documents stay unweighted.
    unit : Series or list, optional
        Whose row each is, such as a respondent or a product. Rows of one unit are not counted
        as separate evidence.

    Returns
    -------
    DataFrame
        A row for each ``group``. ``attrs["notes"]`` says how the columns were read.

        - ``estimate``, ``standard_error``: the mean, or a share from 0 to 1.
        - ``low``, ``high``: a t interval for a mean, and Wilson's for a share.
        - ``documents``: the rows with a value, unweighted.
        - ``weighted_base``: the sum of their weights.
        - ``effective_base``: the size of an unweighted sample about as precise (Kish's).
        - ``small_base``: True if that is under 30.

    Examples
    --------
    >>> from termlens import mean_by_group, sample_data
    >>> df = sample_data()
    >>> means = mean_by_group(df["rating"], df["region"], weights=df["weight"])
    >>> means[["group", "estimate", "low", "high", "documents"]].round(1)
       group  estimate  low  high  documents
    0   East       6.4  6.2   6.6        575
    1  North       6.2  5.9   6.4        440
    2  South       6.9  6.7   7.0        653
    3   West       6.7  6.4   6.9        332
    """
    scale = check_numbers(values, "values")
    groups = check_groups(by, pairing_of(values))
    scaled = optional_weights(weights, pairing_of(values))
    found = groups.cells(scale.values, scaled, unit_repeats(unit, pairing_of(values)))
    cells = found.sums()
    table = share_table(cells) if is_share(values, scale) else mean_table(cells)
    table.insert(0, "group", groups.labels)
    table.attrs["notes"] = scale.notes + groups.notes + found.notes
    return table


def is_share(values: Any, scale: Scale) -> bool:
    """Whether the values are True and False, or yes and no."""
    return pd.api.types.infer_dtype(pd.Series(values)) == "boolean" or {*scale.names} == {0, 1}
