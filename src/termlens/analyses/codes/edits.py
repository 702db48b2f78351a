"""Edits to the codes that touch more than the codebook alone."""

from dataclasses import replace

from termlens.coding.codebook import Codebook
from termlens.coding.codeframe import LONGEST_NAME, Code
from termlens.engine.state import State


def with_new_code(codebook: Codebook, code: Code) -> Codebook:
    """Add a drafted code, numbering its name if that is taken."""
    name, number = code.name, 1
    while name in codebook.names:
        number += 1
        name = f"{code.name:.{LONGEST_NAME - 4}} {number}"
    return codebook.with_code(name, code.rule, code.group, code.description)


def with_saved_code(state: State, code: Code, was: str | None) -> State:
    """Add a code, or change the one that ``was`` named so. The coder follows a new name."""
    codebook, coding = state.codebook, state.coding
    if was is None:
        return replace(state, codebook=replace(codebook, codes=(*codebook.codes, code)))
    codebook = codebook.renamed(was, code.name).with_code(
        code.name, code.rule, code.group, code.description
    )
    if coding.coder is not None and was != code.name:
        coding = replace(coding, coder=coding.coder.renamed(was, code.name))
    return replace(state, codebook=codebook, coding=coding)
