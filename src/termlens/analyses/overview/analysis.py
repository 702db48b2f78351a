"""The Overview, as the rest of the explorer uses it."""

from collections.abc import Iterable

from termlens.analyses.overview import sizes
from termlens.analyses.overview.themes import PROPOSED, has_codes
from termlens.engine.analysis import Analysis
from termlens.engine.cache import Snapshot
from termlens.engine.findings import Search, Subject
from termlens.engine.variables import Predictor, Tags


class OverviewAnalysis(Analysis):
    """Proposed themes depend on the other rows, so they are neither exported nor predictors."""

    subject = "overview"
    panels = ("termlens.analyses.overview.panel:OverviewPanel",)

    def variables(self, now: Snapshot) -> list[Tags]:
        return [] if has_codes(now) else [PROPOSED]

    def predictors(self, now: Snapshot) -> list[Predictor]:
        return []

    def findings(self, now: Snapshot, subject: Subject) -> Iterable[Search]:
        return sizes.searches(now, subject)
