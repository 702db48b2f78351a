"""The analyst's report: pins, edits, the selection, and next month's table."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from termlens import Code, Codebook, explorer
from termlens.analyses.compare.clicks import Picked
from termlens.analyses.compare.filters import HasValue
from termlens.analyses.report.deliveries import this_delivery
from termlens.analyses.report.pages import report_pages, report_title
from termlens.analyses.report.settings import REPORT, Pin, Report, Source
from termlens.analyses.topics.filters import LikeDocument
from termlens.engine.merging import Merge
from tests.panels import Refused, ask, open_table, shown

NORTH = HasValue("region", ("North",))


def month(late=60, seed=0):
    """``late`` of the 150 answers in the North are about lateness, and 15 of the South's."""
    rng = np.random.default_rng(seed)
    things = ["parcel", "order", "box", "van", "gift", "lamp", "sofa", "desk", "bike", "rug"]
    rooms = ["kitchen", "office", "garden", "hall", "attic", "shed", "porch", "study"]
    is_late = np.r_[np.arange(150) < late, np.arange(150) < 15]
    texts = [
        f"{' '.join(rng.choice(things + rooms, 6, replace=False))} was "
        + ("terribly late" if each else "a great price")
        + f" said aunt{seed}x{row}"
        for row, each in enumerate(is_late)
    ]
    texts[0] = "It was late, so write to jo@example.com about the zeppelin"
    return pd.DataFrame({"text": texts, "region": np.repeat(["North", "South"], 150)})


def opened(frame=None, **arguments):
    return explorer(month() if frame is None else frame, "text", by="region", **arguments)


def coded(**arguments):
    ex = opened(**arguments)
    ex.codebook = Codebook((Code("Late", "late"), Code("Price", "price")))
    return ex


def pages(ex):
    return ex.workspace.final(report_pages)


def pin(ex, panel, what, name, **more):
    options = shown(getattr(ex.panels, panel))["options"]
    view = {"origin": panel, "options": options, **more}
    return ask(ex.panels.report, "pin", what=what, name=name, label=f"A {what}", **view)


def pin_codes(ex, **more):
    return pin(ex, "codes", "table", shown(ex.panels.codes)["table"]["name"], **more)


def late_row(page):
    table = page.chapter.table
    return table[table.iloc[:, 0] == "Late"].iloc[0].tolist()


def test_with_no_pins_the_overview_is_the_report():
    ex = coded()
    found = pages(ex)
    assert [found[0].key, found[1].key, found[-1].key] == ["summary", "themes", "read"]
    assert max(len(each.chapter.excerpts) for each in found) == 2
    assert [each["heading"] for each in shown(ex.panels.report)["pages"]] == [
        each.title for each in found
    ]


def test_a_pin_keeps_its_filters_and_its_figures():
    ex = coded()
    ex.workspace.filter(NORTH)
    on_screen = shown(ex.panels.codes)["chart"]
    pin(ex, "codes", "chart", "chart")
    pin_codes(ex)
    assert "already" in pin_codes(ex)
    ex.workspace.select(filters=(), term="price")
    chart, table = pages(ex)
    assert [list(each.x) for each in chart.chapter.chart.data] == [
        each["x"] for each in on_screen["data"]
    ]
    assert {"60", "40%"} <= set(late_row(table))
    assert table.chapter.findings == ["Selection: region: North (150 documents)."]
    ex.undo()
    assert len(pages(ex)) == 1


def test_a_panels_own_click_is_not_named_as_a_filter():
    ex = coded()
    ask(ex.panels.codes, "list_code", name="Late")
    pin_codes(ex)
    assert pages(ex)[0].chapter.findings == []


def test_a_table_is_pinned_as_it_was_sorted_and_searched():
    ex = coded()
    pin_codes(ex, paging={"search": "pri"})
    assert pages(ex)[0].chapter.table.iloc[:, 0].tolist() == ["Price"]


