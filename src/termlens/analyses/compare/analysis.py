"""Comparisons, as the rest of the explorer uses them."""

from collections.abc import Iterable

import pandas as pd

from termlens.analyses.compare import banner_views, outputs, report
from termlens.analyses.compare.findings import searches
from termlens.analyses.compare.settings import COMPARE
from termlens.engine.analysis import Analysis
from termlens.engine.cache import Snapshot
from termlens.engine.findings import Search, Subject


class CompareAnalysis(Analysis):
    subject = "comparisons"
    sections = (COMPARE,)
    panels = ("termlens.analyses.compare.panel:ComparePanel",)
    chapters = {"Groups": report.groups, "Over time": report.over_time}
    closing_chapters = {"Banner table": banner_views.chapter}

    def findings(self, now: Snapshot, subject: Subject) -> Iterable[Search]:
        return searches(now, subject)

    def tables(self, now: Snapshot) -> dict[str, pd.DataFrame]:
        return outputs.tables(now)
