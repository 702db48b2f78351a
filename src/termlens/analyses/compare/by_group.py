"""Terms, sentiment, items and recommendation scores for each group of the selected documents."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from termlens.analyses.compare.clicks import (
    COUNTED_SLOTS,
    GROUP_SLOTS,
    HasWeight,
    counted,
    counted_rows,
)
from termlens.analyses.compare.columns import column_groups, column_ratings
from termlens.compare.contrasts import Contrasts
from termlens.compare.estimates import Cells, bases, mean_table, sums
from termlens.compare.grouping import BLANK, Groups
from termlens.compare.groups import (
    bases_by_group,
    contrast_common_terms,
    contrast_items,
    terms_table,
)
from termlens.compare.nps import mention_points, scores_by_group, votes_of
from termlens.compare.stand_ins import check_terms
from termlens.core.arrays import Bools, Floats
from termlens.core.confounding import StandIns
from termlens.core.dependence import Repeats
from termlens.core.evidence import SIGNIFICANCE
from termlens.core.wording import stand_ins_note
from termlens.engine.basics import has_text, repeats, term_counts, weights
from termlens.engine.cache import Snapshot, derived
from termlens.engine.repeated_rows import identical_rows
from termlens.engine.strata import other_columns
from termlens.engine.variables import Number, Tags, find, items, variable
from termlens.sentiment.lexicon import MAX_SCORE

SELECTION, THE_REST, EVERYONE = "Selection", "The rest", "All"


def selected_groups(now: Snapshot, by: str | None) -> Groups:
    """The groups among the selected documents; with no column, all of them as one."""
    return groups_within(now, by, counted(now, GROUP_SLOTS))


def groups_within(now: Snapshot, by: str | None, rows: Bools) -> Groups:
    if not rows.any():
        raise ValueError("No documents are selected. Remove a filter.")
    if by is None:
        return Groups(np.where(rows, 0, -1), pd.Index([EVERYONE]))
    return column_groups(now, by).within(rows)


def repeats_for(now: Snapshot, key: str) -> Repeats:
    """When templates are what is counted, each use of one is evidence."""
    of_copies = (tags := find(now, Tags, key)) is not None and tags.of_copies
    return replace(repeats(now), templates=None, texts=None) if of_copies else repeats(now)


def _repeats_by(now: Snapshot, by: str | None) -> Repeats:
    """With no column, all follows from the text, so only a whole repeated row shows a copy."""
    if by is not None:
        return repeats(now)
    same = identical_rows(now)
    return replace(repeats(now), texts=np.where(same >= 0, len(same) + same, np.arange(len(same))))


def sizes(now: Snapshot, groups: Groups) -> pd.DataFrame:
    return bases_by_group(groups, weights(now))


@dataclass(frozen=True, eq=False)
class MarkedTerms:
    groups: pd.DataFrame  # each group's bases
    rest: pd.DataFrame  # the bases of the documents outside each group
    found: Contrasts
    stand_ins: StandIns
    terms: "pd.Series[str]"
    notes: tuple[str, ...]

    @property
    def most_marked(self) -> int:
        """The named group with the most marked terms; among equals, the largest."""
        held = (self.stand_ins.column < 0) & (self.stand_ins.q_value < SIGNIFICANCE)
        blank, marked = self.groups["group"] == BLANK, (self.found.marked & held).sum(axis=1)
        return int(np.lexsort((-self.groups["documents"], -marked, blank))[0])

    def table(self, group: int | None = None) -> pd.DataFrame:
        """As ``GroupComparison.terms``, for one group or for all."""
        which = slice(None) if group is None else slice(group, group + 1)
        found = Contrasts(*(values[which] for values in vars(self.found).values()))
        all_of = self.stand_ins
        some = replace(all_of, column=all_of.column[which], q_value=all_of.q_value[which])
        return terms_table(found, some, pd.Index(self.groups["group"][which]), self.terms)

    def stand_in_notes(self, group: int) -> list[str]:
        """The terms that the group only seems to use more, and what their columns show."""
        subject = f"the share of “{self.groups['group'].iloc[group]}”"
        terms = self.table(group).query("log_ratio > 0").sort_values("logworth", ascending=False)
        return [
            stand_ins_note(list(named), column, shows)
            for column, shows in self.stand_ins.explanations(group, subject).items()
            if len(named := terms["term"][terms["explained_by"] == column])
        ]


@derived
def marked_terms(now: Snapshot, by: str | None) -> MarkedTerms:
    """Each group of a column against the others; with no column, the selection against the rest."""
    groups = _selection_and_rest(now) if by is None else selected_groups(now, by)
    if len(groups) < 2:
        raise ValueError(
            f"Every selected document has the same “{by}”, so there is nothing to compare. "
            "Remove a filter, or compare the selection with the rest."
        )
    weight, inside = weights(now), groups.grouped
    found, terms, notes = contrast_common_terms(
        term_counts(now), groups, weight, _repeats_by(now, by)
    )
    rest = sums(only(inside, inside), weight) - groups.sums(inside, weight)
    columns = other_columns(now, [by])
    stand_ins = check_terms(found, term_counts(now), terms, groups, weight, columns)
    return MarkedTerms(
        sizes(now, groups), pd.DataFrame(bases(rest)), found, stand_ins, terms, notes
    )


def _selection_and_rest(now: Snapshot) -> Groups:
    inside, everyone = counted(now, COUNTED_SLOTS), has_text(now) & HasWeight().mask(now)
    if not inside.any():
        raise ValueError("No documents are selected. Remove a filter.")
    if inside.sum() == everyone.sum():
        raise ValueError("Search, filter or pick a term, to compare those documents with the rest.")
    return Groups(np.where(everyone, ~inside * 1, -1), pd.Index([SELECTION, THE_REST]))


def measured(now: Snapshot, key: str) -> Floats:
    """A number's values, or the reason that no row has one."""
    values = variable(now, Number, key).values(now)
    for analysis in now.state.analyses if np.isnan(values).all() else ():
        if caveats := analysis.caveats(now):
            raise ValueError(caveats[0])
    return values


