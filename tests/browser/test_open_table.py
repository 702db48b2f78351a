from playwright.sync_api import expect

from tests.files.uploads import as_csv
from tests.widgets.test_open_table import SURVEY


def test_a_preview_is_corrected_and_the_wording_is_shown(open_app):
    app = open_app("voila", "import termlens\ntermlens.explorer(termlens.sample_data(60))")
    page, chooser = app.page, app.panel("open_table").locator('input[type="file"]')
    file = {"name": "t.csv", "mimeType": "text/csv", "buffer": as_csv(SURVEY, "cp1250")}
    dialog = page.get_by_role("dialog", name="Open t.csv")
    chooser.set_input_files(file)
    expect(dialog).to_contain_text("20 rows, 3 columns")
    page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)

    chooser.set_input_files(file)
    dialog.get_by_label("Encoding").select_option(label="UTF-8")
    expect(dialog.get_by_role("alert")).to_contain_text("not text in UTF-8")
    dialog.get_by_label("Encoding").select_option(label="Central European (Windows-1250)")
    expect(dialog).to_contain_text("Obsługa")
    for count, rows in (("1", "21 rows"), ("2", "20 rows")):
        dialog.get_by_label("Header rows").fill(count)
        page.keyboard.press("Enter")
        expect(dialog).to_contain_text(rows)
    dialog.get_by_role("button", name="Open").click()

    expect(page.locator(".tl-count")).to_contain_text("20 of 20")
    question = page.get_by_label("Question", exact=True)
    question.select_option(label="Q3: What went badly?")
    expect(app.panel("documents")).to_contain_text("Przesyłka")
    page.get_by_role("button", name="Columns", exact=True).click()
    expect(page.get_by_label("Rating", exact=True)).to_contain_text("Q1: How likely?")
    assert not app.errors
