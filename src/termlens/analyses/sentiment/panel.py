"""The Sentiment panel: the spread of scores, the terms behind them, and their agreement."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from msgspec import Meta

from termlens.analyses.sentiment import filters, messages
from termlens.analyses.sentiment.arithmetic import by_document, score_steps, side_steps
from termlens.analyses.sentiment.edits import base_choices, with_settings
from termlens.analyses.sentiment.filters import RATING, ROW, SCORE, SCORED_TERM, Group, Side
from termlens.analyses.sentiment.results import (
    agreement_in,
    language_notes,
    sentiment,
)
from termlens.analyses.sentiment.settings import SENTIMENT
from termlens.charts.sentiment import bin_centres, rating_bars, score_histogram
from termlens.core.bases import SMALL_BASE
from termlens.core.errors import on_screen
from termlens.engine.basics import corpus, weights
from termlens.engine.cache import Snapshot
from termlens.engine.filters import in_slot
from termlens.engine.meaning import sentence_model
from termlens.engine.messages import action, records
from termlens.engine.paging import LONG_PAGE, Column, Tables
from termlens.engine.panel import Panel
from termlens.engine.selection import selected
from termlens.sentiment.built_ins import default_for
from termlens.text.languages import name_of
from termlens.text.repair import repair

OPENING_CHARACTERS = 120
Finite = Annotated[float, Meta(ge=-1e300, le=1e300)]

STARRED = f"* marks an effective base under {SMALL_BASE}."
WEIGHTED = Column("weighted_base", "Weighted", "count", "The count under the weights")
GROUP_COLUMNS = [
    Column("name", "Documents"),
    Column("documents", "Count", "count", STARRED),
    Column("share", "Share", "percent"),
    Column("mean", "Mean", "score"),
]
TERM_COLUMNS = [
    Column("term", "Sentiment term"),
    Column("score", "Base", "score", "Its score in the lexicon, or from a rule such as “too”"),
    Column("count", "Count", "count", bar=True),
    Column("documents", "Documents", "count", STARRED),
    Column("mean", "Mean", "score", "Its mean score in this text, after negation and the like"),
    Column("total", "Total", "score", "The sum of its scores in this text", bar=True),
]
DOCUMENT_COLUMNS = [
    Column("row", "Row", "count"),
    Column("score", "Score", "score"),
    Column("positive_sum", "Sum +", "score", "The sum of the positive phrases"),
    Column("positive_mean", "Mean +", "score", "The mean of the positive phrases"),
    Column("negative_sum", "Sum −", "score", "The sum of the negative phrases"),
    Column("negative_mean", "Mean −", "score", "The mean of the negative phrases"),
    Column("phrases", "Phrases", "count"),
]
PART_COLUMNS = [
    Column("lexicon_score", "Words", "score", "The lexicon's score alone"),
    Column("meaning_score", "Meaning", "score", "The sentence model's score alone"),
]
LEVEL_COLUMNS = [
    Column("rating", "Rating"),
    Column("documents", "Scored documents", "count", STARRED, bar=True),
    Column("mean", "Mean score", "score"),
]


@dataclass(frozen=True)
class SentimentOptions:
    view: Literal["summary", "documents", "agreement"] = "summary"


def coverage(now: Snapshot) -> messages.Coverage:
    """What must be said about the lexicon, before any score."""
    scored, unscored = language_notes(now)
    notes = scored + unscored
    if sentence_model(now) is not None and now.state.feature is not None:
        notes.append("Scores about a feature are the lexicon's alone, without the sentence model.")
    if not now.state.lexicon.sentiment and sentence_model(now) is None:
        language = name_of(now.state.language)
        none_built_in = f", and none is built in for {language}" * (
            default_for(now.state.language) is None
        )
        notes.append(
            f"The lexicon has no sentiment terms yet{none_built_in}. Click a word in a document "
            "to score it, import or paste a list in the Lexicon panel, or turn on Meaning."
        )
    return {"notes": notes}


def scored_terms(
    now: Snapshot, table: Tables, columns: list[Column], size: int
) -> messages.ScoredTerms:
    """The terms behind the selected documents' scores, and the one that is picked."""
    picked = in_slot(now, SCORED_TERM)
    terms = sentiment(now).terms_in(selected(now, (SCORED_TERM,)), weights(now))
    return {
        "terms": table("sentiment terms", terms, columns, size=size),
        "term": picked.term if isinstance(picked, filters.HasScoredTerm) else None,
        "weighted": now.state.weight is not None,
    }


