"""Edits to the four lists that decide what a term is, singly or in bulk."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from termlens.core.cells import protect, unprotect
from termlens.core.sheets import at_line, cells, csv_bytes, header, lines
from termlens.text import languages
from termlens.text.cleaning import MERGED, all_stop_words
from termlens.text.counts import TermCounts
from termlens.text.matching import distinct_runs
from termlens.text.merges import final_targets
from termlens.text.rules import TermRules
from termlens.text.tokens import words_of

ListName = Literal["stop_words", "phrases", "recodes", "unstemmed"]

LIST_NAMES: dict[ListName, str] = {
    "stop_words": "stop words",
    "phrases": "phrases",
    "recodes": "merges",
    "unstemmed": "unstemmed words",
}
ARROW = "->"
_HEADERS: dict[ListName, tuple[str, ...]] = {
    "stop_words": ("stop_word",),
    "phrases": ("phrase",),
    "unstemmed": ("unstemmed",),
    "recodes": ("from", "to"),
}
_ANY_ARROW = re.compile("->|=>|→")
_NO_TARGET = re.compile(r"(->|=>|→|[,;])\s*$")  # a word merged into nothing is left out


def as_entry(typed: str, language: str) -> str:
    """Some words as a list holds them."""
    if not (entry := " ".join(words_of(typed.replace(MERGED, ""), language))):
        raise ValueError(f"{typed!r:.80} has no word in it. Give a word or a phrase.")
    return entry


def spellings(counts: TermCounts, terms: Iterable[str]) -> list[str]:
    """Everything that is counted under some terms, so that an edit takes all of it along."""
    found: list[str] = []
    stop_words = _base_stop_words(counts.vocabulary.rules)
    for term in terms:
        column = counts.column(term)
        forms = counts.forms(column) if column >= 0 else []
        if not stop_words.isdisjoint(forms):  # only a name, with none of that word's own uses
            forms = counts.written(column)
        if column >= 0 and not forms:  # a run of words
            where = counts.occurrences(column)
            forms = sorted(distinct_runs(counts.corpus, where.first, where.last - where.first + 1))
        found += forms or [as_entry(term, counts.corpus.language)]
    return found


def added(rules: TermRules, name: ListName, entries: Iterable[str]) -> TermRules:
    field = "extra_stop_words" if name == "stop_words" else name
    listed = tuple(dict.fromkeys([*getattr(rules, field), *entries]))
    return replace(rules, **{field: listed})  # type: ignore[arg-type]


def stopped(rules: TermRules, forms: list[str]) -> TermRules:
    """With more stop words. A merge that gave one a stop word's name would keep it, and goes."""
    merges, names, gone = _merges(rules), _base_stop_words(rules), set(forms)
    kept = {old: new for old, new in merges.items() if not (old in gone and new in names)}
    if len(kept) < len(merges):
        rules = replace(rules, recodes=kept)
    return added(rules, "stop_words", forms)


def recoded(rules: TermRules, recodes: dict[str, str]) -> TermRules:
    """With more merges. Those that led to a word now lead where it does."""
    earlier = {old: new for old, new in _merges(rules).items() if old not in recodes}
    return replace(rules, recodes=_merges(replace(rules, recodes=earlier | recodes)))


def renamed(rules: TermRules, forms: list[str], target: str) -> TermRules:
    """With some forms counted as ``target``, which is then a term even if it had been stopped."""
    rules = recoded(rules, dict.fromkeys(forms, target))
    name = words_of(rules.recodes.get(target, target), rules.language)
    own = (word for word in rules.extra_stop_words if words_of(word, rules.language) != name)
    return replace(rules, extra_stop_words=tuple(own))


def _folded(entries: Iterable[str], language: str) -> set[str]:
    return {" ".join(words_of(entry, language)) for entry in entries} - {""}


def _base_stop_words(rules: TermRules) -> set[str]:
    return _folded(all_stop_words(replace(rules, extra_stop_words=())), rules.language)


def _merges(rules: TermRules) -> dict[str, str]:
    """Each merge in one step. One that leads to itself matters only as a phrase."""
    targets = final_targets(rules)
    named = {new for old, new in targets.items() if old != new}
    return {
        " ".join(old): " ".join(new)
        for old, new in targets.items()
        if old != new or (len(old) > 1 and old not in named)
    }


