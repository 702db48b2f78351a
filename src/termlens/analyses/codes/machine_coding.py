"""The Codes panel's actions on machine coding."""

from dataclasses import replace
from typing import Any

from termlens.analyses.codes import filters
from termlens.analyses.codes.hand_coding import Row
from termlens.analyses.codes.results import LEARNED, learner
from termlens.analyses.codes.settings import CODING
from termlens.analyses.codes.training import trained
from termlens.analyses.codes.views import CodesOptions
from termlens.core.progress import report
from termlens.engine.messages import action
from termlens.engine.panel import Panel
from termlens.engine.state import CODEBOOK, State


class MachineCoding(Panel[CodesOptions]):
    @action(slow=True)
    def read_for_meaning(self) -> None:
        """Do the slow part, so that a code can then be counted as it is typed."""
        learner(self.workspace.snapshot())

    @action(edits=True, slow=True)
    def learn_again(self) -> None:
        """Learn from these answers, in place of what was kept from other ones."""
        self.workspace.edit("Refit the codes", LEARNED.refitting(self.workspace.snapshot()))

    @action
    def list_confident(self) -> None:
        self.workspace.filter(filters.Confident())

    @action
    def list_confused(self, row: Row, column: Row) -> None:
        coding = CODING.of(self.workspace.state)
        for cell in coding.tested:
            if coding.coder and (cell.row, cell.column) == (row, column):
                names = coding.coder.confusion.index
                title = f"{names[row]}, read as {names[column]}"
                self.workspace.filter(filters.Confused(title, cell.answers))

    @action
    def list_coder_term(self, term: str) -> None:
        self.workspace.filter(filters.HasCoderTerm(term))

    @action(edits=True, slow=True)
    def train(self) -> None:
        """Edits made while it runs are kept: only the coder changes, and stays accepted."""
        now = self.workspace.snapshot()
        CODEBOOK.part(now, "names")  # a coder of codes that have since changed is of no use
        learned = trained(now.unrecorded())
        report("Saving the coder…", 1.0)

        def change(state: State) -> State:
            chosen = CODING.of(state)
            kept = {
                name: getattr(chosen, name)
                for name in ("model", "accuracy", "accepted", "later_names")
            }
            return CODING.set(state, replace(learned, combined={}, **kept))

        self.workspace.edit("Train the coder", change)

    @action(edits=True)
    def set_model(self, model: str) -> None:
        self._set_coding(f"Choose the {model} model for coding", model=model)

    @action(edits=True)
    def set_accuracy(self, accuracy: float) -> None:
        self._set_coding(f"Ask the coder for {accuracy:.0%} accuracy", accuracy=accuracy)

    @action(edits=True)
    def accept(self, accepted: bool) -> None:
        self._set_coding(
            f"{'Accept' if accepted else 'Withdraw'} the coder's codes", accepted=accepted
        )

    def _set_coding(self, label: str, **fields: Any) -> None:
        self.workspace.edit(label, lambda state: CODING.update(state, **fields))
