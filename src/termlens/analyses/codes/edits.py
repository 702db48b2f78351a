"""Edits to the codes that touch more than the codebook alone."""

from collections.abc import Callable
from dataclasses import replace

from termlens.analyses.codes.settings import CODING
from termlens.coding.answers import AnswerKeys
from termlens.coding.assignment import combine_codes
from termlens.coding.codebook import Codebook
from termlens.coding.codeframe import LONGEST_NAME, Code
from termlens.coding.matching import Merges
from termlens.engine.state import CODEBOOK, State


def with_new_code(codebook: Codebook, code: Code) -> Codebook:
    """Add a drafted code, numbering its name if that is taken."""
    name, number = code.name, 1
    while name in codebook.names:
        number += 1
        name = f"{code.name:.{LONGEST_NAME - 4}} {number}"
    return codebook.with_code(name, code.rule, code.group, code.description)


def with_saved_code(state: State, code: Code, was: str | None) -> State:
    """Add a code, or change the one that ``was`` named so. The coder follows a new name."""
    codebook = state.codebook
    if was is None:
        return CODEBOOK.set(state, replace(codebook, codes=(*codebook.codes, code)))
    codebook = codebook.renamed(was, code.name)
    codebook = codebook.with_code(code.name, code.rule, code.group, code.description)
    return CODING.set(CODEBOOK.set(state, codebook), CODING.of(state).renamed(was, code.name))


def with_combined_codes(state: State, code: Code, into: str, keys: AnswerKeys) -> State:
    """Fold a code into another, which also gets the answers that the coder gives it."""
    for name in (code.name, into):
        state.codebook.code(name)
    codebook = state.codebook.with_code(code.name, code.rule, description=code.description)
    codebook = combine_codes(codebook, [code.name], into, keys, Merges(state.terms))
    return CODING.set(CODEBOOK.set(state, codebook), CODING.of(state).combining(code.name, into))


def codebook_edit(
    change: Callable[[Codebook], Codebook], known: tuple[Codebook, Codebook] | None = None
) -> Callable[[State], State]:
    """An edit of the state. ``known`` is a codebook and what ``change`` has already made of it."""

    def edit(state: State) -> State:
        if known is not None and state.codebook is known[0]:
            return CODEBOOK.set(state, known[1])
        return CODEBOOK.set(state, change(state.codebook))

    return edit
