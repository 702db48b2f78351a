"""The Terms panel: the vocabulary, suggestions for it, and the lists that shape it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from msgspec import Meta

from termlens.analyses.sentiment.results import sentiment
from termlens.analyses.terms import lists, results
from termlens.analyses.terms.lists import LIST_NAMES, ListName
from termlens.analyses.terms.messages import Imported, TermsContent, View
from termlens.analyses.terms.results import PHRASE, Ranking, Side
from termlens.analyses.terms.synonyms import suggested_synonyms
from termlens.charts.cloud import cloud
from termlens.core.errors import on_screen
from termlens.core.inputs import check_choice
from termlens.core.sheets import text_of
from termlens.engine.basics import corpus, numbers, term_counts
from termlens.engine.cache import Snapshot
from termlens.engine.messages import Count, Download, action, records
from termlens.engine.paging import LONG_PAGE, Column, Tables, csv_download
from termlens.engine.panel import Panel
from termlens.engine.search import HasPhrase
from termlens.engine.state import with_rules
from termlens.text.rules import TermRules

CLOUD_WORDS = 100
MOST_LINES = 100_000  # of words in context, in one download
SETTINGS = {
    "stemming": "stemming",
    "ngrams": "longest run of words",
    "bridge_stop_words": "runs across stop words",
    "markers": "start and end markers",
    "min_docs": "fewest documents",
    "weighting": "weighting",
    "keep_private": "masks and private numbers",
    "keep_links": "links and handles",
}
Terms = Annotated[list[Annotated[str, Meta(max_length=1000)]], Meta(min_length=1, max_length=5000)]

_COUNTS = [
    Column("count", "Count", "count", "How often it occurs", bar=True),
    Column("documents", "Docs", "count", "How many documents have it"),
]
_PHRASE = Column("phrase", "Suggested phrase")
_STRENGTH = Column(
    "association", "Strength", "number", "From 0 to 1: how seldom its words are used apart"
)
_SHARE = Column("share", "Share", "percent", "Weighted share of the documents")


@dataclass(frozen=True)
class TermsOptions:
    """``colour`` is the numeric column that shades the cloud; None is sentiment."""

    view: Literal["list", "cloud", "context", "spelling", "synonyms", "names", "lists"] = "list"
    ranking: Ranking = "count"
    colour: str | None = None
    side: Side = "table"
    page: Count = 0
    list: ListName = "stop_words"


class TermsPanel(Panel[TermsOptions]):
    name = "terms"
    default_options = TermsOptions()

    def render(self, now: Snapshot, options: TermsOptions, table: Tables) -> TermsContent:
        settings: Any = {name: getattr(now.state.terms, name) for name in SETTINGS}
        try:
            return {**_VIEWS[options.view](now, options, table), "settings": settings}
        except ValueError as error:  # the settings and lists that would mend it stay in reach
            return {"problem": on_screen(error), "settings": settings}

    @action
    def pick_term(self, term: str | None) -> None:
        self.workspace.filter(without=(PHRASE,), term=term)

    @action
    def pick_phrase(self, phrase: Annotated[str, Meta(max_length=1000)] | None) -> None:
        picked = [] if phrase is None else [HasPhrase(phrase)]
        self.workspace.filter(*picked, without=(PHRASE,), term=None)

    @action(edits=True)
    def add_stop_words(self, terms: Terms) -> None:
        forms = self._spellings(terms)
        if self._is_picked(terms):  # first, so that the documents need not wait for the new terms
            self.pick_term(None)
        self._edit(f"Make {_named(terms)} a stop word", lambda rules: lists.stopped(rules, forms))

    @action(edits=True)
    def add_phrases(self, terms: Terms) -> None:
        phrases = [lists.as_entry(term, self.workspace.state.language) for term in terms]
        if single := [phrase for phrase in phrases if " " not in phrase]:
            raise ValueError(f"“{single[0]}” is one word, and a phrase needs two or more.")
        self._edit(
            f"Count {_named(terms)} as a phrase",
            lambda rules: lists.added(rules, "phrases", phrases),
        )

    @action(edits=True)
    def keep_unstemmed(self, terms: Terms) -> None:
        forms = self._spellings(terms)
        self._edit(
            f"Keep {_named(terms)} unstemmed", lambda rules: lists.added(rules, "unstemmed", forms)
        )

    @action(edits=True)
    def merge(self, terms: Terms, into: Annotated[str, Meta(max_length=200)]) -> None:
        target = lists.as_entry(into, self.workspace.state.language)
        forms, follow = self._spellings(terms), self._is_picked(terms)
        self._edit(
            f"Count {_named(terms)} as “{target}”",
            lambda rules: lists.renamed(rules, forms, target),
        )
        if follow and self.workspace.state.term is None:  # a suggested phrase is now a term
            self.pick_term(target)

    @action(edits=True, slow=True)
    def accept_spellings(self, words: list[str] | None = None) -> None:
        """Accept some of the suggested merges, or all of them."""
        found = self.workspace.current(results.misspellings)
        found = found if words is None else found[found["word"].isin(words)]
        if recodes := dict(zip(found["word"], found["term"], strict=True)):
            self._edit(
                f"Correct {_named(list(recodes))}", lambda rules: lists.recoded(rules, recodes)
            )

    @action(edits=True)
    def set_setting(self, name: str, value: bool | int | float | str) -> None:
        check_choice("name", name, list(SETTINGS))
        change: dict[str, Any] = {name: value}
        self._edit(f"Set {SETTINGS[name]} to {value}", lambda rules: replace(rules, **change))

    @action(edits=True)
    def set_list(self, which: ListName, text: str, seen: str | None = None) -> None:
        self._edit(
            f"Edit the {LIST_NAMES[which]}",
            lambda rules: lists.with_typed(rules, which, text, seen),
        )

    @action(edits=True)
    def import_list(self, which: ListName, name: str, data: bytes) -> Imported:
        """Read a file into a list. Gives how many entries were added, and those removed."""

        def entries() -> set[str]:
            return set(lists.list_text(self.workspace.state.terms, which).splitlines())

        before = entries()
        self._edit(
            f"Import {LIST_NAMES[which]} from {name:.60}",
            lambda rules: lists.with_file(rules, which, text_of(data, name), name),
        )
        return {"added": len(entries() - before), "removed": sorted(before - entries())}

    @action
    def export_list(self, which: ListName) -> Download:
        return Download(f"{which}.csv", lists.list_file(self.workspace.state.terms, which))

    @action(edits=True, slow=True)
    def export_context(self) -> Download:
        now = self.workspace.snapshot()
        first, last = results.matches(now, self.options.side)
        if len(first) > MOST_LINES:
            raise ValueError(f"At most {MOST_LINES:,} lines can be downloaded. Add a filter.")
        return csv_download("context", results.in_context(now, first, last))

    @action(edits=True, slow=True)
    def export_matrix(self) -> Download:
        """The weighted matrix, a line for each cell that is not zero."""
        counts = self.workspace.current(term_counts)
        cells = counts.weighted().tocoo()
        terms = counts.vocabulary.labels.take(cells.col).to_pandas()
        return csv_download(
            "matrix", pd.DataFrame({"row": cells.row + 1, "term": terms, "value": cells.data})
        )

    def _spellings(self, terms: list[str]) -> list[str]:
        return lists.spellings(self.workspace.current(term_counts), terms)

    def _edit(self, label: str, change: Callable[[TermRules], TermRules]) -> None:
        self.workspace.edit(label, lambda state: with_rules(state, change(state.terms)))

    def _is_picked(self, terms: list[str]) -> bool:
        picked = self.workspace.current(_picked)
        return picked["term"] in terms or picked["phrase"] in terms


def _named(terms: list[str]) -> str:
    return f"“{terms[0]}”" + (f" and {len(terms) - 1:,} more" if len(terms) > 1 else "")


def _picked(now: Snapshot) -> View:
    """The chosen term by its label in the list, with its spellings, and the chosen phrase."""
    phrase = next((each.phrase for each in now.state.filters if isinstance(each, HasPhrase)), None)
    # With no term chosen, an edit need not wait for the terms to be counted again.
    if (term := now.state.term) is None or (column := term_counts(now).column(term)) < 0:
        return {"term": None, "forms": [], "phrase": phrase}
    counts = term_counts(now)
    label = counts.vocabulary.labels[column].as_py()
    return {"term": label, "forms": counts.written(column)[:30], "phrase": phrase}


def _list(now: Snapshot, options: TermsOptions, table: Tables) -> View:
    terms = results.term_list(now)
    term_columns = [Column("term", "Term"), *_COUNTS, *([_SHARE] if "share" in terms else [])]
    phrase_columns = [
        _PHRASE,
        *(_COUNTS if options.ranking == "count" else [_STRENGTH, _COUNTS[1]]),
    ]
    return {
        **_picked(now),
        "terms": table("terms", terms, term_columns, size=LONG_PAGE),
        "phrases": table(
            "phrases", results.phrase_list(now, options.ranking), phrase_columns, size=LONG_PAGE
        ),
    }


def _cloud(now: Snapshot, options: TermsOptions, table: Tables) -> View:
    top, columns = results.term_list(now).head(CLOUD_WORDS), now.state.table.named("number")
    colour = options.colour if options.colour in columns else None
    values = np.full(len(corpus(now)), np.nan)
    with suppress(ValueError):  # scores that cannot be had leave the cloud plain
        values = sentiment(now).scores if colour is None else numbers(now, colour)
    means, centre = results.term_means(now, top.index.to_numpy(), values)
    laid_out = cloud(top["term"].tolist(), top["count"].to_numpy(), means, np.nan_to_num(centre))
    return {
        **_picked(now),
        "cloud": laid_out,
        "centre": centre,
        "colour": colour,
        "columns": columns,
    }


def _context(now: Snapshot, options: TermsOptions, table: Tables) -> View:
    first, last = results.matches(now, options.side)
    page = min(options.page, max(len(first) - 1, 0) // LONG_PAGE)
    shown = slice(page * LONG_PAGE, (page + 1) * LONG_PAGE)
    lines = results.in_context(now, first[shown], last[shown])
    lines["at"] = first[shown] - corpus(now).offsets[lines["row"].to_numpy(int) - 1]
    return {
        "context": {"lines": records(lines), "total": len(first), "page": page, "size": LONG_PAGE},
    }


def _spelling(now: Snapshot, options: TermsOptions, table: Tables) -> View:
    columns = [
        Column("word", "Written"),
        Column("count", "Count", "count"),
        Column("term", "Probably means"),
        Column("term_count", "Its count", "count"),
    ]
    return {
        **_picked(now),
        "spellings": table("spellings", results.misspellings(now), columns, size=LONG_PAGE),
    }


def _synonyms(now: Snapshot, options: TermsOptions, table: Tables) -> View:
    return {"synonyms": suggested_synonyms(now, results.term_list(now)["term"].tolist())}


def _names(now: Snapshot, options: TermsOptions, table: Tables) -> View:
    names = results.phrase_list(now, "names")
    return {
        **_picked(now),
        "names": table("names", names, [Column("name", "Name"), *_COUNTS], size=LONG_PAGE),
    }


def _lists(now: Snapshot, options: TermsOptions, table: Tables) -> View:
    rules = now.state.terms
    sizes = {name: len(lists.rows_of(rules, name)) for name in LIST_NAMES}
    return {"lists": {"text": lists.list_text(rules, options.list), "sizes": sizes}}


_VIEWS = {
    "list": _list,
    "cloud": _cloud,
    "context": _context,
    "spelling": _spelling,
    "synonyms": _synonyms,
    "names": _names,
    "lists": _lists,
}
