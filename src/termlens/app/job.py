"""What a command was asked to work on."""

from dataclasses import dataclass, field, replace

import pandas as pd

from termlens.engine.languages import with_language
from termlens.engine.meaning import with_meaning
from termlens.engine.state import State
from termlens.engine.table import Table
from termlens.project.loading import load_project
from termlens.project.opening import first_state, given_columns
from termlens.tables.choices import Choices
from termlens.tables.reading import read_path
from termlens.tables.sample import sample_data


@dataclass(frozen=True)
class Job:
    """With no ``file``, the sample. Those after ``choices`` are arguments of ``explorer``."""

    file: str | None = None
    choices: Choices = field(default_factory=Choices)
    questions: tuple[str, ...] = ()
    project: str | None = None
    language: str | None = None
    roles: dict[str, str] = field(default_factory=dict)
    meaning: bool | str | None = None

    @property
    def text(self) -> str | None:
        return self.questions[0] if self.questions else None

    def table(self) -> pd.DataFrame:
        return sample_data() if self.file is None else read_path(self.file, self.choices)

    def state(self, table: pd.DataFrame) -> State:
        return with_meaning(self._state(table), self.meaning)

    def _state(self, table: pd.DataFrame) -> State:
        """The project is only read. Roles and a language that were given overrule its own."""
        if self.project is None:
            rows = Table.of(table)
            questions, roles = given_columns(rows, list(self.questions), self.roles)
            return first_state(rows, questions, roles, self.language)
        state = replace(load_project(self.project, table, self.text), **self.roles)  # type: ignore[arg-type]
        return state if self.language is None else with_language(state, self.language)
