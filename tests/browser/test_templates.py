from playwright.sync_api import expect

CELL = """import pandas as pd, termlens
df = termlens.sample_data()
letter = "Please keep the shop in {} open, since my family has relied on it for many years now."
df.loc[:39, "text"] = [letter.format(town) for town in ["Leeds", "York", "Hull", "Bath"] * 10]
df = pd.concat([df, df[:5]], ignore_index=True)
termlens.explorer(df, "text", date="date", columns=df.columns)"""


def test_templates_and_repeated_rows_list_their_documents(open_app):
    app = open_app("voila", CELL)
    page, panel, everyone = app.page, app.panel("templates"), app.count()
    app.panel("repeats").get_by_role("button", name="5 rows").click()
    assert app.count() == 10

    app.tab("Templates")
    panel.locator("tbody tr").first.click()
    assert app.count() == 45
    expect(panel.get_by_role("region", name="Template 1")).to_contain_text("shop in […] open")
    page.get_by_label("Count each once").click()
    assert app.count() <= everyone - 44
