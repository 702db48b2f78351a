from playwright.sync_api import expect

CELL = """
import termlens
df = termlens.sample_data(1500)
lost = df.index[df["region"] == "North"][::3]
df.loc[lost, "text"] = "They lost my suitcase on trip " + df["id"].astype(str)
ex = termlens.explorer(df, columns=df.columns)
ex.codebook = termlens.Codebook({"Luggage": "suitcase", "Price": "price or expensive"})
ex
"""


def test_an_offered_column_gives_a_finding_that_leads_to_its_documents_and_panel(open_app):
    app = open_app("voila", CELL)
    panel = app.panel("overview")
    panel.get_by_role("button", name="Compare by region").click()
    finding = panel.locator('[data-kind="group"]', has_text="Luggage")
    expect(finding).to_contain_text("North")
    finding.get_by_role("button", name="Details").click()
    expect(app.panel("compare").locator('[data-table="heat map"]')).to_contain_text("Luggage")
    expect(app.page.locator(".tl-chip")).to_have_count(2)
    expect(app.panel("documents").locator("mark.tl-match").first).to_have_text("suitcase")
    assert not app.errors


TWO_QUESTIONS = """
import termlens
df = termlens.sample_data(400)
df["more"] = df["text"].to_numpy()[::-1]
termlens.explorer(df, ["text", "more"])
"""


def test_the_report_tab_shows_the_quotes_of_the_appendix_and_of_other_questions(open_app):
    app = open_app("voila", TWO_QUESTIONS)
    app.page.get_by_role("tab", name="Report").click()
    appendix = app.page.get_by_label("Quotes in the appendix")
    first = appendix.locator("blockquote p").first.inner_text()
    appendix.get_by_role("button", name="Drop").first.click()
    expect(appendix.get_by_role("button", name="Restore the first quotes")).to_be_visible()
    expect(appendix).not_to_contain_text(first)
    other = app.page.get_by_label("Pages on more")
    expect(other.locator("blockquote").first).to_be_visible()
    other.get_by_role("button", name="See and edit them").click()
    expect(app.page.get_by_label("Pages on text")).to_be_visible()
    assert not app.errors
