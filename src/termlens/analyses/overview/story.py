"""The Overview as the pages of a report."""

from collections.abc import Iterator
from dataclasses import replace

from termlens.analyses.codes.shares import shares_note
from termlens.analyses.overview.findings import Held, findings, subject, theme_table
from termlens.analyses.overview.quotes import Candidates, candidates, excerpts_of, typical
from termlens.analyses.overview.reading import what_was_read
from termlens.analyses.overview.themes import has_codes
from termlens.charts.findings import bars_chart
from termlens.core.wording import counted
from termlens.engine.cache import Snapshot, derived
from termlens.engine.findings import SHARES, Subject
from termlens.engine.report import (
    COUNT,
    SHARE,
    SHOWN_QUOTES,
    TEXT,
    Chapter,
    Excerpt,
    Page,
    short_table,
)
from termlens.engine.variable_filters import HasTag

NOTHING = "No difference between groups, change over time or link to an outcome stands out."
_COLUMNS = {
    "theme": ("Theme", TEXT),
    "documents": ("Documents", COUNT),
    "share": ("Share", SHARE),
    "low": ("95% low", SHARE),
    "high": ("95% high", SHARE),
    "sentiment": ("Sentiment", "{:+.0f}"),
    "trend": ("Trend", TEXT),
    "stands_out": ("Stands out in", TEXT),
}


def story(now: Snapshot) -> list[Page]:
    """The summary, the themes, a page for each finding, and what was read."""
    told = findings(now)
    sentences = [each.finding.sentence for each in told] + [NOTHING] * is_quiet(told)
    return [
        Page("What you should know", Chapter(sentences), "summary"),
        *_themes_page(now),
        *_finding_pages(now, [each for each in told if each.finding.kind != "size"]),
        Page("What was read", Chapter(what_was_read(now)), "read"),
    ]


def is_quiet(told: list[Held]) -> bool:
    return not any(each.finding.kind in ("group", "change", "driver") for each in told)


def themes_note(now: Snapshot) -> str | None:
    if has_codes(now):
        return shares_note(now, subject(now).rows)
    return "These themes were proposed from the text, and no person has reviewed them."


@derived
def theme_quotes(now: Snapshot, about: Subject, themes: tuple[str, ...]) -> list[Excerpt]:
    """One for each theme, with that as its reason."""
    found = zip(themes, _theme_passages(now, about, themes), strict=True)
    best = {name: at for name, own in found for at in typical(now, own, n=1)}
    quotes = excerpts_of(now, [*best.values()])
    return [replace(quote, reason=name) for name, quote in zip(best, quotes, strict=True)]


@derived
def _theme_passages(now: Snapshot, about: Subject, themes: tuple[str, ...]) -> list[Candidates]:
    return [
        candidates(now, about.themes.rows(name) & about.rows, HasTag(about.key, name))
        for name in themes
    ]


def _themes_page(now: Snapshot) -> list[Page]:
    if not len(table := theme_table(now)):
        return []
    base = f"Shares are of {counted(int(subject(now).rows.sum()), 'document')}."
    notes = [base, *filter(None, [themes_note(now)])]
    shares = dict(zip(table["theme"], table["share"], strict=True))
    filled = table.mask(table == "").dropna(axis="columns", how="all")
    chapter = Chapter(
        notes,
        bars_chart("Share of documents", shares, None, SHARES),
        short_table(filled, _COLUMNS),
        theme_quotes(now, subject(now), tuple(shares)),
    )
    return [Page("What people talk about", chapter, "themes")]


def _finding_pages(now: Snapshot, told: list[Held]) -> Iterator[Page]:
    quoted, total = set[int](), subject(now).rows.sum()
    for held in told:
        finding = held.finding
        found = candidates(now, held.rows, finding.filters["item"])
        quotes = excerpts_of(now, typical(now, found, finding.sign))
        quotes.sort(key=lambda each: each.row in quoted)  # so that each page has its own
        quoted.update(each.row for each in quotes[:SHOWN_QUOTES])
        chapter = Chapter(
            [f"It concerns {held.rows.sum():,} of the {total:,} documents."],
            bars_chart(**vars(finding.bars)),
            excerpts=[replace(each, reason=finding.theme or "A typical copy") for each in quotes],
        )
        yield Page(finding.sentence, chapter, finding.key)
