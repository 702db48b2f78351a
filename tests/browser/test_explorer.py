import re

import pytest
from playwright.sync_api import expect

HOSTS = ["lab", "voila"]


def cell(path, options=""):
    return f"""
import pandas as pd, termlens
df = pd.read_parquet({str(path)!r})
ex = termlens.explorer(df, columns=df.columns, {options})
display(ex)
"""


@pytest.mark.parametrize("host", HOSTS)
def test_a_word_is_rescored_from_the_page_and_from_python(open_app, data_path, host):
    # Voila runs no further code, so the notebook shows the lexicon and sets it from a button.
    controls = """
import ipywidgets
label, button = ipywidgets.Label(), ipywidgets.Button(description="From Python")
describe = lambda lexicon: f"demand: {lexicon.sentiment.get('demand')}"
ipywidgets.dlink((ex, "lexicon"), (label, "value"), describe)
button.on_click(lambda _: setattr(ex, "lexicon", ex.lexicon.with_sentiment({"demand": 77})))
display(label, button)
"""
    app = open_app(host, cell(data_path("beige_book")) + controls)
    page, documents = app.page, app.panel("documents")
    assert documents.locator("mark").count() > 0
    assert 0 < app.received < 3_000_000

    page.get_by_label("Search the documents").fill('"demand"')
    app.tab("Sentiment")
    summary = app.panel("sentiment").locator("table").first
    before = summary.inner_text()
    documents.locator("mark.tl-match .tl-word").first.click()
    page.get_by_role("dialog").get_by_role("button", name="−90").click()
    expect(page.get_by_text("demand: -90")).to_be_visible()
    app.settle()
    assert summary.inner_text() != before
    expect(documents.locator('mark.tl-match[data-note^="demand -90"]').first).to_be_visible()

    page.get_by_role("button", name="From Python").click()
    expect(documents.locator('mark.tl-match[data-note^="demand +77"]').first).to_be_attached()
    for _ in range(2):
        page.get_by_role("button", name="Undo", exact=True).click()
        app.settle()
    expect(page.get_by_text("demand: None")).to_be_visible()

    page.get_by_role("button", name="Remove Search").click()
    app.tab("Features")
    features = app.panel("features")
    features.get_by_role("searchbox").first.fill("loan demand")
    features.get_by_role("button", name="loan demand", exact=True).click()
    assert 1000 < app.count() < 5694
    matches = documents.locator("article").first.locator("mark.tl-match").all_inner_texts()
    assert re.match(r"loans?\s+demand", " ".join(matches).lower())
    assert not app.errors


@pytest.mark.parametrize("host", HOSTS)
def test_markup_stays_text_and_two_explorers_keep_apart(open_app, host):
    app = open_app(
        host,
        """
import pandas as pd, termlens
evil = "<script>window.ran = 1</script> <img src=x onerror='window.ran = 1'> awful $x$"
df = pd.DataFrame({"<i>text</i>": [evil, "lovely parcel", "awful parcel", None]})
display(termlens.explorer(df), termlens.explorer(df))
""",
    )
    first, second = app.page.locator(".termlens").all()
    expect(first).to_contain_text("<script>window.ran = 1</script> <img src=x")
    expect(first).to_contain_text("Text column: “<i>text</i>”")
    expect(first).to_contain_text("3 of 4 rows have text")

    for each in (first, second):
        each.get_by_role("tab", name="Terms", exact=True).click()
    first.get_by_role("button", name="parcel", exact=True).click()
    expect(first.locator(".tl-count")).to_have_text("2 of 3 documents")
    first.get_by_role("button", name="Stop word").click()
    expect(first.get_by_role("button", name="parcel", exact=True)).to_have_count(0)
    app.settle()
    expect(second.locator(".tl-count")).to_have_text("3 of 3 documents")
    expect(second.get_by_role("button", name="parcel", exact=True)).to_have_count(1)
    assert app.page.evaluate("window.ran") is None


