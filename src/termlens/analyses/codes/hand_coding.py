"""The Codes panel's actions on one answer."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from termlens.analyses.codes.edits import codebook_edit
from termlens.analyses.codes.filters import SLOT, Reviewed
from termlens.analyses.codes.results import answer_keys, assignment, suggested
from termlens.analyses.codes.views import CodesOptions
from termlens.coding.assignment import MODEL, PERSON
from termlens.coding.codebook import Codebook
from termlens.coding.codeframe import Choices, Code
from termlens.engine.filters import in_slot
from termlens.engine.messages import action
from termlens.engine.panel import Panel
from termlens.engine.selection import passing
from termlens.engine.state import CODEBOOK

Row = Annotated[int, Meta(ge=0)]


class HandCoding(Panel[CodesOptions]):
    @action(edits=True)
    def pick(self, row: Row, name: str, toggle: bool = True) -> None:
        """Give an answer a code, which is added if new. Picking a person's code takes it off.

        The model codes only answers that have no code, so its codes here become the person's.
        """
        name, shown = Code(name).name, self._shown(row)
        several = self.workspace.state.codebook.multiple
        if toggle and several and shown.get(name) == PERSON:
            return self.refuse(row, name)
        kept = [code for code, source in shown.items() if several and source == MODEL]
        choices = dict.fromkeys([*kept, name], True)
        return self._decide(row, f"Code row {row + 1:,} as {name}", choices)

    @action(edits=True)
    def refuse(self, row: Row, name: str) -> None:
        self.workspace.state.codebook.code(name)
        self._decide(row, f"Take {name} off row {row + 1:,}", {name: False})

    @action(edits=True)
    def confirm(self, row: Row) -> None:
        """Make an answer's codes, or else the coder's suggestion, a person's own."""
        names = self._shown(row) or suggested(self.workspace.snapshot(), row)
        self._decide(row, f"Confirm the codes of row {row + 1:,}", dict.fromkeys(names, True))

    @action(edits=True)
    def dismiss(self, row: Row) -> None:
        choices = dict.fromkeys(self.workspace.state.codebook.names, False)
        self._decide(row, f"Give no code to row {row + 1:,}", choices)

    @action(edits=True)
    def take_back(self, row: Row) -> None:
        choices = dict.fromkeys(self.workspace.state.codebook.names)
        self._decide(row, f"Take back decisions on row {row + 1:,}", choices)

    def _shown(self, row: int) -> dict[str, int]:
        """An answer's codes, with their sources."""
        self._check_row(row)
        coded = self.workspace.current(assignment)
        sources = coded.matrix[[row]].toarray()[0]
        return {coded.codebook.codes[at].name: sources[at] for at in np.flatnonzero(sources)}

    def _check_row(self, row: int) -> None:
        if row >= len(self.workspace.state.table):
            raise ValueError(f"There is no row {row:,}.")

    def _decide(self, row: int, label: str, choices: Choices) -> None:
        self._check_row(row)
        workspace, before = self.workspace, self.workspace.state
        now = workspace.snapshot(before)
        keys, listed = answer_keys(now), in_slot(now, SLOT)

        def change(codebook: Codebook) -> Codebook:
            for name in choices.keys() - set(codebook.names):
                codebook = codebook.with_code(name)
            return keys.decide(codebook, [(np.array([row]), choices)])

        changed = change(before.codebook)
        if listed is not None:
            after = workspace.snapshot(CODEBOOK.set(before, changed))
            if len(leaving := np.flatnonzero(passing(now, listed) & ~passing(after, listed))):
                workspace.filter(Reviewed.of(listed, leaving))
        workspace.edit(label, codebook_edit(change, (before.codebook, changed)))
