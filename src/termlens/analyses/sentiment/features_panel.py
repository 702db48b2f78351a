"""The Features panel: what the sentiment is about, and what is said of one feature."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from msgspec import Meta

from termlens.analyses.sentiment.edits import with_settings
from termlens.analyses.sentiment.filters import InGroup
from termlens.analyses.sentiment.messages import FeatureList, FeaturesContent
from termlens.analyses.sentiment.panel import STARRED, coverage, scored_terms
from termlens.analyses.sentiment.results import sentiment
from termlens.analyses.sentiment.settings import SENTIMENT
from termlens.analyses.sentiment.tables import FOLLOW_FEATURE, features
from termlens.analyses.terms.synonyms import suggested_synonyms
from termlens.charts.sentiment import feature_bars
from termlens.engine.basics import weights
from termlens.engine.cache import Snapshot
from termlens.engine.messages import action, records
from termlens.engine.paging import Column, Tables
from termlens.engine.panel import Panel
from termlens.engine.selection import selected
from termlens.engine.state import State
from termlens.sentiment.aggregation import standing_out
from termlens.sentiment.lexicon import fold_term
from termlens.sentiment.mentions import check_feature

CHARTED = 10
MOST_NAMED = 200  # groups, and exported columns
Name = Annotated[str, Meta(max_length=200)]
Names = Annotated[list[Name], Meta(max_length=1000)]

COLUMNS = [
    Column("feature", "Feature"),
    Column("mentions", "Mentions", "count", bar=True),
    Column("documents", "Documents", "count", "Documents that mention it"),
    Column("mean", "Mean", "score", "The mean score of the documents that say something about it"),
    Column("positive", "Positive", "count", "Documents that are positive about it"),
    Column("negative", "Negative", "count", "Documents that are negative about it"),
]
SAID_COLUMNS = [
    Column("term", "Said about it"),
    Column("documents", "Documents", "count", STARRED, bar=True),
    Column("mean", "Mean", "score", "Its mean score here, after negation and the like"),
]


@dataclass(frozen=True)
class FeaturesOptions:
    order: Literal["scored", "negative", "positive"] = "scored"
    synonyms: bool = False


def ranked(table: pd.DataFrame, order: str) -> pd.DataFrame:
    """Features by how often they are scored, or by how far they stand out on one side."""
    if order == "scored":
        return table.sort_values("scored", ascending=False, kind="stable")
    excess = standing_out(table["mean"].to_numpy(), table["effective_base"].to_numpy())
    return table.take(np.argsort(excess if order == "negative" else -excess, kind="stable"))


class FeaturesPanel(Panel[FeaturesOptions]):
    name = "features"
    default_options = FeaturesOptions()

    def render(self, now: Snapshot, options: FeaturesOptions, table: Tables) -> FeaturesContent:
        feature = now.state.feature
        found = ranked(features(now), options.order)
        charted = found.head(CHARTED)
        groups = SENTIMENT.part(now, "groups")
        commonest = ranked(found, "scored")["feature"].tolist()
        listed: FeatureList = {
            "table": table("features", found, COLUMNS, size=10),
            "chart": feature_bars(charted, feature),
            "charted": charted["feature"],
            "weighted": now.state.weight is not None,
            "groups": [{"name": name, "terms": terms} for name, terms in groups.items()],
            "synonyms": suggested_synonyms(now, commonest) if options.synonyms else None,
            "columns": SENTIMENT.part(now, "columns"),
        }
        content: FeaturesContent = {"coverage": coverage(now), "feature": feature, "found": listed}
        if feature is not None:
            rows = selected(now, FOLLOW_FEATURE)
            summary = sentiment(now).summary_in(rows, weights(now))
            content["about"] = {
                "mean": summary["mean"]["all"],
                "base": records(summary.loc[["all"]])[0],
                "documents": records(summary["documents"]),
                **scored_terms(now, table, SAID_COLUMNS, size=6),
            }
        return content

    @action
    def pick(
        self, feature: Name | None, side: Literal["positive", "negative"] | None = None
    ) -> None:
        """Score everything for one feature, and perhaps list only one side of it."""
        if feature is not None:
            check_feature(feature)
        chosen = [InGroup(side)] if side else []
        self.workspace.filter(*chosen, without=FOLLOW_FEATURE, feature=feature)

    @action(edits=True)
    def set_group(self, name: Name, terms: Names, old_name: Name | None = None) -> None:
        """Make or change a group. A group among the ``terms`` gives its members."""
        title = name.strip()
        if not title:
            raise ValueError("Give the group a name, such as “staff”.")

        def change(state: State) -> State:
            groups = dict(SENTIMENT.of(state).groups)
            if title in groups and title not in (old_name, *terms):
                raise ValueError(f"There is already a group named “{title}”. Choose another name.")
            listed = [term.strip() for term in terms if term.strip()]
            others = {other: each for other, each in groups.items() if other != old_name}
            members = [member for term in listed for member in others.get(term, [fold_term(term)])]
            if not members:
                raise ValueError("Give the group at least one word or phrase.")
            others[title] = check_feature(dict.fromkeys(members))
            columns = [title if each == old_name else each for each in SENTIMENT.of(state).columns]
            state = _named(state, others, columns)
            return (
                replace(state, feature=title) if old_name and state.feature == old_name else state
            )

        self.workspace.edit(f"Group features as “{title}”", change)

    @action(edits=True)
    def remove_group(self, name: Name) -> None:
        def change(state: State) -> State:
            groups = {
                other: terms for other, terms in SENTIMENT.of(state).groups.items() if other != name
            }
            state = _named(
                state, groups, [each for each in SENTIMENT.of(state).columns if each != name]
            )
            return replace(state, feature=None) if state.feature == name else state

        self.workspace.edit(f"Ungroup “{name}”", change)

    @action(edits=True)
    def set_columns(self, features: Names, on: bool) -> None:
        """Add the scores of some features to exports, each as a column, or take them out."""

        def change(state: State) -> State:
            old = SENTIMENT.of(state).columns
            for feature in features:
                check_feature(SENTIMENT.of(state).groups.get(feature, feature))
            columns = [*old, *features] if on else [each for each in old if each not in features]
            return _named(state, SENTIMENT.of(state).groups, columns)

        subject = f"“{features[0]}”" if len(features) == 1 else f"{len(features)} features"
        self.workspace.edit(f"{'Add' if on else 'Remove'} the column for {subject}", change)


def _named(state: State, groups: dict[str, tuple[str, ...]], columns: list[str]) -> State:
    distinct = tuple(dict.fromkeys(columns))
    if max(len(groups), len(distinct)) > MOST_NAMED:
        raise ValueError(f"Keep to {MOST_NAMED} groups and {MOST_NAMED} feature columns.")
    return with_settings(state, groups=groups, columns=distinct)