def test_next_months_file_gives_next_months_report(tmp_path):
    ex = coded(project=tmp_path / "p.json")
    ex.workspace.filter(Picked("group", NORTH))
    pin_codes(ex)
    page = shown(ex.panels.report)["pages"][0]["id"]
    ask(ex.panels.report, "title_page", page=page, title="The North")
    ask(ex.panels.report, "comment", page=page, comment="Ask the depot.")
    ask(ex.panels.report, "set_title", title="Monthly")
    ex.close()
    later = opened(month(30, seed=1), project=tmp_path / "p.json")
    (found,) = pages(later)
    assert (found.title, found.chapter.findings[0]) == ("The North", "Ask the depot.")
    assert {"30", "20%"} <= set(late_row(found))
    assert later.workspace.final(report_title) == "Monthly"


def test_a_pin_that_cannot_be_drawn_says_so_and_is_kept():
    ex = coded()
    ex.workspace.filter(NORTH)
    pin_codes(ex)
    open_table(ex, month()[["text"]].to_csv(index=False).encode(), "narrow.csv")
    assert "“region”" in shown(ex.panels.report)["pages"][0]["problem"]
    open_table(ex, month().to_csv(index=False).encode(), "whole.csv")
    assert "60" in late_row(pages(ex)[0])


@pytest.mark.parametrize("by_file", [False, True])
def test_the_change_since_the_last_delivery(tmp_path, by_file):
    ex, later = coded(project=tmp_path / "p.json"), month(120, seed=1)
    if by_file:
        assert not any("delivery" in each.title for each in pages(ex))
        ex.close()
        ex = opened(later, project=tmp_path / "p.json")
    else:
        open_table(ex, later.to_csv(index=False).encode(), "later.csv")
    change = pages(ex)[2]
    assert change.title == "Since the last delivery, Late rose from 25.0% to 45.0%"
    assert late_row(change) == ["Late", "25.0%", "45.0%", "+20.0", "Yes"]
    error = ex.workspace.final(this_delivery).shares["Late"].error
    assert error == pytest.approx(norm(scale=(0.45 * 0.55 / 300) ** 0.5).std(), rel=0.01)
    ex.codebook = Codebook((Code("Late", "late or rug"), Code("Price", "price")))
    assert "rules have changed: Late" in pages(ex)[2].chapter.findings[-1]


def test_a_small_change_is_not_news():
    ex = coded()
    open_table(ex, month(64, seed=1).to_csv(index=False).encode(), "later.csv")
    assert "No code's share moved" in pages(ex)[2].chapter.findings[0]


def test_quotes_are_shown_masked_and_stored_without_their_text(tmp_path):
    ex = coded(project=tmp_path / "p.json")
    ask(ex.panels.report, "pin_quote", row=0)
    ex.workspace.filter(LikeDocument(0, "about the zeppelin"), NORTH)
    pin_codes(ex)
    quote = shown(ex.panels.report)["pages"][0]["quotes"][0]["text"]
    assert quote == "It was late, so write to [e-mail] about the zeppelin"
    assert "zeppelin" not in (tmp_path / "p.json").read_text()
    open_table(ex, month()[::-1].to_csv(index=False).encode(), "reversed.csv")
    quotes, table = pages(ex)
    assert [each.row for each in quotes.chapter.excerpts] == [299]
    assert "rows of another table" in table.chapter.findings[0]


def test_quotes_are_swapped_dropped_and_restored():
    ex = coded()
    panel = ex.panels.report
    at, page = next((at, each) for at, each in enumerate(shown(panel)["pages"]) if each["can_swap"])

    def rows():
        return [int(each.row) for each in pages(ex)[at].chapter.excerpts]

    first, second = rows()
    ask(panel, "reject_quote", page=page["id"], row=first, swap=True)
    kept, new = rows()
    assert kept == second
    assert new != first
    ask(panel, "reject_quote", page=page["id"], row=second, swap=False)
    assert rows() == [new]
    ask(panel, "restore_quotes", page=page["id"])
    assert rows() == [first, second]
    assert not shown(panel)["pinned"]


def test_arranging_the_overview_pins_it_with_its_edits():
    ex = coded()
    panel, before = ex.panels.report, [each.key for each in pages(ex)]
    ids = [each["id"] for each in shown(panel)["pages"]]
    ask(panel, "title_page", page=ids[1], title="Themes")
    ask(panel, "move", page=ids[1], by=-1)
    ask(panel, "remove", page=ids[-1])
    assert [each.key for each in pages(ex)] == [before[1], before[0], *before[2:-1]]
    assert pages(ex)[0].title == "Themes"


