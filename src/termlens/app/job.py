"""What a command was asked to work on."""

from dataclasses import dataclass, field, replace

import pandas as pd

from termlens.engine.opening import first_state, given_columns
from termlens.engine.project.loading import load_project
from termlens.engine.state import State, with_language
from termlens.engine.table import Table
from termlens.tables.reading import read_table
from termlens.tables.sample import sample_data


@dataclass(frozen=True)
class Job:
    """With no ``file``, the sample. The rest are arguments of ``explorer``, or None."""

    file: str | None = None
    sheet: str | None = None
    text: str | None = None
    project: str | None = None
    language: str | None = None
    roles: dict[str, str] = field(default_factory=dict)

    def table(self) -> pd.DataFrame:
        return sample_data() if self.file is None else read_table(self.file, self.sheet)

    def state(self, table: pd.DataFrame) -> State:
        """The project is only read. Roles and a language that were given overrule its own."""
        if self.project is None:
            rows = Table.of(table)
            questions, roles = given_columns(rows, self.text, self.roles)
            return first_state(rows, questions, roles, self.language or "en")
        state = replace(load_project(self.project, table, self.text), **self.roles)  # type: ignore[arg-type]
        return state if self.language is None else with_language(state, self.language)
