"""Counts and sentiment by code, for the documents that the other filters leave."""

from contextlib import suppress

import numpy as np
import pandas as pd

from termlens.analyses.codes.evidence import code_sentiment
from termlens.analyses.codes.filters import SLOT
from termlens.analyses.codes.results import coded
from termlens.analyses.codes.shares import with_estimates
from termlens.analyses.sentiment.results import overall, scores_or_blank, sentiment
from termlens.core.arrays import Bools
from termlens.engine.basics import corpus, weights
from termlens.engine.cache import Snapshot, derived
from termlens.engine.selection import active_filters, selected_rows
from termlens.text.meaning.passages import passages_of


def summaries(
    now: Snapshot, within: Bools | None, about_feature: bool = True
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each code and one for the uncoded answers; and a row for each group."""
    found, weight = coded(now), weights(now)
    given = scores_or_blank(now, about_feature), weight, within
    codes = found.assignment.summary(*given)
    groups = found.assignment.by_group().summary(*given)[:-1]
    if found.learned is not None and np.diff(passages_of(corpus(now)).offsets).max() > 1:
        counted = found.assignment.has_text & (True if within is None else within)
        with suppress(ValueError):  # there are no scores
            scores = (sentiment if about_feature else overall)(now)
            by_code, by_group = code_sentiment(
                now, found, scores, counted * (1.0 if weight is None else weight)
            )
            codes.loc[: len(by_code) - 1, "sentiment"] = by_code
            groups = groups.assign(sentiment=groups["code"].map(by_group))
    return with_estimates(now, codes, within), with_estimates(now, groups, within, nets=True)


def code_table(now: Snapshot) -> pd.DataFrame:
    """A row for each code, under a row for its group, and last one for the uncoded answers.

    ``kind`` says which of the three a row is.
    """
    return _code_table(now, bool(active_filters(now, (SLOT,))))


@derived
def _code_table(now: Snapshot, is_filtered: bool) -> pd.DataFrame:
    """With no other filter, a click in the panel itself leaves it standing."""
    table, groups = summaries(now, selected_rows(now, (SLOT,)) if is_filtered else None)
    rules = [code.rule for code in now.state.codebook.codes]
    table = table.assign(kind=[*["code"] * len(rules), "uncoded"], rule_text=[*rules, ""])
    groups = groups.assign(kind="group", rule_text="")
    if len(groups):
        table = pd.concat([groups.assign(group=groups["code"]), table], ignore_index=True)
        places = {group: place for place, group in enumerate(groups["code"])}
        table = table.sort_values("group", key=lambda names: names.map(places), kind="stable")
    return table.fillna({"code": "Uncoded", "group": ""}).reset_index(drop=True)
