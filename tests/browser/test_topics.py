import json
import re

from playwright.sync_api import expect

CELL = """import termlens
df = termlens.sample_data(6000)
ex = termlens.explorer(df, "text", columns=df.columns)
ex"""

# Where a place on a chart's axes is on the page.
PIXEL = """(plot, [x, y]) => {
    const {xaxis, yaxis} = plot._fullLayout, box = plot.getBoundingClientRect();
    return [box.left + xaxis._offset + xaxis.l2p(x), box.top + yaxis._offset + yaxis.l2p(y)];
}"""


def number(text):
    return int(text.replace(",", ""))


def test_a_lasso_selects_every_document_inside_it(open_app):
    app = open_app("lab", CELL)
    app.tab("Topics")
    app.tab("Map")
    area = app.panel("topics").locator(".nsewdrag").bounding_box()
    corners = [(0.02, 0.1), (0.7, 0.1), (0.7, 0.98), (0.02, 0.98), (0.02, 0.15)]
    for step, (x, y) in enumerate(corners):
        app.page.mouse.move(area["x"] + x * area["width"], area["y"] + y * area["height"], steps=4)
        if not step:
            app.page.mouse.down()
    app.page.mouse.up()
    expect(app.page.locator(".tl-chip")).to_contain_text("Area of the topic map")
    plot = app.panel("topics").locator(".js-plotly-plot")
    count = app.count()
    (left, right), (low, high) = plot.evaluate("p => [p.layout.xaxis.range, p.layout.yaxis.range]")

    def within(margin):
        """Documents in the dragged box, grown by a share of the map."""
        x = [left + share * (right - left) for share in (0.02 - margin, 0.7 + margin)]
        y = [high - share * (high - low) for share in (0.98 + margin, 0.1 - margin)]
        query = f"{x[0]} < topic_1 < {x[1]} and {y[0]} < topic_2 < {y[1]}"
        scores = "ex.topics.documents[ex.topics.counts.corpus.n_tokens > 0]"
        return json.loads(app.python(f"print(len({scores}.query({query!r})))"))

    assert 2400 < within(-0.01) <= count <= within(0.01)
    assert count == int(app.python("print(len(ex.selected))"))

    app.page.get_by_role("button", name="Filter by score").click()
    app.page.get_by_label("Topic 1 from").fill("0")
    app.page.keyboard.press("Enter")
    expect(app.page.locator(".tl-chip")).to_have_count(2)
    assert 0 < app.count() < count
    assert not app.errors


def test_cards_names_links_and_more_like_this(open_app):
    app = open_app("voila", CELL)
    app.tab("Topics")
    panel, chip = app.panel("topics"), app.page.locator(".tl-chip")
    card = panel.get_by_role("article", name="Topic 2", exact=True)
    card.get_by_role("button", name="Rename").click()
    app.page.keyboard.type("<b>Mine</b>\n")
    card.get_by_role("button", name="<b>Mine</b>").click()
    expect(chip).to_contain_text("Topic: <b>Mine</b>")
    assert app.count() == number(card.locator(".tl-topic-size").inner_text().split()[2])

    app.tab("Word network")
    plot = panel.locator(".js-plotly-plot")
    for trace, kind in ((-1, r"^\S+: "), (-2, " near ")):  # a term, then a link
        place = plot.evaluate("(p, t) => [p.data.at(t).x[0], p.data.at(t).y[0]]", trace)
        app.page.mouse.move(*plot.evaluate(PIXEL, place), steps=3)
        expect(plot.locator(".hovertext")).to_contain_text(re.compile(kind))
        app.settle()
        terms, claim = plot.locator(".hovertext").text_content().split(": ")
        app.page.mouse.click(*plot.evaluate(PIXEL, place))
        expect(chip).to_have_text(re.compile(f"^{re.escape(terms)}"))
        assert app.count() == number(claim.split()[0])

    first = app.page.locator("article.tl-document").nth(3)
    row = first.get_attribute("data-row")
    first.get_by_role("button", name="More like this").click()
    expect(chip).to_contain_text("Like “")
    expect(app.page.locator("article.tl-document").first).to_have_attribute("data-row", row)
    assert not app.errors
