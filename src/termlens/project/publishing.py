"""What of a project must not reach the visitors of a published app."""

from collections import defaultdict
from dataclasses import replace
from itertools import count

from termlens.coding.keys import id_labels
from termlens.engine.fitting import models
from termlens.engine.model import Fits
from termlens.engine.state import State
from termlens.engine.table import Table

STAND_IN = "row number"


def with_numbers_for_ids(state: State) -> State:
    """Hand codes name their rows by id. Numbering the ids keeps the codes and hides the ids."""
    if (name := state.id) is None:
        return state
    numbers: dict[str, str] = defaultdict(map(str, count(1)).__next__)
    labels = id_labels(state.table.column(name)).to_pylist()
    column = next(each for n in count() if (each := STAND_IN + "_" * n) not in state.table.frame)
    frame = state.table.frame.assign(**{column: [label and numbers[label] for label in labels]})
    for analysis in state.analyses:
        state = analysis.with_ids(state, numbers.__getitem__)
    served = (*(each for each in state.table.columns if each != name), column)
    return replace(state, table=Table(frame, served, state.table.name), id=column)


def without_selection_words(state: State) -> State:
    """The words of a saved selection may name the values of any column."""
    words = "a saved selection"

    def unnamed(old: Fits) -> Fits:
        fits = (
            replace(fit, basis=replace(fit.basis, selection=fit.basis.selection and words))
            for fit in old.fits
        )
        return replace(old, scope=old.scope and replace(old.scope, words=words), fits=tuple(fits))

    for model in models(state):
        state = model.section.map(state, unnamed)
    return state
