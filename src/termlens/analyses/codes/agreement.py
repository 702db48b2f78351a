"""How well two codings of the answers agree."""

from termlens.analyses.codes.results import assignment
from termlens.coding.agreement import Agreement, compare_labels
from termlens.coding.labels import Labels, read_labels
from termlens.engine.basics import has_text
from termlens.engine.cache import Snapshot, derived


@derived
def agreement(now: Snapshot, first: str | None, second: str | None) -> Agreement:
    """Between two columns of the table; None stands for the explorer's own codes."""

    def labels(name: str | None) -> Labels:
        if name is None:
            return assignment(now).labels()
        column = now.state.table.column(name).where(has_text(now))
        return read_labels(column, column.index, f"The column {name!r}")

    return compare_labels(labels(first), labels(second))
