"""The term list, suggestions for it and words in context, for the selected documents."""

from typing import Literal

import numpy as np
import pandas as pd

from termlens.compare.estimates import column_shares
from termlens.core.arrays import Bools, Floats, Ints, divide
from termlens.core.matrices import presence
from termlens.core.progress import report
from termlens.core.tallies import column_counts
from termlens.engine.basics import corpus, term_counts, weights
from termlens.engine.cache import Snapshot, derived
from termlens.engine.selection import TERM, active_filters, selected
from termlens.text.names import suggest_names
from termlens.text.phrases import count_sequences, suggest_phrases
from termlens.text.repair import repair
from termlens.text.tokens import SENTENCE

Ranking = Literal["count", "association"]
Side = Literal["table", "before", "after"]

PHRASE = "HasPhrase"
OWN_SLOTS = (TERM, PHRASE)  # filled by clicks in the Terms panel, which must not filter itself
CONTEXT = 9  # words on each side
WIDEST = 90  # characters on each side


def _narrowed(now: Snapshot) -> Bools | None:
    return selected(now, OWN_SLOTS) if active_filters(now, OWN_SLOTS) else None


@derived
def term_list(now: Snapshot) -> pd.DataFrame:
    """``term``, ``count``, ``documents`` and, if weighted, ``share``; indexed by column."""
    counts, rows = term_counts(now), _narrowed(now)
    table = counts.table[["term", "count", "documents"]]
    if rows is not None:
        totals, documents = column_counts(counts.matrix, np.flatnonzero(rows))
        table = table.assign(count=totals, documents=documents)
    if (weight := weights(now)) is not None:
        table = table.assign(share=column_shares(counts.matrix, weight, selected(now, OWN_SLOTS)))
    totals = table["count"].to_numpy()
    return table.iloc[np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]]


def term_means(now: Snapshot, columns: Ints, values: Floats) -> tuple[Floats, float]:
    """The mean of ``values`` over the selected documents with each term, and over all of them."""
    weight = weights(now)
    counted = selected(now, OWN_SLOTS) * np.isfinite(values) * (1.0 if weight is None else weight)
    has_term = presence(term_counts(now).matrix[:, columns]).T
    totals = np.where(counted > 0, values, 0) * counted
    return divide(has_term @ totals, has_term @ counted), float(divide(totals.sum(), counted.sum()))


@derived
def _suggested(now: Snapshot, kind: Ranking | Literal["names"]) -> pd.DataFrame:
    texts, rules = corpus(now), now.state.terms
    report("Looking for phrases…")
    return (
        suggest_names(texts, rules) if kind == "names" else suggest_phrases(texts, rules, by=kind)
    )


@derived
def phrase_list(now: Snapshot, kind: Ranking | Literal["names"]) -> pd.DataFrame:
    """Phrases or names suggested by all of the text, counted in the selected documents."""
    table, rows, texts = _suggested(now, kind), _narrowed(now), corpus(now)
    if rows is None:
        return table
    phrases = [[*map(texts.word_id, each.split(" "))] for each in table["phrase"].tolist()]
    if rows.mean() < 0.5:
        table = table.assign(**count_sequences(texts, phrases, np.flatnonzero(rows)))
    else:  # the rest is quicker to search
        rest = count_sequences(texts, phrases, np.flatnonzero(~rows))
        table = table.assign(**{name: table[name] - counts for name, counts in rest.items()})
    table = table[table["count"] > 0]
    return (
        table
        if kind == "association"
        else table.sort_values("count", ascending=False, kind="stable")
    )


@derived
def misspellings(now: Snapshot) -> pd.DataFrame:
    from termlens.text.spelling import suggest_spellings

    texts, rules = corpus(now), now.state.terms
    report("Checking spellings…")
    return suggest_spellings(texts, rules)


@derived
def matches(now: Snapshot, side: Side) -> tuple[Ints, Ints]:
    """The first and last token of each highlighted match in the selected documents."""
    texts, rows = corpus(now), selected(now)
    found = (each.highlights(now, np.flatnonzero(rows)) for each in active_filters(now))
    runs = [(each.first, each.last) for each in found if each is not None]
    first, last = np.hstack([np.empty((2, 0), np.int64), *runs]).astype(np.int64)
    first, last = first[first <= last], last[first <= last]
    first, distinct = np.unique(first, return_index=True)
    listed = rows[texts.rows_of(first)]
    first, last = first[listed], last[distinct][listed]
    if side == "table":
        return first, last
    # By the neighbouring word, commonest first; one in another sentence is no neighbour.
    edge, beside = (
        (first - 1, first - 1) if side == "before" else (last, (last + 1) % len(texts.ids))
    )
    words = np.where(texts.marks[edge] & SENTENCE, 0, texts.words_at(beside) + 1)
    order = np.lexsort((words, -np.bincount(words)[words] * (words > 0)))
    return first[order], last[order]


def in_context(now: Snapshot, first: Ints, last: Ints) -> pd.DataFrame:
    """``row``, ``before``, ``match`` and ``after`` for some runs of tokens."""
    texts = corpus(now)
    rows = texts.rows_of(first)
    wide = (
        np.maximum(first - CONTEXT, texts.offsets[rows]),
        np.minimum(last + CONTEXT, texts.offsets[rows + 1] - 1),
    )
    starts, ends = texts.spans(np.concatenate([first, wide[0]]), np.concatenate([last, wide[1]]))
    strings = {row: texts.text(row) for row in set(rows.tolist())}
    lines = [
        (
            row + 1,
            repair(text[max(left, start - WIDEST) : start]),
            repair(text[start:end][: 2 * WIDEST]),
            repair(text[end : min(right, end + WIDEST)]),
        )
        for row, start, left, end, right in zip(
            rows.tolist(), *np.split(starts, 2), *np.split(ends, 2), strict=True
        )
        for text in [strings[row]]
    ]
    return pd.DataFrame(lines, columns=["row", "before", "match", "after"])
