"""The report, as the project file uses it."""

from dataclasses import replace

from termlens.analyses.report.deliveries import DELIVERIES, Deliveries, this_delivery, with_delivery
from termlens.analyses.report.settings import REPORT
from termlens.engine.analysis import Analysis
from termlens.engine.cache import Snapshot
from termlens.engine.state import State


class ReportAnalysis(Analysis):
    subject = "report"
    sections = (REPORT, DELIVERIES)
    panels = ("termlens.analyses.report.panel:ReportPanel",)

    def work(self, state: State) -> dict[str, int]:
        reports = [each for key, each in state.sections.items() if key[0] == REPORT.name]
        return {"report page": sum(len(each.pins.keys() | each.edits.keys()) for each in reports)}

    def recorded(self, now: Snapshot, state: State, leaving: bool = False) -> State:
        if not leaving:
            return with_delivery(state, this_delivery.peek(now))
        shown = state.text
        for question in state.questions:
            with now.selecting(text=question) as then:
                state = with_delivery(replace(state, text=question), this_delivery(then))
        return replace(state, text=shown)

    def on_other_table(self, state: State, related: bool) -> State:
        return state if related else DELIVERIES.map(state, lambda _: Deliveries())