def mean_title(now: Snapshot, key: str) -> str:
    number, about = variable(now, Number, key), now.state.feature
    return (
        f"{number.title} about {about}"
        if about and number.signed
        else f"Mean {number.title.lower()}"
    )


def means_by_group(now: Snapshot, by: str | None, key: str = "sentiment") -> pd.DataFrame:
    groups = selected_groups(now, by)
    cells = groups.cells(measured(now, key), weights(now), _repeats_by(now, by))
    table = mean_table(cells.sums())
    table.attrs["notes"] = cells.notes
    table.insert(0, "group", groups.labels)
    table = on_scale(table) if variable(now, Number, key).signed else table
    return table.assign(unscored=sizes(now, groups)["documents"] - table["documents"])


def item_shares(now: Snapshot, kind: str, by: str) -> pd.DataFrame:
    """A row for each group and item: its share there and elsewhere, and the group's bases."""
    groups, found = selected_groups(now, by), items(now, kind)
    shares, _, notes = contrast_items(found.matrix, groups, weights(now), repeats_for(now, kind))
    names = ("share", "share_elsewhere", "log_ratio", "q_value", "documents")
    base = sizes(now, groups).rename(columns={"documents": "base"})
    table = base.take(np.repeat(np.arange(len(groups)), len(found.names))).reset_index(drop=True)
    table.insert(0, "item", found.names * len(groups))
    table.attrs["notes"] = notes
    return table.assign(**{name: getattr(shares, name).ravel() for name in names})


def feature_sentiment(now: Snapshot, by: str) -> pd.DataFrame:
    """A row for each group and feature: the mean score about it, as ``mean_table`` gives."""
    groups, found, weight = selected_groups(now, by), items(now, "feature"), weights(now)
    entries, size = groups.spread(found.matrix).tocoo(), len(found.names)
    group = groups.codes[entries.row]
    cells = np.where(group < 0, -1, group * size + entries.col)
    weight = None if weight is None else groups.spread(weight)[entries.row]
    mentions = Groups(cells, pd.RangeIndex(len(groups) * size), entries.row)
    alike = mentions.spread_repeats(groups.spread_repeats(repeats(now)))
    totals = Cells.of(entries.data, weight, cells, len(mentions), alike)
    table = mean_table(totals.sums())
    table.attrs["notes"] = totals.notes
    table.insert(0, "group", groups.labels.repeat(size))
    table.insert(0, "item", found.names * len(groups))
    return on_scale(table)


@derived
def votes(now: Snapshot, rating: str) -> Floats:
    return votes_of(column_ratings(now, rating))


def nps_by_group(now: Snapshot, rating: str, by: str | None) -> pd.DataFrame:
    """Of every selected row with a rating; ``with_text`` counts those that a click can list."""
    groups, rated = groups_within(now, by, counted_rows(now, GROUP_SLOTS)), votes(now, rating)
    with_text = groups.sums(only(has_text(now), rated), None).n.astype(int)
    return scores_by_group(rated, groups, weights(now), repeats(now)).assign(with_text=with_text)


def nps_points(now: Snapshot, rating: str, kind: str) -> pd.DataFrame:
    found, rows = items(now, kind), counted_rows(now, GROUP_SLOTS)
    rated, alike = only(rows, votes(now, rating)), repeats_for(now, kind)
    return mention_points(rated, found.matrix, found.names, weights(now), alike)


def on_scale(table: pd.DataFrame) -> pd.DataFrame:
    """Means of scores, with the intervals of tiny groups cut off at the ends of the scale."""
    ends = [name for name in table.columns if name.endswith(("low", "high"))]
    return table.assign(
        **{name: table[name].to_numpy().clip(-MAX_SCORE, MAX_SCORE) for name in ends}
    )


def only(rows: Bools, values: Floats | Bools) -> Floats:
    """The values of some rows, and NaN in the others."""
    return np.where(rows, values, np.nan)
