"""The Codes panel's actions on proposed codes. Only keeping one is an edit."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from msgspec import Meta

from termlens.analyses.codes.edits import codebook_edit
from termlens.analyses.codes.filters import SLOT, Drafted, Quoted, listed
from termlens.analyses.codes.proposals import Proposal, with_more, with_split
from termlens.analyses.codes.results import has_meaning
from termlens.analyses.codes.views import CodesOptions
from termlens.coding.codeframe import MOST_CODES
from termlens.core.progress import report
from termlens.core.wording import counted
from termlens.engine.basics import corpus
from termlens.engine.cache import Snapshot
from termlens.engine.messages import Count, action
from termlens.engine.panel import Panel

Number = Annotated[int, Meta(ge=1, le=MOST_CODES)]
Names = Annotated[list[str], Meta(min_length=1, max_length=MOST_CODES)]


class Proposing(Panel[CodesOptions]):
    _proposal: Proposal | None = None

    @action(edits=True, slow=True)
    def propose(self, n: Number | None = None, more: bool = False) -> int:
        """Preview themes of the uncoded answers, and say how many were found.

        With ``more`` they join those on show, and are of the answers that those leave.
        """
        now = self.workspace.snapshot().unrecorded()
        before = self._proposed() if more else Proposal(corpus(now), has_meaning(now))
        after = with_more(now, before, n)
        report("Counting their answers…")
        if found := len(after.themes) - len(before.themes):
            self._preview(after)
        return found

    @action(edits=True, slow=True)
    def split_proposed(self, name: str) -> None:
        self._preview(with_split(self.workspace.snapshot().unrecorded(), self._proposed(), name))

    @action(edits=True)
    def rename_proposed(self, name: str, new_name: str, description: str) -> None:
        proposal = self._proposed()
        theme = proposal.theme(name)
        code = replace(theme.code, name=new_name, description=description)
        proposal.added_to(self.workspace.state.codebook).renamed(name, code.name)  # if it is free
        self._preview(proposal.replacing([name], [replace(theme, code=code)]))

    @action(edits=True)
    def merge_proposed(self, names: Names) -> None:
        self._preview(self._proposed().merged(names))

    @action(edits=True)
    def drop_proposed(self, names: Names | None = None) -> None:
        self._preview(None if names is None else self._proposed().replacing(names, []))

    @action(edits=True)
    def keep_proposed(self, names: Names | None = None) -> int:
        """Add some of them to the codebook, or all, and say how many."""
        proposal, before = self._proposed(), self.workspace.state.codebook
        kept = len(proposal.added_to(before, names).codes) - len(before.codes)
        edit = codebook_edit(lambda codebook: proposal.added_to(codebook, names))
        self.workspace.edit(f"Keep {counted(kept, 'proposed code')}", edit)
        self._preview(proposal)
        return kept

    @action
    def list_proposed(self, names: Names, title: str) -> None:
        codebook = self._proposed().added_to(self.workspace.state.codebook)
        chosen = tuple(codebook.code(name).name for name in names)
        self.workspace.filter(Drafted(f"proposed: {title:.200}", codebook, chosen))

    @action
    def list_quoted(self, first: Count, last: Count) -> None:
        """List the answer that an example is from."""
        texts = self._proposed().texts
        if not first <= last < len(texts.ids):
            raise ValueError("That example is not among these answers.")
        self.workspace.filter(Quoted(int(texts.rows_of(np.array([first]))[0]), first, last))

    def _on_show(self, now: Snapshot) -> Proposal | None:
        proposal = self._proposal
        if proposal is None or proposal.texts is not corpus(now):
            return None
        return proposal if proposal.waiting(now.state.codebook) else None

    def _proposed(self) -> Proposal:
        if (proposal := self._on_show(self.workspace.snapshot().unrecorded())) is None:
            raise ValueError("No codes are being proposed. Press Propose codes.")
        return proposal

    def _preview(self, proposal: Proposal | None) -> None:
        is_open = proposal and proposal.waiting(self.workspace.state.codebook)
        self._proposal = proposal if is_open else None
        if isinstance(listed(self.workspace.snapshot().unrecorded()), Drafted | Quoted):
            self.workspace.filter(without=(SLOT,))
        self._redraw()
