"""Counts and sentiment by code, for the documents that the other filters leave."""

import pandas as pd

from termlens.analyses.codes.filters import SLOT
from termlens.analyses.codes.results import assignment
from termlens.analyses.sentiment.results import scores_or_blank
from termlens.engine.basics import weights
from termlens.engine.cache import Snapshot, derived
from termlens.engine.selection import selected_rows


@derived
def code_table(now: Snapshot) -> pd.DataFrame:
    """A row for each code, under a row for its group, and last one for the uncoded answers.

    ``kind`` says which of the three a row is.
    """
    coded, given = (
        assignment(now),
        (scores_or_blank(now), weights(now), selected_rows(now, (SLOT,))),
    )
    rules = [code.rule for code in coded.codebook.codes]
    table = coded.summary(*given).assign(
        kind=[*["code"] * len(rules), "uncoded"], rule_text=[*rules, ""]
    )
    groups = coded.by_group().summary(*given)[:-1].assign(kind="group", rule_text="")
    if len(groups):
        table = pd.concat([groups.assign(group=groups["code"]), table], ignore_index=True)
        places = {group: place for place, group in enumerate(groups["code"])}
        table = table.sort_values("group", key=lambda names: names.map(places), kind="stable")
    return table.fillna({"code": "Uncoded", "group": ""}).reset_index(drop=True)
