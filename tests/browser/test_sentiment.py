from playwright.sync_api import expect

from termlens import Lexicon

CELL = """import termlens
df = termlens.sample_data(600)
ex = termlens.explorer(df, rating="rating", columns=df.columns)
ex"""


def number(cell):
    return int(cell.inner_text().replace(",", ""))


def test_a_brush_and_a_feature_list_their_documents(open_app):
    app = open_app("voila", CELL)
    page = app.page
    app.tab("Sentiment")
    box = page.locator('[data-chart="Documents by score"] .nsewdrag').bounding_box()
    page.mouse.move(box["x"] + 3, box["y"] + 30)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.35 * box["width"], box["y"] + 30, steps=4)
    page.mouse.up()
    expect(page.locator(".tl-chip")).to_contain_text("Score −100 to −")

    app.tab("By document")
    page.locator('td[data-column="negative_sum"] button').first.focus()
    expect(page.get_by_role("tooltip")).to_contain_text("Sum: ")

    app.tab("Features")
    negative = page.locator('[data-table="features"] td[data-column="negative"] button').first
    claimed = number(negative)
    negative.click()
    expect(page.locator(".tl-about-feature")).to_contain_text(f"{claimed} negative")
    assert app.count() == claimed
    assert not app.errors


def test_the_lexicon_is_edited_imported_and_exported(open_app):
    app = open_app("voila", CELL)
    page, panel = app.page, app.panel("lexicon")
    app.tab("Lexicon")
    term = panel.locator('td[data-column="term"]').first.inner_text()
    panel.get_by_label(f"Score of {term}", exact=True).fill("-7")
    page.keyboard.press("Enter")
    moved = panel.get_by_role("button", name="documents moved")
    moved.click()
    assert app.count() == int(moved.inner_text().split()[0]) > 0

    panel.get_by_role("button", name="Import").click()
    upload = {"name": "mine.csv", "mimeType": "text/csv", "buffer": b"term,value\nok,5\nbad,x"}
    panel.locator("input[type=file]").set_input_files(upload)
    expect(panel.get_by_role("alert")).to_contain_text("mine.csv, line 3")
    panel.get_by_role("button", name="Dismiss").click()

    with page.expect_download() as download:
        panel.get_by_role("button", name="Export the lexicon").click()
    assert Lexicon.read(download.value.path()) == Lexicon.builtin().with_sentiment({term: -7})

    panel.get_by_role("button", name="Import").click()
    upload["buffer"] = b"Word,Sentiment\nzonk,-2\nno,-1\nzonk,-3\ngood,2\ndisappoint*,-2"
    panel.locator("input[type=file]").set_input_files(upload)
    preview = panel.get_by_role("dialog")
    expect(preview).to_contain_text("zonk (-2, then -3)")
    expect(preview.get_by_role("listitem").first).to_have_text("zonk −60")
    preview.get_by_label("Its scores run from").select_option(label="−3 to 3")
    expect(preview.get_by_role("listitem").first).to_have_text("zonk −100")
    expect(panel.get_by_role("tab", name="Changes (1)")).to_be_visible()
    preview.get_by_role("button", name="Add to the lexicon").click()
    expect(panel.get_by_text("mine.csv added")).to_be_visible()
    assert not app.errors


def test_a_drag_across_punctuation_offers_the_parts(open_app):
    app = open_app("voila", "import termlens\ntermlens.explorer(['It runs small, tight fit.'])")
    page = app.page
    first, last = (page.locator(".tl-word", has_text=w).bounding_box() for w in ("small", "fit"))
    page.mouse.move(first["x"] + 2, first["y"] + 5)
    page.mouse.down()
    page.mouse.move(last["x"] + last["width"] - 2, last["y"] + 5, steps=4)
    page.mouse.up()
    expect(page.get_by_role("dialog")).to_contain_text("cannot run across punctuation")
    page.get_by_role("dialog").get_by_role("button", name="tight fit").click()
    page.get_by_role("dialog").get_by_role("button", name="−60").click()
    expect(page.get_by_text("“tight fit” now scores −60: 1 document moved").first).to_be_visible()
    assert not app.errors


HELD_MODEL = """import pathlib, time, termlens
from termlens.text.meaning.encoders import model_encoder
from termlens.text.meaning.models import ENGLISH

class Held:
    def encode(self, texts):
        while not pathlib.Path({path!r}).exists():
            time.sleep(0.05)
        return model_encoder(ENGLISH).encode(texts)

termlens.explorer(termlens.sample_data(200), meaning=Held())"""


def test_scores_are_filled_in_when_the_text_has_been_read(open_app, english_model, tmp_path):
    # The Overview's themes wait for the model too, so the page does not settle yet.
    app = open_app("voila", HELD_MODEL.format(path=str(go := tmp_path / "go")), wait=False)
    page, note = app.page, app.page.get_by_role("status").filter(has_text="lexicon’s alone")
    expect(page.locator(".tl-document").first).to_be_visible()
    note.get_by_role("button", name="Cancel").click()
    expect(note).to_contain_text("cancelled")
    go.touch()
    note.get_by_role("button", name="Resume").click()
    expect(note).to_have_count(0)
    app.settle()
    page.locator(".tl-document .tl-score button").first.focus()
    expect(page.get_by_role("tooltip")).to_contain_text("Meaning of “")
    assert not app.errors
