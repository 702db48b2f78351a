from playwright.sync_api import expect

CELL = """import termlens
from termlens import Code
df = termlens.sample_data()
ex = termlens.explorer(df, by="region", weight="weight", columns=df.columns)
ex.codebook = termlens.Codebook(
    [Code("Refund", "refund", "Money"), Code("Price", "price", "Money"), Code("Returns", "return")]
)
ex"""


def test_columns_are_added_and_a_cell_lists_its_documents(open_app):
    app = open_app("voila", CELL)
    app.tab("Compare")
    app.tab("Banner table")
    table = app.page.get_by_role("table", name="Banner table")
    app.page.get_by_label("Add a column").select_option(label="channel")
    expect(table.locator('[scope="colgroup"]')).to_have_text(["region", "channel"], timeout=20_000)
    cell = table.get_by_role("row").filter(has_text="Money (net)").get_by_role("button").last
    cell.click()
    assert cell.get_attribute("title") == f"List {app.count()} documents"
    expect(cell).to_have_attribute("aria-pressed", "true")
    app.page.get_by_role("button", name="Remove region from the banner").click()
    expect(table.locator('[scope="colgroup"]')).to_have_text(["channel"], timeout=20_000)
