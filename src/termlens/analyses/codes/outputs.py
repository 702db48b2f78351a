"""What coding adds to exports, and to the other panels."""

import pandas as pd

from termlens.analyses.codes.results import assignment, shown_coder
from termlens.analyses.codes.summary import summaries
from termlens.engine.cache import Snapshot, derived

PREFIX = "code: "
EXPORTED_TERMS = 50  # for each code


@derived
def columns(now: Snapshot) -> pd.DataFrame:
    """``codes``, ``code_source`` and a 0/1 column a code; no column while there are no codes."""
    if not now.state.codebook.codes:
        return pd.DataFrame(index=pd.RangeIndex(len(now.state.table)))
    coded = assignment(now)
    listed = coded.documents.set_axis(["codes", "code_source"], axis=1).reset_index(drop=True)
    return listed.join(coded.indicators.add_prefix(PREFIX).reset_index(drop=True))


def tables(now: Snapshot) -> dict[str, pd.DataFrame]:
    """Over all answers, whatever is selected."""
    if not (codes := now.state.codebook.codes):
        return {}
    summary, nets = summaries(now, None, about_feature=False)
    summary = summary.fillna({"code": "Uncoded"})
    found = {"Codes": summary.assign(rule_text=[*(code.rule for code in codes), ""])}
    if len(nets):
        found["Nets"] = nets.drop(columns="group")
    if (trained := shown_coder(now)) is not None:
        found["Coder accuracy"] = trained.by_code
        found["Coder confusion"] = trained.confusion.reset_index(allow_duplicates=True)
        found["Coder terms"] = trained.influence.groupby("code").head(EXPORTED_TERMS)
    return found
