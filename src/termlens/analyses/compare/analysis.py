"""Comparisons, as the rest of the explorer uses them."""

import pandas as pd

from termlens.analyses.compare import outputs, report
from termlens.analyses.compare.settings import COMPARE
from termlens.engine.analysis import Analysis
from termlens.engine.cache import Snapshot


class CompareAnalysis(Analysis):
    subject = "comparisons"
    sections = (COMPARE,)
    panels = ("termlens.analyses.compare.panel:ComparePanel",)
    chapters = {"Groups": report.groups, "Over time": report.over_time}

    def tables(self, now: Snapshot) -> dict[str, pd.DataFrame]:
        return outputs.tables(now)
