"""The document browser: the selected documents, highlighted, a page at a time."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from textwrap import shorten
from typing import Annotated, Any, cast

import numpy as np
import pandas as pd
from msgspec import Meta

from termlens.analyses.sentiment.arithmetic import by_document, score_steps
from termlens.analyses.sentiment.edits import ListName
from termlens.analyses.sentiment.results import sentiment
from termlens.core.arrays import Floats, Ints
from termlens.core.errors import on_screen
from termlens.engine.basics import corpus
from termlens.engine.cache import Snapshot, derived
from termlens.engine.filters import Highlights
from termlens.engine.messages import Count, action
from termlens.engine.ordering import orders, page_of_rows
from termlens.engine.paging import Tables
from termlens.engine.panel import Panel
from termlens.engine.passages import READING_PAGE, Marked, mark_up
from termlens.engine.selection import active_filters, listed_rows
from termlens.sentiment.by_language import lexicon_for
from termlens.sentiment.forms import runs_of
from termlens.sentiment.wildcards import is_stem
from termlens.text.tokens import words_of
from termlens.widgets.messages import Document, DocumentsContent, Entry, Reading, Text

PAGE_SIZE = 20
LONGEST_CELL = 2000
MOST_AROUND = 12  # words of a highlight in which to look for entries

Picked = Annotated[str, Meta(max_length=500)]


@dataclass(frozen=True)
class DocumentsOptions:
    """``opened`` is a row to show whole, at the page that has its word ``opened_at``."""

    order: Annotated[str, Meta(max_length=200)] = "auto"
    seed: Count = 0
    strata: str | None = None
    page: Count = 0
    opened: Count | None = None
    opened_at: Count = 0


class DocumentsPanel(Panel[DocumentsOptions]):
    name = "documents"
    default_options = DocumentsOptions()
    _listed: object = None  # the selection that the page number belongs to

    def render(self, now: Snapshot, options: DocumentsOptions, table: Tables) -> DocumentsContent:
        filters, lens = active_filters(now), now.state.lens
        total = int(listed_rows(now).sum())
        page = min(options.page, max(total - 1, 0) // PAGE_SIZE)
        order, unscored = _order(now, options.order), _unscored(now)
        start = page * PAGE_SIZE
        rows = page_of_rows(now, order, options.seed, options.strata, start, start + PAGE_SIZE)
        if unscored is None:
            phrases, scores, steps = _scored(now, tuple(rows.tolist()))
        else:
            phrases, scores, steps = None, np.full(len(rows), np.nan), [[] for _ in rows]

        scored, details = None, None
        if lens is not None:
            with suppress(ValueError):  # its own panel says what is wrong
                scored, details = lens.highlights(now, rows), lens.details(now, rows)
        matches = [runs for each in filters if (runs := each.highlights(now, rows)) is not None]
        scored = scored or phrases
        marked = mark_up(now, rows, matches, scored)
        captions = _captions(now, rows, options.strata if order == "random" else None)
        outcomes = _short_cells(now, now.state.outcome, rows)
        documents: list[Document] = [
            {
                "row": row,
                "score": scores[place],
                "steps": steps[place],
                "caption": captions[place],
                "outcome": outcomes[place],
                "detail": None if details is None else details[place],
                **_text(marked[place], options.opened_at if row == options.opened else None),
            }
            for place, row in enumerate(rows.tolist())
        ]
        return {
            "documents": documents,
            "total": total,
            "page": page,
            "size": PAGE_SIZE,
            "readingPage": READING_PAGE,
            "order": order,
            "orders": list(orders(now).items()),
            "filters": [each.caption(now) for each in filters],
            "unscored": unscored,
            "lens": lens.name if lens else None,
            "marks": scored.kind if scored else None,
            "strata": now.state.table.named("category"),
        }

    @action
    def row(self, row: Count) -> list[tuple[str, str]]:
        """The other columns of a row, so far as the page may see them."""
        state = self.workspace.state
        if row >= len(state.table):
            raise ValueError(f"There is no row {row:,}.")
        return [
            (name, _cell(state.table.column(name).iloc[row]))
            for name in state.table.columns
            if name != state.text
        ]

    @action(slow=True)
    def open_at(self, row: Count, at: Count) -> None:
        """Turn to a listed document, and open it at one of its words."""
        now, options = self.workspace.snapshot(), self.options
        order = _order(now, options.order)
        listed = page_of_rows(now, order, options.seed, options.strata, 0, len(now.state.table))
        if not len(places := np.flatnonzero(listed == row)):
            raise ValueError(f"Row {row + 1:,} is not among the selected documents.")
        self.set_options({"page": int(places[0]) // PAGE_SIZE, "opened": row, "opened_at": at})

    @action
    def describe(self, text: Picked, around: Picked = "", row: int = -1) -> Entry:
        """Some words picked in a document, as a term, and what the lexicon of its ``row`` says.

        ``others`` are the lexicon's further entries in the highlight ``around`` those words,
        and any that stand for them with a wildcard.
        No term runs across punctuation: where that parts the words, ``parts`` are the choices.
        """
        state = self.workspace.state
        texts = corpus(self.workspace.snapshot(state))
        language = texts.language_codes[texts.language_numbers[row] if 0 <= row < len(texts) else 0]
        lexicon = lexicon_for(language, state.lexicon, state.language).with_usual_modifiers(
            language
        )
        parts, near = runs_of(text, language), words_of(around, language)[:MOST_AROUND]
        words = max(parts, key=len, default=())
        term = text if is_stem(text) else " ".join(words)
        kind, value = lexicon.entry(term) or (None, None)
        runs = (" ".join(near[start:stop]) for start, stop in combinations(range(len(near) + 1), 2))
        stems = (f"{term[:size]}*" for size in range(len(term), 1, -1))
        found = dict.fromkeys([*runs, *stems])
        others = [each for each in found if each != term and lexicon.entry(each)]
        entry: Entry = {
            "term": term,
            "words": len(words),
            "list": cast(ListName | None, kind),
            "value": value,
            "others": others,
        }
        return entry | {"parts": [" ".join(part) for part in parts]} if len(parts) > 1 else entry

    def _state_changed(self) -> None:
        state = self.workspace.state
        filters = [each.listing for each in state.filters]
        listed = (state.table, state.text, state.term, state.feature, filters)
        with self._guard:
            if listed != self._listed:
                self._listed = listed
                self.options = DocumentsOptions(
                    self.options.order, self.options.seed, self._strata()
                )
            super()._state_changed()

    def _strata(self) -> str | None:
        strata = self.options.strata
        return strata if strata in self.workspace.state.table.columns else None


def _order(now: Snapshot, wanted: str) -> str:
    offered = orders(now)
    return wanted if wanted in offered else next(iter(offered))


def _unscored(now: Snapshot) -> str | None:
    """Why there are no scores, if there are none. The texts can still be read."""
    try:
        sentiment(now)
    except ValueError as error:
        return on_screen(error)
    return None


@derived
def _scored(now: Snapshot, listed: tuple[int, ...]) -> tuple[Highlights, Floats, list[list[str]]]:
    """Some documents' phrases, their scores, and the arithmetic of each score."""
    found, rows = sentiment(now), np.array(listed, np.intp)
    phrases, scores = found.phrases_in(rows), found.scores[rows]
    first, last, score = (phrases[name].to_numpy() for name in ("first", "last", "score"))
    steps = [
        score_steps(found, row, own)
        for row, own in zip(listed, by_document(phrases, listed), strict=True)
    ]
    runs = Highlights(first, last, score, phrases["arithmetic"].tolist(), "sentiment")
    return runs, scores, steps