def test_the_report_is_on_all_rows_unless_the_selection_is_chosen():
    ex = coded()
    pin_codes(ex)
    with pytest.raises(Refused, match="Select some"):
        ask(ex.panels.report, "use_selection", on=True)
    ex.workspace.filter(NORTH)
    assert "75" in late_row(pages(ex)[0])
    ask(ex.panels.report, "use_selection", on=True)
    ex.workspace.select(filters=())
    assert "60" in late_row(pages(ex)[0])


def test_two_peoples_pins_are_joined_and_can_be_moved():
    base = Report().with_pin(Pin(Source("page", "a")))
    merge = Merge()
    joined = merge(base, *(base.with_pin(Pin(Source("page", name))) for name in "bc"))
    assert not merge.conflicts
    first, *tied = [each.source for each in joined.ordered]
    moved = joined.moved(first.id, 1)
    assert [each.source for each in moved.ordered] == [tied[0], first, tied[1]]


def test_a_read_only_app_edits_nothing_and_shows_no_hidden_column(tmp_path):
    frame = month().assign(clinic=np.tile(["Oncology", "Dental"], 150))
    ex = coded(frame=frame, project=tmp_path / "p.json")
    ex.workspace.filter(HasValue("clinic", ("Oncology",)))
    pin_codes(ex)
    ask(ex.panels.report, "use_selection", on=True)
    page = shown(ex.panels.report)["pages"][0]["id"]
    ask(ex.panels.report, "title_page", page=page, title="Oncology is late")
    ex.close()
    app = opened(frame, project=tmp_path / "p.json", columns=[], editable=False)
    seen = repr([shown(app.panels.report), pages(app)])
    assert "Oncology" not in seen
    assert "clinic" not in seen
    assert pages(app)[0].chapter.table is None
    for action in ("remove", "pin", "comment", "use_selection", "pin_quote", "set_title"):
        with pytest.raises(Refused, match="read-only"):
            ask(app.panels.report, action)
    assert len(REPORT(app.workspace.state).pins) == 1


def test_a_finding_is_pinned_without_the_click_that_listed_it_and_is_restated():
    ex = coded()
    told = next(each for each in shown(ex.panels.overview)["findings"] if each["kind"] == "group")
    ask(ex.panels.overview, "list_finding", sentence=told["sentence"])
    ask(ex.panels.report, "pin", what="page", name=told["key"], label=told["sentence"])
    (page,) = pages(ex)
    assert page.title == told["sentence"]
    assert "Selection" not in str(page.chapter.findings)
    open_table(ex, month(90, seed=1).to_csv(index=False).encode(), "worse.csv")
    assert "60" in pages(ex)[0].title
    open_table(ex, month(15, seed=2).to_csv(index=False).encode(), "mended.csv")
    assert pages(ex)[0].title.startswith("Not available")


def test_a_selection_made_by_a_click_narrows_the_whole_report():
    ex = coded()
    ex.workspace.filter(Picked("group", NORTH))
    ask(ex.panels.report, "use_selection", on=True)
    assert "60" in late_row(pages(ex)[1])


def test_a_page_names_the_group_that_its_panels_control_chose():
    ex = opened()
    shown(ex.panels.compare, group="South")
    pin(ex, "compare", "chart", "shown/chart")
    (page,) = pages(ex)
    assert page.chapter.findings == ["South (150 documents) against the rest."]
    assert all(each.customdata is None for each in page.chapter.chart.data)


def test_a_kept_model_says_that_its_figures_are_another_tables():
    def with_outcome(frame):
        return frame.assign(left=frame["text"].str.contains("late") ^ (frame.index % 9 == 0))

    ex = opened(with_outcome(month()), outcome="left")
    pin(ex, "drivers", "chart", "view/figure")
    open_table(ex, with_outcome(month(90, seed=1)).to_csv(index=False).encode(), "later.csv")
    fit = shown(ex.panels.drivers)["fit"]
    assert fit["changed"]
    assert f"{fit['fitted']} {fit['changed']}" in pages(ex)[0].chapter.findings