class SentimentPanel(Panel[SentimentOptions]):
    name = "sentiment"
    default_options = SentimentOptions()

    def render(
        self, now: Snapshot, options: SentimentOptions, table: Tables
    ) -> messages.SentimentContent:
        content: messages.SentimentContent = {
            "coverage": coverage(now),
            "base": now.state.lexicon.base,
            "bases": base_choices(),
            "rules": SENTIMENT.part(now, "rules"),
            "aggregate": SENTIMENT.part(now, "aggregate"),
            "feature": now.state.feature,
            "weighted": now.state.weight is not None,
        }
        if options.view == "summary":
            return content | {"summary": _summary(now, table)}
        if options.view == "documents":
            return content | {"documents": _documents(now, table)}
        return content | {"agreement": _agreement(now, table)}

    @action
    def pick_scores(self, low: Finite, high: Finite) -> None:
        """Select the bars of the histogram that a brush from ``low`` to ``high`` touches."""
        ends = bin_centres(np.clip(sorted([low, high]), -100, 100))
        self.workspace.filter(filters.InBins(*map(int, ends)))

    @action
    def pick_group(self, group: Group) -> None:
        self.workspace.toggle(filters.InGroup(group))

    @action
    def pick_term(self, term: Annotated[str, Meta(min_length=1, max_length=500)]) -> None:
        self.workspace.toggle(filters.HasScoredTerm(term))

    @action
    def pick_row(self, row: int) -> None:
        """``row`` counts from 1, as on screen."""
        self.workspace.toggle(filters.ScoredRow(row - 1))

    @action
    def pick_rating(
        self, name: Annotated[str, Meta(max_length=500)], low: float, high: float
    ) -> None:
        if (column := self.workspace.state.rating) is not None:
            self.workspace.toggle(filters.Rated(column, name, low, high))

    @action
    def pick_queue(self, side: Side) -> None:
        self.workspace.toggle(filters.FarFromRating(side))

    @action(edits=True)
    def set_rules(self, rules: Literal["context", "basic"]) -> None:
        self.workspace.edit(f"Use the {rules} rules", lambda old: with_settings(old, rules=rules))

    @action(edits=True)
    def set_aggregate(self, aggregate: Literal["mean", "minmax"]) -> None:
        label = f"Score documents by their {'mean' if aggregate == 'mean' else 'extremes'}"
        self.workspace.edit(label, lambda old: with_settings(old, aggregate=aggregate))


def _summary(now: Snapshot, table: Tables) -> messages.SummaryView:
    scores, rows = sentiment(now), selected(now, (SCORE,))
    picked = in_slot(now, SCORE)
    groups = scores.summary_in(rows, weights(now)).reset_index()
    groups = groups[(groups["group"] != "balanced") | (groups["documents"] > 0)]
    groups.insert(0, "name", groups["group"].map(filters.GROUPS))
    columns = list(GROUP_COLUMNS)
    if (weight := weights(now)) is not None:
        columns.insert(2, WEIGHTED)
        weight = weight[rows]
    chosen = selected(now)[rows] if picked else None
    return {
        "groups": table("sentiment summary", groups, columns),
        "group": picked.group if isinstance(picked, filters.InGroup) else None,
        "histogram": score_histogram(scores.scores[rows], weight, chosen),
        **scored_terms(now, table, TERM_COLUMNS, size=12),
    }


def _documents(now: Snapshot, table: Tables) -> messages.DocumentsView:
    scores, rows = sentiment(now), np.flatnonzero(selected(now, (ROW,)))
    frame = scores.documents.iloc[rows].reset_index(drop=True)
    frame.insert(0, "row", rows + 1)
    columns = [
        *DOCUMENT_COLUMNS[:2],
        *(PART_COLUMNS if scores.tones else ()),
        *DOCUMENT_COLUMNS[2:],
    ]
    page = table("document scores", frame, columns, size=LONG_PAGE, of_rows=True)
    listed = pd.DataFrame(page["rows"])
    shown = listed["row"].to_numpy() - 1
    phrases = dict(zip(shown.tolist(), by_document(scores.phrases_in(shown), shown), strict=True))

    def details(row: int) -> dict[str, Any]:
        own = phrases[row]
        steps = {"score": score_steps(scores, row, own)}
        return {
            "text": repair(corpus(now).text(row)[:OPENING_CHARACTERS]),
            "steps": steps | side_steps(own),
        }

    added = pd.DataFrame(map(details, shown.tolist()), index=listed.index)
    page["rows"] = listed.join(added)
    picked = in_slot(now, ROW)
    return {"table": page, "row": picked.row + 1 if isinstance(picked, filters.ScoredRow) else None}


def _agreement(now: Snapshot, table: Tables) -> messages.AgreementView:
    rating, picked = now.state.rating, in_slot(now, RATING)
    columns = [name for name in now.state.table.named("number", "category") if name != rating]
    content: messages.AgreementView = {
        "rating": rating,
        "columns": [*filter(None, [rating]), *columns],
    }
    if rating is None:
        return content
    rows = selected(now, (RATING,))
    try:
        found = agreement_in(now, rows)
    except ValueError as error:
        return content | {"problem": on_screen(error).replace("rating", f"“{rating}”", 1)}
    queues: list[messages.Queue] = [
        {
            "side": side,
            "label": label,
            "documents": (filters.FarFromRating(side).mask(now) & rows).sum(),
            "picked": picked == filters.FarFromRating(side),
        }
        for side, label in filters.SIDES.items()
    ]
    level_columns = LEVEL_COLUMNS if weights(now) is None else [*LEVEL_COLUMNS, WEIGHTED]
    result: messages.Correlation = {
        "pearson": found.pearson,
        "documents": found.documents,
        "unscored": found.unscored,
        "notes": found.notes,
        "chart": rating_bars(found.levels, rating),
        "levels": table("score by rating", found.levels, level_columns),
        "bars": records(found.levels),
        "level": picked.name if isinstance(picked, filters.Rated) else None,
        "queues": queues,
    }
    return content | {"result": result}
