"""The row counts and settings that a report or a workbook was made with."""

from collections.abc import Collection

import pandas as pd

from termlens.analyses.drivers import results as drivers
from termlens.analyses.topics import outputs as topic_outputs
from termlens.analyses.topics import results as topics
from termlens.engine.basics import has_text
from termlens.engine.project.contents import RELEASE
from termlens.engine.state import State
from termlens.export.results import Results
from termlens.text.languages import LANGUAGES
from termlens.text.rules import TermRules

LISTED, LONGEST = 40, 80
ROLE_LABELS = {
    "text": "Text column",
    "outcome": "Outcome",
    "by": "Groups",
    "date": "Date",
    "rating": "Rating",
    "weight": "Survey weight",
    "id": "Row id",
}
KEPT = "the stored model, not fitted again on these rows"


def row_counts(results: Results) -> str:
    return f"{has_text(results.now).sum():,} of {len(results.state.table):,} rows have text."


def settings(results: Results) -> pd.DataFrame:
    """``Setting`` and ``Value``, leaving out what is not in use."""
    state = results.state
    rows = {
        "Made with": RELEASE,
        "Rows": row_counts(results),
        "About the table": state.table.frame.attrs.get("note"),
        **{label: getattr(state, role) for role, label in ROLE_LABELS.items()},
        **_term_settings(state.terms),
        **_sentiment_settings(state),
        **_model_settings(results),
    }
    filled = [(name, str(value)) for name, value in rows.items() if value]
    return pd.DataFrame(filled, columns=["Setting", "Value"])


def _some(entries: Collection[str]) -> str:
    shown = ", ".join(entry[:LONGEST] for entry in list(entries)[:LISTED])
    return f"{shown} and {len(entries) - LISTED:,} more" if len(entries) > LISTED else shown


def _term_settings(rules: TermRules) -> dict[str, object]:
    stops = rules.stop_words
    return {
        "Language": LANGUAGES.get(rules.language, rules.language),
        "Stop words": "the built-in list" if stops == "default" else _some(stops or ["none"]),
        "Added stop words": _some(rules.extra_stop_words),
        "Phrases": _some(rules.phrases),
        "Merged terms": _some([f"{old} → {new}" for old, new in rules.recodes.items()]),
        "Stemming": rules.stemming,
        "Kept unstemmed": _some(rules.unstemmed),
        "Words in a term, at most": rules.ngrams,
        "Documents with a term, at least": rules.min_docs,
        "Uses of a term, at least": rules.min_count,
        "Terms, at most": rules.max_terms,
        "Term weighting": rules.weighting,
    }


def _sentiment_settings(state: State) -> dict[str, object]:
    lexicon = state.lexicon
    return {
        "Lexicon": f"{lexicon.base or 'your own'}, {len(lexicon):,} entries",
        "Lexicon entries added or changed": lexicon.base and _some(sorted(lexicon.changes.terms)),
        "Lexicon entries removed": _some(sorted(lexicon.removed)),
        "Sentiment rules": state.sentiment.rules,
        "Document score": state.sentiment.aggregate,
        "Categories": _some(state.categories.lists),
    }


def _model_settings(results: Results) -> dict[str, object]:
    state, now = results.state, results.now
    rows: dict[str, object] = {}
    if (kept := drivers.kept(now)) or state.outcome:
        recipe = kept.recipe if kept else state.drivers.recipe
        method = f"{recipe.method.replace('_', ' ')}, tuned by {recipe.tuning}"
        rows["Drivers"] = f"{method}; {KEPT}" if kept else method
        rows["Other predictors"] = _some(recipe.predictors)
    if topic_outputs.in_use(now):
        asked = f"{state.topics.options.n} topics, {state.topics.n_clusters} clusters"
        rows["Topics"] = KEPT if topics.kept(now) else asked
    rows["Codes"] = _some(state.codebook.names)
    if state.coding.accepted and state.coding.coder:
        rows["Coder"] = f"{state.coding.coder.model}, at {state.coding.accuracy:.0%} accuracy"
    return rows
