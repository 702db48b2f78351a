"""The Report panel: each page as it will be exported, and every other panel's Pin button."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta

from termlens.analyses.report import pages
from termlens.analyses.report.chapters import APPENDIX, appendix_pages
from termlens.analyses.report.drawing import cells_of, followed
from termlens.analyses.report.messages import OtherQuestion, ReportContent, ShownPage, ShownQuote
from termlens.analyses.report.selections import ALL_ROWS, on_screen, words_of
from termlens.analyses.report.settings import (
    MOST_QUOTES,
    REPORT,
    PageEdits,
    Passage,
    Pin,
    Report,
    Selection,
    Source,
)
from termlens.engine.basics import corpus
from termlens.engine.cache import Snapshot
from termlens.engine.messages import Count, action, plain
from termlens.engine.paging import Paging, Tables
from termlens.engine.panel import NoOptions, Panel
from termlens.engine.quoting import LONGEST_HIT, quotes_of
from termlens.engine.report import Excerpt, Page
from termlens.engine.selection import active_filters, selected

Title = Annotated[str, Meta(max_length=300)]
Comment = Annotated[str, Meta(max_length=2000)]
Name = Annotated[str, Meta(max_length=1000)]


class ReportPanel(Panel[NoOptions]):
    name = "report"
    controls_stand_alone = True

    def controls(self, now: Snapshot) -> ReportContent:
        """The pages, which need not wait for the models that the appendix describes."""
        report = REPORT.of(now)
        selection = report.selection.words
        if pages.hides_columns(now) and {*report.selection.columns} - {*now.state.table.columns}:
            selection = "a saved selection"
        return {
            "heading": pages.default_title(now),
            "title": report.title,
            "selection": selection,
            "on_screen": words_of(now),
            "pinned": bool(report.pins),
            "pages": [_shown(now, each) for each in pages.drafts(now)],
        }

    def render(self, now: Snapshot, options: NoOptions, table: Tables) -> ReportContent:
        """With every other quote that an export holds, so that none is sent unseen."""
        content = self.controls(now)
        content["appendix"] = {
            "id": APPENDIX,
            "quotes": _shown_quotes(now, _excerpts(appendix_pages(now))),
            "can_swap": False,
            "can_restore": bool(REPORT.of(now).edits_of(APPENDIX).rejected),
        }
        others = [name for name in now.state.questions if name != now.state.text]
        content["other_questions"] = [_other_question(now, name) for name in others]
        return content

    # Pinning. Each action gives a notice for the page.

    @action(edits=True, slow=True)
    def pin(
        self,
        what: Literal["chart", "table", "page"],
        name: Name,
        label: Name,
        origin: Name = "",
        options: dict[str, Any] | None = None,
        paging: Paging | None = None,
    ) -> str:
        """Pin an Overview page, or a chart or table as the panel ``origin`` draws it."""
        now, source = self.workspace.snapshot(), Source(what, name)
        if what != "page":
            source = replace(
                source,
                panel=origin,
                options=msgspec.json.encode(options or {}, order="sorted").decode(),
                columns=_named_columns(now, options or {}),
                paging=replace(paging or Paging(), page=0),
            )
        with now.selecting(**followed(now, source)) as then:
            source = replace(source, selection=on_screen(then))
        return self._add(now, Pin(source, label))

    @action(edits=True, slow=True)
    def pin_quote(self, row: Count) -> str:
        """Quotes that are pinned under one selection share a page, until it is full."""
        now = self.workspace.snapshot()
        if row >= len(now.state.table) or not selected(now)[row]:
            raise ValueError(f"Row {row + 1:,} is not among the selected documents.")
        selection, passage = on_screen(now), _passage(now, row)
        sources = (Source("quotes", str(number), selection) for number in count(1))
        pins = (REPORT.of(now).pins.get(each.id, Pin(each, "In their words")) for each in sources)
        pin = next(
            one for one in pins if passage in one.passages or len(one.passages) < MOST_QUOTES
        )
        return self._add(now, replace(pin, passages=tuple(dict.fromkeys([*pin.passages, passage]))))

    @action(edits=True, slow=True)
    def pin_overview(self) -> None:
        drafts = pages.overview_drafts(self.workspace.snapshot())
        self._edit("Add the Overview to the report", lambda old: _with_drafts(old, drafts))

    # Editing

    @action(edits=True)
    def set_title(self, title: Title) -> None:
        self._edit("Title the report", lambda old: replace(old, title=title.strip()))

    @action(edits=True, slow=True)
    def use_selection(self, on: bool) -> None:
        """Report on the selection as it now stands, or else on all rows."""
        now = self.workspace.snapshot()
        if on and not (active_filters(now) and selected(now).any()):
            raise ValueError("Select some documents first, by a search or a filter.")
        selection = on_screen(now) if on else Selection()
        label = f"Report on {'the selection' if on else 'all rows'}"
        self._edit(label, lambda old: replace(old, selection=selection))

    @action(edits=True)
    def title_page(self, page: Name, title: Title) -> None:
        self._edit_page("Title a page", page, lambda old: replace(old, title=title.strip()))

    @action(edits=True)
    def comment(self, page: Name, comment: Comment) -> None:
        self._edit_page(
            "Comment on a page", page, lambda old: replace(old, comment=comment.strip())
        )

    @action(edits=True, slow=True)
    def move(self, page: Name, by: Literal[-1, 1]) -> None:
        self._arrange("Move a page of the report", page, lambda old: old.moved(page, by))

    @action(edits=True, slow=True)
    def remove(self, page: Name) -> None:
        self._arrange("Remove a page from the report", page, lambda old: old.without(page))

    @action(edits=True, slow=True)
    def reject_quote(self, page: Name, row: Count, swap: bool) -> None:
        """Never quote this answer on this page. With ``swap``, the next best takes its place."""
        now = self.workspace.snapshot()
        draft = None if page == APPENDIX else _draft(now, page)
        quoted = pages.quoted(now, draft)[0] if draft else _excerpts(appendix_pages(now))
        if row not in [each.row for each in quoted]:
            raise ValueError("That quote is no longer on the page.")
        answer, label = pages.answer_of(now, row), f"{'Swap' if swap else 'Drop'} a quote"
        if draft and draft.pin.source.what == "quotes":
            kept = tuple(each for each in draft.pin.passages if each.answer != answer)
            pin = replace(draft.pin, passages=kept)
            self._edit(label, lambda old: old.with_pin(pin) if kept else old.without(page))
            return
        self._edit_page(
            label,
            page,
            lambda old: replace(
                old, rejected=(*old.rejected, answer), dropped=old.dropped + (not swap)
            ),
        )

    @action(edits=True)
    def restore_quotes(self, page: Name) -> None:
        self._edit_page("Restore quotes", page, lambda old: replace(old, rejected=(), dropped=0))

    def _add(self, now: Snapshot, pin: Pin) -> str:
        if problem := pages.draft_of(now, pin).problem:
            raise ValueError(f"That could not be pinned. {problem}")
        before = REPORT.of(now)
        if (after := before.with_pin(pin)) == before:
            return "That is in the report already."
        self._edit(f"Pin {pin.label}", lambda old: old.with_pin(pin))
        place = [each.source for each in after.ordered].index(pin.source) + 1
        first = " The report now has your pins in place of the Overview." * (not before.pins)
        return f"Pinned to page {place} of the report.{first}"

    def _arrange(self, label: str, page: str, change: Callable[[Report], Report]) -> None:
        """The Overview's pages become pins once they are arranged."""
        now = self.workspace.snapshot()
        _draft(now, page)
        drafts = [] if REPORT.of(now).pins else pages.drafts(now)
        self._edit(label, lambda old: change(_with_drafts(old, drafts)))

    def _edit_page(self, label: str, page: str, change: Callable[[PageEdits], PageEdits]) -> None:
        self._edit(label, lambda old: old.edited(page, change(old.edits_of(page))))

    def _edit(self, label: str, change: Callable[[Report], Report]) -> None:
        self.workspace.edit(label, lambda state: REPORT.set(state, change(REPORT(state))))