def rows_of(rules: TermRules, name: ListName) -> list[tuple[str, ...]]:
    if name == "recodes":
        return sorted(_merges(rules).items())
    entries = all_stop_words(rules) if name == "stop_words" else getattr(rules, name)
    return [(entry,) for entry in sorted(_folded(entries, rules.language))]


def list_text(rules: TermRules, name: ListName) -> str:
    return "\n".join(f" {ARROW} ".join(row) for row in rows_of(rules, name))


def list_file(rules: TermRules, name: ListName) -> bytes:
    return csv_bytes([_HEADERS[name], *([*map(protect, row)] for row in rows_of(rules, name))])


def with_typed(rules: TermRules, name: ListName, text: str, seen: str | None = None) -> TermRules:
    """The rules with one list as typed.

    ``seen`` is the list as it stood when the typing began; what has changed since is kept.
    """
    rows = _read(text, name, rules.language, "The list")
    if seen is not None:
        before, now = set(seen.split("\n")), list_text(rules, name).split("\n")
        gone, new = ("\n".join(each) for each in (before - set(now), sorted(set(now) - before)))
        dropped = set(_read(gone, name, rules.language, "The list"))
        rows = [row for row in rows if row not in dropped]
        rows += _read(new, name, rules.language, "The list")
    return _with_rows(rules, name, rows)


def with_file(rules: TermRules, name: ListName, text: str, source: str) -> TermRules:
    """The rules with a file read into one list.

    A download, known by its header, is a whole list and replaces this one. Other files add to it.
    """
    names = tuple(filter(None, header(text)[0]))
    for other, expected in _HEADERS.items():
        if names == expected and other != name:
            raise ValueError(
                f"{source} holds {LIST_NAMES[other]}, not {LIST_NAMES[name]}. Choose that list."
            )
    kept = [] if names == _HEADERS[name] else rows_of(rules, name)
    return _with_rows(rules, name, kept + _read(text, name, rules.language, source))


def _read(text: str, name: ListName, language: str, source: str) -> list[tuple[str, ...]]:
    """The entries in typed lines or CSV."""
    rows: list[tuple[str, ...]] = []
    for place, (number, line) in enumerate(lines(text)):
        with at_line(source, number, line):
            row = _cells(line, name)
            if not row or (place == 0 and tuple(map(str.lower, row)) == _HEADERS[name]):
                continue
            entries = [as_entry(cell, language) for cell in row]
            if name == "recodes" and len(entries) == 1 and _NO_TARGET.search(line):
                entries.append("")
            if name == "recodes" and len(entries) != 2:
                raise ValueError(f"Write a merge as: recieved {ARROW} received.")
            if name == "phrases" and not all(" " in entry for entry in entries):
                raise ValueError("A phrase needs two words or more.")
            rows += [tuple(entries)] if name == "recodes" else [(entry,) for entry in entries]
    return rows


def _with_rows(rules: TermRules, name: ListName, rows: list[tuple[str, ...]]) -> TermRules:
    if name == "recodes":
        return recoded(replace(rules, recodes={}), {row[0]: row[1] for row in rows})
    listed = tuple(dict.fromkeys(row[0] for row in rows))
    if name != "stop_words":
        return replace(rules, **{name: listed})  # type: ignore[arg-type]
    # The user's own words stay apart, since they alone outrank a merge's name.
    default = _folded(languages.stop_words(rules.language), rules.language)
    known = default | _base_stop_words(rules)
    base = tuple(word for word in listed if word in known)
    return replace(
        rules,
        stop_words="default" if set(base) == default else base,
        extra_stop_words=tuple(word for word in listed if word not in known),
    )


def _cells(line: str, name: ListName) -> list[str]:
    if name == "recodes" and _ANY_ARROW.search(line):
        parts = _ANY_ARROW.split(line)
    else:  # a comma inside a number, or the semicolon of an emoticon, parts nothing
        mark = re.search(r"\t|;(?![-'^]?[()DPp]+(?!\w))|(?<!\d),|,(?!\d)", line)
        parts = cells(line, mark[0] if mark else "\t")
    return [unprotect(part.strip()) for part in parts if part.strip()]
