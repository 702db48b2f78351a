from playwright.sync_api import expect

from termlens import net_promoter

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


SURVEY = """import termlens
df = termlens.sample_data()
df["text"] = df["text"].mask((df["rating"] >= 9) & (df.index % 4 > 0))
df["region"] = df["region"].mask(df.index % 7 == 0)
df["rating"] = df["rating"].mask(df.index % 500 == 0, 99)
"""


def on_screen(score):
    return format(score, "+.2g" if abs(score) < 9.5 else "+.0f").replace("-", "−")


def test_nps_on_screen_is_that_of_net_promoter_though_comments_are_blank(open_app):
    exec(SURVEY, names := {})
    df = names["df"]
    expected = net_promoter(df["rating"], df["region"])
    assert expected.score > net_promoter(df["rating"][df["text"].notna()]).score + 5

    app = open_app("voila", SURVEY + 'termlens.explorer(df, "text", by="region", rating="rating")')
    panel = app.panel("compare")
    app.tab("Compare")
    app.tab("NPS")
    expect(panel).to_contain_text(f"Net Promoter Score: {on_screen(expected.score)} ")
    expect(panel).to_contain_text(f"from {expected.rated:,} ratings")
    expect(panel).to_contain_text(expected.notes[0])
    rows = panel.get_by_role("table", name="Net Promoter Score by group").locator("tbody tr")
    for group in expected.groups.itertuples():
        row = rows.nth(group.Index)
        expect(row).to_contain_text(group.group)
        expect(row.locator('[data-column="estimate"]')).to_have_text(on_screen(group.estimate))
        assert number(row.locator('[data-column="documents"]')) == group.documents
    row.get_by_role("button").press("Enter")
    assert app.count() == number(row.locator('[data-column="with_text"]'))
    assert not app.errors
