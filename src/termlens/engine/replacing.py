"""Another table in place of the one being explored."""

from dataclasses import replace

from termlens.engine.cache import Cache, Snapshot
from termlens.engine.fitting import models, on_its_table
from termlens.engine.model import Fits
from termlens.engine.sections import handed_over
from termlens.engine.state import ROLES, State, default_rules
from termlens.engine.table import Table
from termlens.tables.names import same_name


def is_next_delivery(state: State, table: Table) -> bool:
    """Whether a table has at least half of the old one's columns, or the old one half of its.

    The columns of text count only where there are no others, since any table may call one "text".
    """
    old = [name for name in state.table.columns if name not in state.questions]
    texts = {same_name(name, table.columns) for name in state.questions} - {None}
    shared = sum(same_name(name, table.columns) is not None for name in old)
    narrower = min(len(old), len(table.columns) - len(texts))
    return 2 * shared >= narrower if narrower else bool(texts)


def with_table(
    state: State, table: Table, questions: tuple[str, ...], cache: Cache | None = None
) -> State:
    """The word lists, lexicon and codebooks stay, and so does each role whose column is there.

    On the next delivery of the same data the models stay too, frozen. On any other table they
    would score a subject that they were not fitted on.
    """
    related = is_next_delivery(state, table)
    for analysis in state.analyses if related else ():
        state = analysis.recorded(Snapshot(state, cache), state, leaving=True)
    named = {role: name for role in ROLES if (name := getattr(state, role)) is not None}
    roles = {role: same_name(name, table.columns) for role, name in named.items()}
    successors = {old: same_name(old, questions) for old in state.questions}
    roles["text"] = successors[state.text] or questions[0]
    sections = state.sections
    for old, new in (*successors.items(), (state.text, roles["text"])):
        sections = handed_over(sections, old, new or old)
    terms = state.terms
    if terms.min_docs == default_rules(state.language, len(state.table)).min_docs:
        terms = replace(terms, min_docs=default_rules(state.language, len(table)).min_docs)
    state = replace(
        state,
        table=table,
        questions=questions,
        terms=terms,
        sections=sections,
        day_first=state.day_first if related else None,
        **roles,  # type: ignore[arg-type]
    )
    for analysis in state.analyses:
        state = analysis.on_other_table(state, related)
    for model in () if related else models(state):
        state = model.section.map(state, lambda _: Fits())
    return on_its_table(state)
