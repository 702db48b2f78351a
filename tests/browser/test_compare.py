from playwright.sync_api import expect

CELL = """import termlens
df = termlens.sample_data()
termlens.explorer(df, by="region", date="date", weight="weight", columns=df.columns)"""


def number(cell):
    return int(cell.inner_text().strip("* ").replace(",", ""))


def test_filters_clicks_and_the_brush_list_their_documents(open_app):
    app = open_app("voila", CELL)
    page, panel = app.page, app.panel("compare")
    everyone = app.count()

    page.get_by_role("button", name="Filter", exact=True).click()
    page.get_by_label("Filter by").select_option(label="channel")
    phone = page.get_by_role("table", name="Values").get_by_role("row").filter(has_text="Phone")
    phone.get_by_role("checkbox").click()
    assert app.count() == number(phone.locator('[data-column="documents"]')) < everyone
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden(timeout=10_000)
    page.get_by_role("button", name="Remove channel: Phone").click()

    app.tab("Compare")
    row = panel.locator("tbody tr").first
    row.get_by_role("button").press("Enter")
    assert app.count() == number(row.locator('[data-column="documents"]'))

    app.tab("Heat map")
    plot = panel.locator(".nsewdrag")
    plot.hover(position={"x": 30, "y": 10})
    claimed = panel.locator(".hovertext").text_content().split("%, ")[1].split(" of ")[0]
    plot.click(position={"x": 30, "y": 10})
    assert app.count() == int(claimed)

    page.get_by_role("button", name="Clear selection").click()
    app.tab("Over time")
    box = plot.bounding_box()
    page.mouse.move(box["x"] + box["width"] * 14 / 24, box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 17 / 24, box["y"] + 20, steps=5)
    page.mouse.up()
    expect(page.locator(".tl-chip")).to_contain_text("date: 2025-03 to 2025-05")
    brushed = app.count()
    panel.get_by_role("button", name="What changed in this period?").click()
    expect(panel.locator(".tl-periods")).to_contain_text(f"{brushed} documents")
    expect(panel.locator("tbody")).to_contain_text("app")
    assert not app.errors
