"""Edits to the four lists that decide what a term is, singly or in bulk."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from termlens.core.cells import protect, unprotect
from termlens.core.sheets import at_line, cells, csv_bytes, lines
from termlens.text import languages
from termlens.text.cleaning import MERGED, all_stop_words
from termlens.text.counts import TermCounts
from termlens.text.rules import TermRules
from termlens.text.tokens import words_of

ListName = Literal["stop_words", "phrases", "recodes", "unstemmed"]

LIST_NAMES = {
    "stop_words": "stop words",
    "phrases": "phrases",
    "recodes": "merges",
    "unstemmed": "unstemmed words",
}
ARROW = "->"
_HEADERS = {
    "stop_words": ("stop_word",),
    "phrases": ("phrase",),
    "unstemmed": ("unstemmed",),
    "recodes": ("from", "to"),
}
_ANY_ARROW = re.compile("->|=>|→")


def as_entry(typed: str, language: str) -> str:
    """Some words as a list holds them."""
    if not (entry := " ".join(words_of(typed.replace(MERGED, ""), language))):
        raise ValueError(f"{typed!r:.80} has no word in it. Give a word or a phrase.")
    return entry


def spellings(counts: TermCounts, terms: Iterable[str]) -> list[str]:
    """Everything that is counted under some terms, so that an edit takes all of it along."""
    found: list[str] = []
    for term in terms:
        column = counts.column(term)
        forms = counts.forms(column) if column >= 0 else []
        if column >= 0 and not forms:  # a run of words
            corpus, where = counts.corpus, counts.occurrences(column)
            runs = {
                tuple(corpus.words_at(slice(first, last + 1)).tolist())
                for first, last in zip(where.first.tolist(), where.last.tolist(), strict=True)
            }
            forms = sorted(" ".join(corpus.words[list(run)]) for run in runs if run)
        found += forms or [as_entry(term, counts.corpus.language)]
    return found


def added(rules: TermRules, name: ListName, entries: Iterable[str]) -> TermRules:
    field = "extra_stop_words" if name == "stop_words" else name
    listed = tuple(dict.fromkeys([*getattr(rules, field), *entries]))
    return replace(rules, **{field: listed})  # type: ignore[arg-type]


def recoded(rules: TermRules, recodes: dict[str, str]) -> TermRules:
    """Recodes take one step, so those that led to a word now lead where it does."""
    earlier = {old: recodes.get(new, new) for old, new in rules.recodes.items()}
    return replace(
        rules, recodes={old: new for old, new in (earlier | recodes).items() if old != new}
    )


def rows_of(rules: TermRules, name: ListName) -> list[tuple[str, ...]]:
    if name == "recodes":
        return sorted(rules.recodes.items())
    entries = all_stop_words(rules) if name == "stop_words" else getattr(rules, name)
    return [(entry,) for entry in sorted(set(entries))]


def list_text(rules: TermRules, name: ListName) -> str:
    return "\n".join(f" {ARROW} ".join(row) for row in rows_of(rules, name))


def list_file(rules: TermRules, name: ListName) -> bytes:
    return csv_bytes([_HEADERS[name], *([*map(protect, row)] for row in rows_of(rules, name))])


def with_list(rules: TermRules, name: ListName, text: str, source: str, *, keep: bool) -> TermRules:
    """The rules with one list read from typed lines or CSV; ``keep`` adds to the old entries."""
    rows = rows_of(rules, name) if keep else []
    for place, (number, line) in enumerate(lines(text)):
        with at_line(source, number, line):
            row = _cells(line, name)
            if not row or (place == 0 and tuple(map(str.lower, row)) == _HEADERS[name]):
                continue
            entries = [as_entry(cell, rules.language) for cell in row]
            if name == "recodes" and len(entries) != 2:
                raise ValueError(f"Write a merge as: recieved {ARROW} received.")
            if name == "phrases" and not all(" " in entry for entry in entries):
                raise ValueError("A phrase needs two words or more.")
            rows += [tuple(entries)] if name == "recodes" else [(entry,) for entry in entries]
    if name == "recodes":
        return replace(rules, recodes={row[0]: row[1] for row in rows})
    listed = tuple(dict.fromkeys(row[0] for row in rows))
    if name != "stop_words":
        return replace(rules, **{name: listed})  # type: ignore[arg-type]
    built_in = rules.language in languages.LANGUAGES
    if built_in and (default := languages.stop_words(rules.language)) <= set(listed):
        own = tuple(word for word in listed if word not in default)
        return replace(rules, stop_words="default", extra_stop_words=own)
    return replace(rules, stop_words=listed, extra_stop_words=())


def _cells(line: str, name: ListName) -> list[str]:
    if name == "recodes" and _ANY_ARROW.search(line):
        parts = _ANY_ARROW.split(line)
    else:  # a comma inside a number, or the semicolon of an emoticon, parts nothing
        mark = re.search(r"\t|;(?![-'^]?[()DPp]+(?!\w))|(?<!\d),|,(?!\d)", line)
        parts = cells(line, mark[0] if mark else "\t")
    return [unprotect(part.strip()) for part in parts if part.strip()]
