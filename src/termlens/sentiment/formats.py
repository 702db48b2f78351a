"""Lexicon files and uploads: which format one is in, what it holds, and how ours is written.

Ours is CSV with the columns ``term``, ``list`` and ``value``, and holds every entry. A fourth
column names the built-in that was edited, and marks the edits. It is a stored format: whatever
this module has ever written, it must go on reading.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import groupby
from numbers import Real

from termlens.core.cells import protect
from termlens.core.inputs import check_choice
from termlens.core.sheets import csv_bytes, text_of
from termlens.sentiment import built_ins, published, score_tables, wordlists
from termlens.sentiment.built_ins import BuiltIn
from termlens.sentiment.lists import Lists
from termlens.sentiment.scales import OUR_SCALE, Scale, Scores, likely_scale

FORMATS = {
    "termlens": "a termlens lexicon",
    "scores": "a list of terms and scores",
    "vader": "VADER",
    "afinn": "AFINN",
    "sentiws": "SentiWS",
    "nrc": "the NRC emotion lexicon",
    "liu": "a list of positive or negative words",
    "loughran-mcdonald": "Loughran-McDonald",
    "liwc": "LIWC",
}
MOST_NAMED = 20

_BASE_COLUMN = re.compile(r"edited from (\S+) (\w+)")


@dataclass(frozen=True)
class LexiconFile:
    """What a file holds, and how it was read."""

    lists: Lists
    format: str  # a key of FORMATS
    language: str
    scale: Scale | None = None  # none if the file says only positive or negative
    doubts: tuple[str, ...] = ()  # what was settled for the user, in sentences
    is_complete: bool = False  # it says which list each term is in, so it is taken as it is
    origin: BuiltIn | None = None
    edited: frozenset[str] = frozenset()

    def kept_in(self, lists: Lists, is_built_in: bool) -> set[str]:
        """The scored terms that stay as some lists have them, lest "no problem" count as a fault.

        Scores that were written for termlens always win.
        """
        if self.is_complete or self.scale == OUR_SCALE:
            return set()
        kept = set(lists.negators)
        if is_built_in:  # elsewhere a scored word goes on intensifying
            kept |= lists.intensifiers.keys() | wordlists.degree_words(self.language).keys()
        return kept & self.lists.sentiment.keys()

    def entries_for(self, lists: Lists, is_built_in: bool) -> Lists:
        """The entries to add to some lists."""
        return self.lists.edited(Lists(), self.kept_in(lists, is_built_in))

    def conflicts_with(self, earlier: Mapping[str, float]) -> list[str]:
        """A sentence on the terms that an earlier file scores otherwise, if there are any."""
        scores = self.lists.sentiment
        terms = [term for term in scores if earlier.get(term, scores[term]) != scores[term]]
        said = f"Its score is used for terms that an earlier file scores otherwise: {some(terms)}."
        return [said] if terms else []


def some(names: Sequence[str]) -> str:
    """The first few of some names, and how many more there are."""
    more = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def parse_file(
    data: bytes,
    name: str,
    *,
    format: str | None = None,
    language: str = "en",
    scale: Scale | None = None,
) -> LexiconFile:
    check_choice("format", format, [None, *FORMATS])
    _check_scale(scale)
    text = score_tables.without_title(text_of(data, name))
    if not text.strip():
        raise ValueError(f"{name} is empty. Give a file with a term and its score on each line.")
    if format == "termlens":
        scale = scale or OUR_SCALE
    elif format is None and not score_tables.names_lists(text):
        format = published.recognise(text, name)
    if format in (None, "termlens", "scores"):
        return _table(text, name, language, scale)
    if format in published.SCALES:
        scale = scale or published.SCALES[format]
        scores = published.read_graded(text, name, format)
        spoken = "de" if format == "sentiws" else language
        return LexiconFile(Lists(scores.on(scale)), format, spoken, scale, _settled(scores))
    lists, both = published.read_ungraded(text, name, format, language)
    doubts = (f"Terms listed as both positive and negative are left out: {some(both)}.",)
    return LexiconFile(lists, format, language, None, doubts if both else ())


def _check_scale(scale: object) -> None:
    match scale:
        case None:
            return
        case (Real() as low, Real() as high) if 0 < float(high) - float(low) < float("inf"):
            return
    raise ValueError(f"scale is {scale!r:.80}; give the lowest and highest score, as in (-5, 5).")


def _settled(scores: Scores) -> tuple[str, ...]:
    named = [
        f"{term} ({', then '.join(f'{value:g}' for value, _ in groupby(values))})"
        for term, values in scores.conflicts().items()
    ]
    said = f"Where a term has different scores, the last is used: {some(named)}."
    return (said,) if named else ()


def _table(text: str, name: str, language: str, scale: Scale | None) -> LexiconFile:
    table = score_tables.read_table(text, name, is_file=True)
    if not (table.scores.given or table.names_lists):
        raise ValueError(f"{name} has no terms. Give a term and its score on each line.")
    if not table.names_lists and (total := table.scores.drop_total()):
        table.doubts += (f"The last line, {total!r}, totals the others and is left out.",)
    if scale is None and not table.is_labelled:
        scale = OUR_SCALE if table.names_lists else likely_scale(table.scores, table.heading)
    if scale == OUR_SCALE:
        table.scores.refuse_conflicts()
    lists = replace(table.modifiers, sentiment=table.scores.on(scale or OUR_SCALE))
    doubts = (*table.doubts, *_settled(table.scores))
    if not table.names_lists:
        return LexiconFile(lists, "scores", language, scale, doubts)
    origin = _origin(lists, table.marked, table.marks_heading)
    return LexiconFile(lists, "termlens", language, scale, doubts, True, origin, table.marked)


def _origin(lists: Lists, edited: Set[str], heading: str) -> BuiltIn | None:
    """The built-in that a file names, in the version that it was written from."""
    named = _BASE_COLUMN.fullmatch(heading)
    if named is None:
        return built_ins.same_terms_as(lists)
    name, version = named.groups()
    if name not in built_ins.BUILT_IN:
        return None
    today = built_ins.installed(name)
    if version == today.lists.version:
        return today
    # The file lacks what that version had for the edited terms, so today's entries stand in.
    return built_ins.version_of(name, lists.edited(today.lists.only(edited), edited))


def parse_pasted(text: str, name: str = "The text", *, into: str = "sentiment") -> Lists:
    """Lines such as ``good 60``, or cells from a spreadsheet, which go ``into`` one list."""
    table = score_tables.read_table(text, name, into=into)
    table.scores.refuse_conflicts()
    return replace(table.modifiers, sentiment=table.scores.on(OUR_SCALE))


def file_bytes(lists: Lists, origin: BuiltIn | None, edited: Set[str]) -> bytes:
    rows = list(_rows(lists, edited - lists.terms))
    if origin is None and len(rows) == len(lists) and built_ins.same_terms_as(lists) is None:
        return csv_bytes([("term", "list", "value"), *((protect(t), k, v) for t, k, v in rows)])
    base = f"{origin.name} {origin.lists.version}" if origin else "no lexicon"
    marked = ((protect(t), k, v, "yes" if t in edited else "") for t, k, v in rows)
    return csv_bytes([("term", "list", "value", f"edited from {base}"), *marked])


def _rows(lists: Lists, removed: Iterable[str]) -> Iterator[tuple[str, str, str]]:
    """Every entry as written: list by list, in alphabetical order."""
    for kind, values in (("sentiment", lists.sentiment), ("intensifier", lists.intensifiers)):
        for term in sorted(values):
            yield term, kind, repr(values[term]).removesuffix(".0")
    for kind, terms in (("negator", lists.negators), (score_tables.REMOVED, removed)):
        for term in sorted(terms):
            yield term, kind, ""
