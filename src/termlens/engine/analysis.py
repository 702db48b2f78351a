"""What the engine, the project file and the exports need of an analysis. Every part is optional."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, ClassVar

import pandas as pd

from termlens.engine.cache import Snapshot
from termlens.engine.filters import Filter
from termlens.engine.findings import Search, Subject
from termlens.engine.model import Model, NotFitted
from termlens.engine.report import Chapter
from termlens.engine.sections import Section
from termlens.engine.state import State
from termlens.engine.variables import Predictor, Variable


class Analysis:
    """Subclass it, and add an instance to ``termlens.analyses.ANALYSES``.

    A method that cannot give its result raises ``ValueError``, with a message for the user.
    """

    subject: ClassVar[str]  # as in "No predictions: …"
    sections: ClassVar[Sequence[Section[Any]]] = ()
    models: ClassVar[Sequence[Model[Any, Any]]] = ()
    panels: ClassVar[Sequence[str]] = ()  # "module:Class", so that a script loads no widget
    results: ClassVar[Mapping[str, Callable[[Snapshot], Any]]] = {}  # on ``load_results(...)``
    chapters: ClassVar[Mapping[str, Callable[[Snapshot], Chapter | None]]] = {}  # by title
    # Chapters that follow the report's own pages, where the others go in its appendix.
    closing_chapters: ClassVar[Mapping[str, Callable[[Snapshot], Chapter | None]]] = {}

    def variables(self, now: Snapshot) -> Sequence[Variable]:
        """What it says of each document. Listing them must be quick: the values come later."""
        return ()

    def predictors(self, now: Snapshot) -> Sequence[Predictor]:
        return [Predictor.of(each) for each in self.variables(now) if not each.minor]

    def chosen(self, now: Snapshot) -> Sequence[Filter]:
        """Filters that follow from the state, besides those that it lists."""
        return ()

    def findings(self, now: Snapshot, subject: Subject) -> Iterable[Search]:
        """Its candidates for the Overview, which holds them all to one false discovery limit."""
        return ()

    # Exports

    def columns(self, now: Snapshot) -> pd.DataFrame:
        """What it adds to the table, with a row for each row."""
        parts = [pd.DataFrame(index=pd.RangeIndex(len(now.state.table)))]
        for each in self.variables(now):
            with suppress(NotFitted):
                parts += [each.columns(now)] if each.exported else []
        return pd.concat(parts, axis="columns")

    def tables(self, now: Snapshot) -> Mapping[str, pd.DataFrame]:
        """The workbook's sheets, by title."""
        return {}

    def described(self, now: Snapshot) -> Mapping[str, object]:
        """Its settings in words, for the end of a report. An empty value is left out."""
        return {}

    def caveats(self, now: Snapshot) -> Sequence[str]:
        """What the reader of its columns must be told."""
        return ()

    def script(self, now: Snapshot) -> Mapping[str, str]:
        """The variables that a script sets, each with its attribute of the results."""
        in_use = not self.models or self.models[0].in_use(now)
        return {name: name for name in self.results if in_use}

    def for_replay(self, now: Snapshot, state: State) -> State:
        """Settle here whatever would otherwise be judged afresh on each piece of a table."""
        return state

    # The project

    def work(self, state: State) -> Mapping[str, int]:
        """How much a person has done, by the singular name of each kind of edit."""
        return {}

    def with_ids(self, state: State, new_id: Callable[[str], str]) -> State:
        """Replace the row ids that its settings hold, for an app that must not show them."""
        return state

    def recorded(self, now: Snapshot, state: State, leaving: bool = False) -> State:
        """Keep the results that the next delivery is compared with, if they are worked out.

        When the explorer is ``leaving`` this table for that delivery, work them out first.
        """
        return state

    def on_other_table(self, state: State, related: bool) -> State:
        """Drop the settings that spoke of the old table. A ``related`` one is its next delivery."""
        return state

    @property
    def all_sections(self) -> list[Section[Any]]:
        return [*self.sections, *(model.section for model in self.models)]
