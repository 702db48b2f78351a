"""Means and shares by group."""

from typing import Any

import pandas as pd

from termlens.compare.estimates import mean_table, share_table
from termlens.compare.grouping import check_groups, check_numbers, optional_weights
from termlens.core.dependence import unit_repeats
from termlens.core.inputs import pairing_of
from termlens.tables.scales import Scale


def mean_by_group(
    values: Any, by: Any = None, *, weights: Any = None, unit: Any = None
) -> pd.DataFrame:
    """The mean of ``values`` in each group, with its 95% interval and bases.

    True/False values give a share. Missing values, such as the score of a document with no
    sentiment, are left out. ``attrs["notes"]`` of the table says how the columns were read, such as
    how many codes for no answer there were. ``unit`` says whose row each is, such as a respondent
    or a product, and makes the errors cluster-robust.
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
