"""Another table in place of the one being explored."""

from dataclasses import replace

from termlens.analyses.drivers.settings import DriversSettings
from termlens.engine.state import ROLES, State, default_rules
from termlens.engine.table import Table, same_name


def with_table(state: State, table: Table) -> State:
    """The word lists, lexicon and codebook stay, and so does each role whose column is there.

    A table with every role's column is the next delivery of the same data, so stored models
    stay too. In any other table they would score a subject that they were not fitted on.
    The language is checked afresh, since overruling that check spoke of the old text only.
    """
    named = {role: name for role in ROLES if (name := getattr(state, role)) is not None}
    roles = {role: same_name(name, table.columns) for role, name in named.items()}
    is_next_delivery = all(roles.values()) and set(state.drivers.recipe.controls) <= {
        *table.columns
    }
    roles["text"] = roles["text"] or table.likeliest_text()
    questions = filter(None, (same_name(name, table.columns) for name in state.questions))
    terms = state.terms
    if terms.min_docs == default_rules(state.language, len(state.table)).min_docs:
        terms = replace(terms, min_docs=default_rules(state.language, len(table)).min_docs)
    state = replace(state, sentiment=replace(state.sentiment, check_language=True))
    moved = replace(state, table=table, questions=tuple(questions), terms=terms, **roles)  # type: ignore[arg-type]
    if is_next_delivery:
        return moved
    return replace(
        moved,
        day_first=None,
        drivers=DriversSettings(),
        topics=replace(state.topics, kept=None, kept_clusters=None, saved=False),
        coding=replace(state.coding, accepted=False),
    )
