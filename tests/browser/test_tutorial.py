"""The tutorial, step by step. With TERMLENS_PICTURES=1 this takes its pictures again."""

import os
import re

from playwright.sync_api import expect

from tests.conftest import ROOT

FIRST, CODES, _ = re.findall(
    r"^```python\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.M | re.S
)


def test_the_tutorial_does_what_it_says(open_app):
    app = open_app("lab", FIRST, width=1400, height=880)
    page, keys, documents = app.page, app.page.keyboard, app.panel("documents")

    def press(name, within=None):
        (within or page.locator(".termlens")).get_by_role("button", name=name).first.click()
        app.settle()

    def picture(name):
        if os.environ.get("TERMLENS_PICTURES"):
            expect(page.locator(".tl-toast")).to_have_count(0)
            app.screenshot(ROOT / f"docs/images/{name}.png")

    press(re.compile("Delivery.*North"))
    expect(page.locator(".tl-chip")).to_have_count(2)
    picture("overview")
    press("Clear selection")

    page.get_by_label("Search the documents").fill("chatbot")
    expect(page.locator(".tl-chip")).to_have_count(1)
    app.settle()
    documents.locator("mark.tl-match .tl-word").first.click()
    picture("score")
    press("−30", page.get_by_role("dialog"))
    assert app.python("print(ex.lexicon.sentiment['chatbot'])") == "-30.0"
    press("Remove Search")

    app.python(CODES)
    app.tab("Codes")
    press("New code")
    keys.type("Billing")
    app.panel("codes").get_by_label("Rule").first.fill("fee or fees or *charged or billing")
    expect(app.panel("codes").locator(".tl-rule-status")).to_contain_text("Matches")
    picture("codes")
    keys.press("Enter")
    app.settle()
    press("Remove", page.locator(".tl-chip"))

    app.tab("Drivers")
    picture("drivers")
    raising = app.python("print(sorted(ex.drivers.drivers['term'][:3]))")
    assert raising == "['Code: Billing', 'Code: Returns', 'Code: Support']"
    press("Pin", app.panel("drivers"))

    app.tab("Compare")
    app.tab("Over time")
    picture("time")

    app.tab("Report")
    press("Add the Overview")
    expect(app.panel("report")).to_contain_text("Billing")
    picture("report")
    press("Export")
    with page.expect_download() as download:
        page.get_by_role("button", name="Slides").click()
    assert download.value.suggested_filename.endswith(".pptx")
    assert not app.errors
