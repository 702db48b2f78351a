"""What a command was asked to work on. It loads nothing heavy until the table is read."""

import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from termlens.tables.choices import Choices

if TYPE_CHECKING:
    import pandas as pd

    from termlens.engine.state import State
    from termlens.engine.table import Table

ROLES = {
    "outcome": "the column that terms should explain",
    "date": "the column that dates a row",
    "by": "the column that groups rows",
    "weight": "the column of survey weights",
    "id": "the column that identifies a row from one delivery of data to the next",
    "rating": "the column that sentiment should agree with",
    "unit": "the column that says whose row each is: a respondent, customer or product",
}
READING: dict[str, tuple[type, str, str]] = {
    "sheet": (str, "S", "the name of a workbook's sheet"),
    "encoding": (str, "E", "such as windows-1250 or shift_jis"),
    "skip_rows": (int, "N", "how many rows come before the header"),
    "header_rows": (int, "N", "how many rows the header has"),
}
SAMPLE_ROLES = {
    "outcome": "churned",
    "date": "date",
    "by": "region",
    "id": "id",
    "rating": "rating",
}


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

    def frame(self) -> "pd.DataFrame":
        if self.file is None:
            from termlens.tables.sample import sample_data

            return sample_data()
        from termlens.tables.reading import read_path

        return read_path(self.file, self.choices)

    def table(self) -> "Table":
        from termlens.engine.table import Table

        return Table.of(self.frame(), Path(self.file or "").name)

    def state(self, frame: "pd.DataFrame") -> "State":
        """The project is only read. Roles and a language that were given overrule its own."""
        from termlens.engine.languages import with_language
        from termlens.engine.meaning import with_meaning
        from termlens.engine.table import Table
        from termlens.project.loading import load_project
        from termlens.project.opening import first_state, given_columns

        if self.project is None:
            table = Table.of(frame)
            questions, roles = given_columns(table, list(self.questions), self.roles)
            state = first_state(table, questions, roles, self.language)
        else:
            state = replace(load_project(self.project, frame, self.text), **self.roles)  # type: ignore[arg-type]
            state = state if self.language is None else with_language(state, self.language)
        return with_meaning(state, self.meaning)

    def checked(self) -> tuple["Job", "Table"]:
        """The job as any page can open it, and its table. A fault in either raises."""
        if self.file is None:
            job = Job(roles=SAMPLE_ROLES, meaning=self.meaning)
            return job, job.table()
        project = Path(self.project).expanduser().absolute() if self.project else None
        if project and not project.parent.is_dir():
            raise ValueError(f"--project is {self.project!r}, whose folder does not exist.")
        table = self.table()
        job = self._tried_on(table, project if project and project.exists() else None)
        file = str(Path(self.file).expanduser().absolute())
        return replace(job, file=file, project=str(project) if project else None), table

    def _tried_on(self, table: "Table", project: Path | None) -> "Job":
        from termlens.project.opening import given_columns
        from termlens.text.languages import check_language

        if project is None and self.meaning is None:  # the browser can start before analyses load
            if not given_columns(table, list(self.questions), self.roles)[0]:
                table.likeliest_questions()
            if self.language is not None:
                check_language(self.language)
            return self

        from termlens.engine.meaning import MEANING
        from termlens.project.contents import read_project
        from termlens.project.loading import ProjectWarning, on_a_present_question
        from termlens.text.meaning.models import ModelUnavailable

        trial = replace(self, project=None)
        if project is not None:
            saved = on_a_present_question(read_project(project), table)
            is_there = saved.text not in saved.absent_from(table)
            trial = replace(self, questions=self.questions or (saved.text,) * is_there)
        try:  # the model is fetched here, where progress shows
            model = MEANING.of(trial.state(table.frame)).model
        except ModelUnavailable as error:
            warnings.warn(str(error), ProjectWarning, stacklevel=2)
            model = None
        return replace(self, meaning=None if model is None else self.meaning)
