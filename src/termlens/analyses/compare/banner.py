"""The banner table of the selected documents: codes and nets down, group columns across."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.analyses.codes import shares
from termlens.analyses.codes.results import assignment
from termlens.analyses.compare.by_group import groups_within, repeats_for
from termlens.analyses.compare.clicks import GROUP_SLOTS, counted
from termlens.analyses.compare.columns import group_columns, group_notes
from termlens.analyses.compare.settings import COMPARE, MOST_IN_BANNER
from termlens.analyses.overview.themes import has_codes, themes
from termlens.compare.banner import Banner, Corrected, banner_of, break_down
from termlens.compare.grouping import Groups
from termlens.core.arrays import Floats
from termlens.core.bases import SMALL_BASE
from termlens.core.dependence import INDEPENDENT
from termlens.core.evidence import SIGNIFICANCE
from termlens.core.matrices import presence
from termlens.engine.basics import weights
from termlens.engine.cache import Snapshot, derived
from termlens.engine.report import quoted
from termlens.engine.variables import Tags, items

MOST_GROUPS = 20  # of one column
TOTAL, ESTIMATED = "Total", "†"


@dataclass(frozen=True, eq=False)
class BannerTable:
    """``rows`` has each row's ``name`` and ``kind``, in the order of the ``figures``."""

    tags: Tags
    rows: pd.DataFrame
    figures: Banner
    weighted: bool
    notes: list[str]


def banner_columns(now: Snapshot, wanted: Sequence[str] | None = None) -> tuple[str, ...]:
    """Those ``wanted``, or else the saved ones, or else the groups; of those the table has."""
    chosen = COMPARE.part(now, "banner") if wanted is None else wanted
    names = dict.fromkeys([now.state.by] if chosen is None else chosen)
    found = [name for name in names if name is not None and name in group_columns(now)]
    return tuple(found[:MOST_IN_BANNER])


@derived
def banner_table(now: Snapshot, columns: tuple[str, ...]) -> BannerTable:
    tags, inside, weight = themes(now), counted(now, GROUP_SLOTS), weights(now)
    everyone = groups_within(now, None, inside)
    rows, matrix = _rows(now, tags, inside * (1.0 if weight is None else weight))
    total = break_down(matrix, everyone, weight, INDEPENDENT, _corrected(now, tags, rows, everyone))
    parts, notes = {}, []
    for name in columns:
        found = groups_within(now, name, inside)
        groups = found.largest(MOST_GROUPS)
        corrected = _corrected(now, tags, rows, groups)
        parts[name] = break_down(matrix, groups, weight, repeats_for(now, tags.key), corrected)
        cut = f"The {MOST_GROUPS} largest of {len(found)} groups are shown."
        about = [*[cut] * (len(found) > len(groups)), *group_notes(now, name), *parts[name].notes]
        notes += [f"{quoted(name)}: {' '.join(about)}"] if about else []
    figures = banner_of(total, parts)
    figures.columns.loc[0, "group"] = TOTAL
    return BannerTable(tags, rows, figures, weight is not None, _key(now, figures) + notes)


def _rows(now: Snapshot, tags: Tags, weight: Floats) -> tuple[pd.DataFrame, sparse.csr_array]:
    """Each net over its codes, then the codes in none, commonest first; last, having none."""
    found = items(now, tags.key)
    if not found.names:
        raise ValueError("There are no codes or themes yet. Add some codes in the Codes panel.")
    rows = pd.DataFrame({"name": found.names, "kind": "single", "net": ""})
    parts = [presence(found.matrix)]
    if has_codes(now):
        nets = assignment(now).by_group()
        rows["net"] = [code.group for code in now.state.codebook.codes]
        rows.loc[rows["net"] != "", "kind"] = "member"
        names = pd.Series(nets.codebook.names, dtype=str)
        rows = pd.concat([rows, pd.DataFrame({"name": names, "kind": "net", "net": names})])
        parts.append(presence(sparse.csr_array(nets.matrix)))
    bare = sparse.csr_array((np.diff(found.matrix.indptr) == 0)[:, None] * 1.0)
    matrix = sparse.hstack([*parts, bare], format="csr")
    rows = rows.reset_index(drop=True).assign(size=(matrix.T @ weight)[:-1])
    of_net = rows["net"].map(rows[rows["kind"] == "net"].set_index("net")["size"]).fillna(-1)
    order = np.lexsort((-rows["size"], rows["kind"] != "net", rows["net"], -of_net))
    last = pd.DataFrame({"name": [tags.untagged], "kind": "none"})
    shown = pd.concat([rows.iloc[order][["name", "kind"]], last], ignore_index=True)
    return shown, matrix[:, np.append(order, len(rows))]


def _corrected(now: Snapshot, tags: Tags, rows: pd.DataFrame, groups: Groups) -> Corrected | None:
    """For the groups that hold enough of the random sample."""
    if tags.estimates is None or (found := tags.estimates(now, groups)) is None:
        return None
    is_net, tables = rows["kind"] == "net", [found.assign(net=False)]
    if is_net.any() and (nets := shares.estimates(now, groups, nets=True)) is not None:
        tables.append(nets.assign(net=True))
    table = pd.concat(tables).query(f"sampled >= {shares.FEWEST_CHECKED}")
    names = rows["name"].where(rows["kind"] != "none", "")
    cells = [(group, *row) for group in groups.labels for row in zip(is_net, names, strict=True)]
    table = table.set_index(["group", "net", "code"]).reindex(cells)
    ends = (table[name].to_numpy(float) for name in ("share", "low", "high"))
    return Corrected(*(each.reshape(len(groups), len(rows)) for each in ends))


def _key(now: Snapshot, figures: Banner) -> list[str]:
    """How to read the table."""
    weighted = "" if now.state.weight is None else f", weighted by {quoted(now.state.weight)}"
    notes = [f"Shares of each column's documents with text{weighted}."]
    if not has_codes(now):
        notes.append("There are no codes yet, so the rows are proposed themes.")
    if len(figures.columns) > 1:
        notes.append(
            "A letter names a column under the same heading where the share is clearly lower "
            f"(false discovery rate {SIGNIFICANCE:.0%}, over the whole table)."
        )
    if figures.columns["small_base"].any():
        notes.append(f"* Small base: an effective sample of under {SMALL_BASE}, and not tested.")
    if figures.corrected.any():
        notes.append(
            f"{ESTIMATED} An estimate, corrected from the random sample of checked answers. A "
            f"column with under {shares.FEWEST_CHECKED} of them counts the model's codes instead, "
            "may be biased, and is not tested against an estimate."
        )
    elif has_codes(now) and (note := shares.shares_note(now, counted(now, GROUP_SLOTS))):
        notes.append(note)
    return notes
