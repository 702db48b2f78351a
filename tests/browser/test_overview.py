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
