"""The Codes panel's actions on one answer."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from termlens.analyses.codes.edits import codebook_edit
from termlens.analyses.codes.evidence import quotes
from termlens.analyses.codes.filters import SLOT, InSample, listed
from termlens.analyses.codes.messages import MarkedPassage
from termlens.analyses.codes.results import (
    answer_keys,
    at_hand,
    has_meaning,
    suggested,
    without_model,
)
from termlens.analyses.codes.reviewing import Held, Reviewed
from termlens.analyses.codes.sample import checked_rows, sample_order
from termlens.analyses.codes.views import CodesOptions
from termlens.coding.assignment import MODEL, PERSON
from termlens.coding.codebook import Codebook
from termlens.coding.codeframe import Choices, Code
from termlens.coding.examples import with_example
from termlens.engine.basics import corpus
from termlens.engine.cache import Snapshot
from termlens.engine.filters import in_slot
from termlens.engine.messages import action
from termlens.engine.panel import Panel
from termlens.engine.selection import passing
from termlens.engine.state import CODEBOOK
from termlens.text.meaning.passages import passages_of

Row = Annotated[int, Meta(ge=0)]

MOST_PASSAGES = 200  # of one answer, offered as examples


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
        """Make an answer's codes, or else the coder's suggestion, a person's own.

        In the random check, that also says that it has no other.
        """
        now = self.workspace.snapshot()
        names = self._shown(row) or suggested(now, row)
        others = now.state.codebook.names if isinstance(listed(now), InSample) else []
        choices = dict.fromkeys(others, False) | dict.fromkeys(names, True)
        self._decide(row, f"Confirm the codes of row {row + 1:,}", choices)

    @action(edits=True)
    def dismiss(self, row: Row) -> None:
        choices = dict.fromkeys(self.workspace.state.codebook.names, False)
        self._decide(row, f"Give no code to row {row + 1:,}", choices)

    @action(edits=True)
    def take_back(self, row: Row) -> None:
        choices = dict.fromkeys(self.workspace.state.codebook.names)
        self._decide(row, f"Take back decisions on row {row + 1:,}", choices)

    @action(edits=True)
    def check_sample(self) -> bool:
        """List the random sample from its first open answer. Gives whether the list changes."""
        now = self.workspace.snapshot()
        if (start := len(checked_rows(now))) == len(sample_order(now)):
            raise ValueError("Every answer has been checked.")
        before, opened = self.workspace.state.filters, InSample(start)
        self.workspace.select(term=None, feature=None, filters=(opened,))
        return before != (opened,)

    @action
    def passages(self, row: Row) -> list[MarkedPassage]:
        """An answer's passages, each with the codes that it is marked for or against."""
        self._check_row(row)
        now = self.workspace.snapshot()
        passages = passages_of(corpus(now))
        at, marks = passages.of(np.array([row]))[:MOST_PASSAGES], _marks(now, row)
        texts = quotes(corpus(now), passages.bounds[at], passages.bounds[at + 1] - 1)
        return [{"text": text, "marks": marks.get(place, {})} for place, text in enumerate(texts)]

    @action(edits=True)
    def mark_example(self, row: Row, passage: Row, name: str, applies: bool | None) -> None:
        """Say that a passage is an example of a code, or is not, or with None unsay it.

        That overrules an earlier decision or a rule, as far as the passage speaks for its answer.
        """
        self._check_row(row)
        now = self.workspace.snapshot()
        keys, before = answer_keys(now), without_model(now)
        own = passages_of(keys.corpus).of(rows := np.array([row]))
        if passage >= len(own):
            raise ValueError(f"Row {row + 1:,} has no passage {passage + 1:,}.")
        is_given = row in before.rows(name)
        is_refused = before.verdicts(rows)[0, before.codebook.names.index(name)] < 0
        overrules = is_refused if applies else applies is False and is_given and len(own) == 1

        def change(codebook: Codebook) -> Codebook:
            codebook = with_example(codebook, keys, name, int(own[passage]), applies)
            return keys.decide(codebook, [(rows, {name: applies})]) if overrules else codebook

        verb = {True: "Mark an example", False: "Mark a counter-example", None: "Unmark an example"}
        self.workspace.edit(f"{verb[applies]} of {name}", codebook_edit(change))

    def _shown(self, row: int) -> dict[str, int]:
        """An answer's codes, with their sources."""
        self._check_row(row)
        coded = at_hand(self.workspace.snapshot()).assignment
        sources = coded.matrix[[row]].toarray()[0]
        return {coded.codebook.codes[at].name: sources[at] for at in np.flatnonzero(sources)}

    def _check_row(self, row: int) -> None:
        if row >= len(self.workspace.state.table):
            raise ValueError(f"There is no row {row:,}.")

    def _decide(self, row: int, label: str, choices: Choices) -> None:
        self._check_row(row)
        workspace, before = self.workspace, self.workspace.state
        now = workspace.snapshot(before)
        keys, shown = answer_keys(now), in_slot(now, SLOT)

        def change(codebook: Codebook) -> Codebook:
            for name in choices.keys() - set(codebook.names):
                codebook = codebook.with_code(name)
            return keys.decide(codebook, [(np.array([row]), choices)])

        changed = change(before.codebook)
        moves = not isinstance(shown, Held | InSample)
        if shown and moves and has_meaning(now):
            workspace.filter(Held(shown.listing, passing(now, shown), shown.rank(now)))
        elif shown and moves:
            after = workspace.snapshot(CODEBOOK.set(before, changed))
            if len(leaving := np.flatnonzero(passing(now, shown) & ~passing(after, shown))):
                workspace.filter(Reviewed.of(shown, leaving))
        workspace.edit(label, codebook_edit(change, (before.codebook, changed)))


def _marks(now: Snapshot, row: int) -> dict[int, dict[str, bool]]:
    """By passage and code."""
    answer, marks = answer_keys(now).hashes[row].as_py(), dict[int, dict[str, bool]]()
    for code in now.state.codebook.codes:
        for each in code.examples:
            if each.answer == answer:
                marks.setdefault(each.passage, {})[code.name] = each.applies
    return marks
