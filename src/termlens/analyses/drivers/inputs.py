"""What the explorer fits drivers on: the outcome's target, the controls and the predictors."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from termlens.analyses.codes.results import assignment
from termlens.analyses.compare.columns import MOST_UNBANDED, column_values
from termlens.analyses.drivers.settings import Recipe, Source, Target
from termlens.analyses.drivers.themes import Themes
from termlens.analyses.sentiment.results import overall
from termlens.core.arrays import Bools
from termlens.drivers.study import fewest_documents
from termlens.engine.basics import corpus, has_text, term_counts
from termlens.engine.cache import Snapshot, derived
from termlens.sentiment.categories import count_categories
from termlens.text.counts import count_terms
from termlens.text.rules import TermRules

THEMES = frozenset({"topics", "clusters"})


def outcome_name(now: Snapshot) -> str:
    if (name := now.state.outcome) is None:
        raise ValueError(
            "There is no outcome yet. Choose one in the Drivers panel, or pass outcome=."
        )
    return name


@derived
def target_levels(now: Snapshot) -> tuple[str, ...]:
    target: Target | None = now.part("drivers.target")
    return target.levels if target and target.outcome == now.state.outcome else ()


def control_names(now: Snapshot, recipe: Recipe) -> list[str]:
    """The columns controlled for. The outcome never controls for itself."""
    by = now.state.by if recipe.control_by else None
    names = dict.fromkeys([by, *recipe.controls])
    return [name for name in names if name is not None and name != now.state.outcome]


def numbered_groups(now: Snapshot, recipe: Recipe) -> list[str]:
    """The ``by`` column, if it is a control whose few numbers stand for groups and not amounts."""
    if not recipe.control_by or (by := now.state.by) is None or by == now.state.outcome:
        return []
    labels = column_values(now, by).labels.to_series()
    numbered = 2 < len(labels) <= MOST_UNBANDED and pd.to_numeric(labels, "coerce").notna().all()
    return [by] if numbered else []


def columns_named(now: Snapshot, names: list[str]) -> pd.DataFrame:
    table = now.state.table
    if absent := [name for name in names if name not in table.columns]:
        raise ValueError(
            f"The drivers model controls for {absent[0]!r}, which is not a column here. "
            "Add that column, or fit the model without it."
        )
    return pd.DataFrame({name: table.column(name).array for name in names}, table.frame.index)


def candidate_rules(now: Snapshot, recipe: Recipe) -> TermRules:
    """The explorer's term rules, limited to the terms common enough to be judged."""
    rules = now.state.terms
    limit = min(rules.max_terms or recipe.max_terms, recipe.max_terms)
    rules = replace(rules, max_terms=limit, weighting=recipe.weighting)
    if not recipe.words:
        return rules
    least = fewest_documents(int(has_text(now).sum()))
    sizes = term_counts(now).n_documents
    return replace(rules, min_docs=least) if sizes.min() < least <= sizes.max() else rules


def themes(now: Snapshot, recipe: Recipe) -> Themes | None:
    """The explorer's topics and clusters, if the recipe uses either."""
    if not THEMES.intersection(recipe.predictors):
        return None
    from termlens.analyses.topics.results import clusters, topics

    return Themes.of(topics(now), clusters(now) if "clusters" in recipe.predictors else None)


def predictor_table(
    now: Snapshot, sources: tuple[Source, ...], found: Themes | None
) -> pd.DataFrame:
    """The predictors other than words, named as the panel shows them."""
    texts = corpus(now)
    parts = [_listed(now, each).set_axis(texts.index) for each in sources if each not in THEMES]
    parts += [found.table(texts, sources)] if found else []
    return pd.concat([pd.DataFrame(index=texts.index), *parts], axis="columns")


def refittable_predictors(now: Snapshot, recipe: Recipe) -> Callable[[Bools], pd.DataFrame]:
    """The predictors for some training rows: topics are found again without the held-out ones."""
    others, current = predictor_table(now, recipe.predictors, None), themes(now, recipe)
    if current is None:
        return lambda _: others
    from termlens.topics.fitting import fit_topics

    texts, rules, options = corpus(now), now.state.terms, now.part("topics.options")

    def found_in(rows: Bools) -> Themes:
        topics = fit_topics(count_terms(texts.take(np.flatnonzero(rows)), rules), options)
        k = len(current.cluster_names)
        return Themes.of(topics, topics.clusters(k, method="kmeans") if k else None)

    def for_rows(training: Bools) -> pd.DataFrame:
        found = current if training.all() else found_in(training)
        return pd.concat([others, found.table(texts, recipe.predictors)], axis="columns")

    return for_rows


def _listed(now: Snapshot, source: Source) -> pd.DataFrame:
    if source == "categories":
        return count_categories(corpus(now), now.state.categories).add_prefix("Category: ")
    if source == "codes":
        return assignment(now).indicators.add_prefix("Code: ")
    phrases = overall(now).contributions
    sides = {"Positive phrases": phrases["points"] > 0, "Negative phrases": phrases["points"] < 0}
    size = len(corpus(now))
    return pd.DataFrame(
        {
            name: np.bincount(phrases["document"][side], minlength=size)
            for name, side in sides.items()
        }
    )
