"""The themes that go with the outcome, or with a rating."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from termlens.analyses.compare.findings import gaps, nps_column
from termlens.analyses.drivers.inputs import target_levels
from termlens.core.wording import percent
from termlens.drivers.outcome import read_outcome
from termlens.engine.cache import Snapshot
from termlens.engine.findings import SHARES, Finding, Search, Subject
from termlens.engine.report import quoted
from termlens.engine.variable_filters import HasTag


def searches(now: Snapshot, subject: Subject) -> Iterator[Search]:
    columns = dict.fromkeys([now.state.outcome, now.state.rating])
    for column in filter(None, columns if subject.themes.names else ()):
        with suppress(ValueError, TypeError):  # the Drivers panel says why it cannot be read
            if column != nps_column(now):
                yield _search(now, subject, column)


def _search(now: Snapshot, subject: Subject, column: str) -> Search:
    target = target_levels(now) if column == now.state.outcome else ()
    outcome = read_outcome(now.state.table.column(column), target)
    is_share = outcome.binomial
    said = f"{quoted(column)} is {outcome.target} for" if is_share else f"the mean {column} is"
    title = f"Share for whom {column} is {outcome.target}" if is_share else f"Mean {column}"
    places = int(np.clip(2 - np.floor(np.log10(np.nanmean(abs(outcome.values)))), 0, 9))
    style = SHARES if is_share else f",.{places}f"

    def shown(value: float) -> str:
        return percent(value) if is_share else format(value, style).replace("-", "−")

    candidates = [
        Finding(
            "driver",
            f"Among those who mention {quoted(gap.theme)}, {said} {shown(gap.those)}, "
            f"against {shown(gap.others)} for the rest.",
            {"item": HasTag(subject.key, gap.theme)},
            gap.bars(title, style),
            "drivers",
            {},
            gap.logworth,
            gap.theme,
            column,
            (gap.those - gap.others) * (column == now.state.rating),
        )
        for gap in gaps(now, subject, outcome.values, column)
    ]
    return Search(candidates, len(subject.themes.names))
