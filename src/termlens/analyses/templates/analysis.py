"""Templates, as the rest of the explorer uses them."""

from collections.abc import Iterable

import numpy as np

from termlens.analyses.templates.filters import InTemplate
from termlens.analyses.templates.findings import searches
from termlens.analyses.templates.results import templates
from termlens.engine.analysis import Analysis
from termlens.engine.cache import Snapshot
from termlens.engine.filters import Filter
from termlens.engine.findings import Search, Subject
from termlens.engine.variables import Items, Predictor, Tags, Variable

MOST_TAGS = 30


def _largest(now: Snapshot) -> Items:
    """They are named by number, since a project may hold a name but nothing of a document."""
    found = templates(now)
    names = [InTemplate(place + 1).label for place in range(min(len(found), MOST_TAGS))]
    return Items.of_members(names, np.where(found.members < MOST_TAGS, found.members, -1))


def _in_template(now: Snapshot, name: str) -> Filter:
    return InTemplate(_largest(now).names.index(name) + 1)


class TemplatesAnalysis(Analysis):
    """A row's template depends on the other rows, so it is neither exported nor a predictor."""

    subject = "templates"
    panels = (
        "termlens.analyses.templates.panel:TemplatesPanel",
        "termlens.analyses.templates.panel:RepeatsPanel",
    )

    def findings(self, now: Snapshot, subject: Subject) -> Iterable[Search]:
        return searches(now, subject)

    def variables(self, now: Snapshot) -> list[Variable]:
        untagged = "No large template"
        return [
            Tags(
                "template",
                "Template",
                _largest,
                exclusive=True,
                exported=False,
                filter=_in_template,
                untagged=untagged,
                of_copies=True,
            )
        ]

    def predictors(self, now: Snapshot) -> list[Predictor]:
        return []
