"""What the explorer fits drivers on: the outcome's target, the controls and the predictors."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from termlens.core.arrays import Bools
from termlens.selection.study import fewest_documents
from termlens.sentiment.categories import count_categories
from termlens.text.counts import count_terms
from termlens.text.rules import TermRules
from termlens.topics.model import TopicModel
from termlens.workspace.basics import corpus, has_text, term_counts
from termlens.workspace.codes.results import assignment
from termlens.workspace.drivers.settings import Recipe, Source, Target
from termlens.workspace.results import Snapshot, derived
from termlens.workspace.sentiment.results import overall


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


def topic_model(now: Snapshot, recipe: Recipe) -> TopicModel | None:
    from termlens.workspace.topics.results import fitted

    return fitted(now).model if "topics" in recipe.predictors else None


def predictor_table(
    now: Snapshot, sources: tuple[Source, ...], topics: TopicModel | None
) -> pd.DataFrame:
    """The predictors other than words, named as the panel shows them."""
    texts = corpus(now)
    parts = [_listed(now, source).set_axis(texts.index) for source in sources if source != "topics"]
    if topics is not None:
        parts.append(_topic_scores(topics, topics.transform(texts)))
    return pd.concat([pd.DataFrame(index=texts.index), *parts], axis="columns")


def refittable_predictors(now: Snapshot, recipe: Recipe) -> Callable[[Bools], pd.DataFrame]:
    """The predictors for some training rows: topics are found again without the held-out ones."""
    topics = topic_model(now, recipe)
    whole = predictor_table(now, recipe.predictors, topics)
    if topics is None:
        return lambda _: whole
    from termlens.topics.fitting import fit_topics

    texts, rules, options = corpus(now), now.state.terms, now.part("topics.options")

    def for_rows(training: Bools) -> pd.DataFrame:
        if training.all():
            return whole
        others = whole.iloc[:, : -len(topics)]
        model = fit_topics(count_terms(texts.take(np.flatnonzero(training)), rules), options).model
        return pd.concat([others, _topic_scores(model, model.transform(texts))], axis="columns")

    return for_rows


def _topic_scores(model: TopicModel, scores: pd.DataFrame) -> pd.DataFrame:
    names = [f"Topic {topic + 1}: {model.label(topic)}" for topic in range(len(model))]
    return scores.set_axis(names, axis="columns")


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