def _text(marked: Marked, opened_at: int | None) -> Text:
    if opened_at is None:
        return {"words": len(marked), "matches": marked.n_matches, "passages": marked.excerpt()}
    at = min(opened_at, len(marked) - 1)
    start = at - at % READING_PAGE
    passage = marked.passage(start, min(start + READING_PAGE, len(marked)))
    return {
        "words": len(marked),
        "matches": marked.n_matches,
        "passages": [passage],
        "reading": _reading(marked, at),
    }


def _reading(marked: Marked, at: int) -> Reading:
    """The word being read, which match it begins if any, and the matches on either side of it."""
    words = np.flatnonzero(marked.matches >= 0)
    starts = np.sort(words[np.unique(marked.matches[words], return_index=True)[1]])
    before, upto = starts[starts < at], starts[starts <= at]
    return {
        "at": at,
        "match": len(upto) if len(upto) > len(before) else None,
        "previous": int(before[-1]) if len(before) else None,
        "next": int(starts[len(upto)]) if len(upto) < len(starts) else None,
    }


def _captions(now: Snapshot, rows: Ints, strata: str | None) -> list[str]:
    """What each row holds in the columns that have a role."""
    state = now.state
    columns = {
        name: _short_cells(now, name, rows)
        for name in (state.date, state.by, strata, state.outcome, state.rating)
        if name is not None
    }
    named = (state.outcome, state.rating)
    return [
        " · ".join(
            f"{name}: {cells[place]}" if name in named else cells[place]
            for name, cells in columns.items()
            if cells[place]
        )
        for place in range(len(rows))
    ]


def _short_cells(now: Snapshot, name: str | None, rows: Ints) -> list[str]:
    cells = [None] * len(rows) if name is None else now.state.table.column(name).iloc[rows]
    return [shorten(_cell(cell), 44, placeholder="…") for cell in cells]


def _cell(value: Any) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, float | np.floating):
        return f"{value:.15g}"
    text = str(value).encode(errors="replace").decode()
    return (
        text.removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else text[:LONGEST_CELL]
    )