def test_panels_work_alone_and_survive_a_reload(open_app):
    app = open_app(
        "lab",
        """
import ipywidgets, termlens
ex = termlens.explorer(termlens.sample_data(300))
ipywidgets.HBox([ex.panels.terms, ex.panels.documents])
""",
    )
    app.panel("terms").get_by_role("button", name="app", exact=True).click()
    assert str(app.count()) == app.python("print(len(ex.selected))")
    app.python("ex.term = 'price'")
    expect(app.page.locator(".tl-chip")).to_contain_text("price")
    app.command("docmanager:save")
    app.page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
    app.page.reload()
    expect(app.page.locator("mark.tl-match").first).to_have_text(re.compile("price", re.I))


def test_a_phrase_is_scored_by_keyboard_alone(open_app):
    app = open_app("notebook", "import termlens\nex = termlens.explorer(['zorp blat here'])\nex")
    app.panel("documents").get_by_role("textbox").focus()
    # Outside the explorer, "x" would cut the cell.
    for key in ("x", "ArrowRight", "Shift+ArrowRight", "Enter"):
        app.page.keyboard.press(key)
    expect(app.page.get_by_role("dialog", name="Edit zorp blat")).to_be_focused()
    for key in ("Tab", "Enter"):
        app.page.keyboard.press(key)
    expect(app.panel("documents").locator("mark")).to_have_text("zorp blat")
    assert app.python("print(ex.lexicon.sentiment['zorp blat'])") == "-90.0"
    app.panel("documents").locator(".tl-score button").focus()
    expect(app.page.get_by_role("tooltip")).to_contain_text("zorp blat -90")


@pytest.mark.parametrize("host", HOSTS)
def test_a_dead_kernel_gets_a_message(open_app, host):
    app = open_app(
        host,
        """
import os, termlens
ex = termlens.explorer(termlens.sample_data(50))
ex.observe(lambda _: os._exit(1), "term")
ex
""",
    )
    app.tab("Terms")
    app.panel("terms").get_by_role("button", name="app", exact=True).click()
    expect(app.page.locator(".termlens [role=alert]").first).to_contain_text("has stopped or is")
    app.page.wait_for_timeout(5000)  # a restarted kernel no longer has this explorer either
    expect(app.page.locator(".termlens [role=alert]").first).to_contain_text("has stopped or is")


def test_one_document_of_20_mb_stays_usable(open_app):
    app = open_app(
        "voila",
        """
import termlens
half = " ".join(termlens.sample_data(1000)["text"].dropna())
half *= 10_000_000 // len(half) + 1
termlens.explorer([f"{half} One zorp here. {half} The last zorp came."])
""",
    )
    page, documents = app.page, app.panel("documents")
    page.get_by_label("Search the documents").fill("zorp")
    expect(documents).to_contain_text("2 matches")
    documents.get_by_role("button", name="Show all").click()
    documents.get_by_role("button", name="Next match").click()
    expect(documents).to_contain_text("Match 2 of 2")
    expect(documents.locator("[data-cursor]")).to_be_in_viewport()
    documents.locator("[data-cursor]").click()
    page.get_by_role("dialog", name="Edit zorp").get_by_role("button", name="−90").click()
    expect(documents.locator("mark.tl-match.tl-negative")).to_have_text("zorp")
    app.tab("Terms")
    app.panel("terms").get_by_role("button", name="app", exact=True).click()
    expect(documents.locator("mark.tl-match").first).to_have_text("app", ignore_case=True)
    assert app.received < 4_000_000 and not app.errors


def test_enter_works_in_fields_under_jupyterlab(open_app):
    app = open_app("lab", "import termlens\nex = termlens.explorer(['zorp blat here'])\nex")
    app.page.locator(".tl-word").first.click()
    app.page.get_by_label("Score value").fill("-44")
    app.page.keyboard.press("Enter")
    expect(app.panel("documents").locator("mark")).to_have_text("zorp")
    app.tab("Terms")
    app.tab("Word lists")
    words = app.page.get_by_role("textbox", name="Stop words")
    words.fill("zorp")
    words.press_sequentially("\nblat")
    expect(words).to_have_value("zorp\nblat")