def _draft(now: Snapshot, page: str) -> pages.Draft:
    for each in pages.drafts(now):
        if each.pin.source.id == page:
            return each
    raise ValueError("That page is no longer in the report.")


def _with_drafts(report: Report, drafts: list[pages.Draft]) -> Report:
    for each in drafts:
        if each.problem is not None:
            raise ValueError(each.problem)
        report = report.with_pin(each.pin)
    return report


def _named_columns(now: Snapshot, options: dict[str, Any]) -> tuple[str, ...]:
    values = (each for key, each in options.items() if key != "view")
    named = [one for each in values for one in (each if isinstance(each, list) else [each])]
    return tuple(name for name in now.state.table.columns if name in named)


def _passage(now: Snapshot, row: int) -> Passage:
    """A short document whole, and a long one at the first words that the selection matched."""
    texts = corpus(now)
    start, end = 0, len(texts.text(row))
    for each in active_filters(now) if end > LONGEST_HIT else ():
        runs = each.highlights(now, np.array([row]))
        if runs is not None and len(at := np.flatnonzero(texts.rows_of(runs.first) == row)[:1]):
            start, end = (int(one[0]) for one in texts.spans(runs.first[at], runs.last[at]))
    return Passage(pages.answer_of(now, row), start, end)


def _other_question(now: Snapshot, name: str) -> OtherQuestion:
    _ = now.state.sections  # since an undo may change this question's while another is shown
    with now.selecting(text=name, **ALL_ROWS) as then:
        found = pages.report_pages(then)
        excerpts = _excerpts(found + appendix_pages(then))
        return {"name": name, "pages": len(found), "quotes": _shown_quotes(then, excerpts)}


def _excerpts(found: list[Page]) -> list[Excerpt]:
    return [excerpt for page in found for excerpt in page.chapter.excerpts]


def _shown_quotes(now: Snapshot, excerpts: list[Excerpt]) -> list[ShownQuote]:
    return [
        {"row": excerpt.row, "text": quote.text, "reason": quote.reason}
        for excerpt, quote in zip(excerpts, quotes_of(now, excerpts), strict=True)
    ]


def _shown(now: Snapshot, draft: pages.Draft) -> ShownPage:
    chapter, key = draft.page.chapter, draft.pin.source.id
    is_withheld = draft.problem is not None and pages.hides_columns(now)
    edits = PageEdits() if is_withheld else REPORT.of(now).edits_of(key)
    excerpts, spare = pages.quoted(now, draft)
    table = chapter.table
    return {
        "id": key,
        "heading": draft.page.title,
        "title": edits.title,
        "comment": edits.comment,
        "problem": draft.problem,
        "findings": [] if draft.problem else chapter.findings,
        "chart": plain(chapter.chart),
        "columns": [] if table is None else list(map(str, table.columns)),
        "rows": cells_of(chapter),
        "quotes": _shown_quotes(now, excerpts),
        "can_swap": bool(spare),
        "can_restore": bool(edits.rejected),
    }
