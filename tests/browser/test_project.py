import json
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

import termlens

CELL = """import termlens
ex = termlens.explorer(termlens.sample_data(300){})
ex"""
WORK = """print(
    ex.workspace.state.terms.extra_stop_words,
    dict(ex.lexicon.changes.sentiment),
    [(code.name, code.rule) for code in ex.codebook.codes],
    [(way.yes, way.answers) for way in ex.codebook.decisions],
)"""


def restore_button(app):
    return app.page.get_by_role("button", name="Restore", exact=True)


def copied(app):
    app.settle()
    expect(app.page.locator('.tl-banners[data-copied="false"]')).to_have_count(0)


def run_again(app, restart):
    app.command("notebook:clear-all-cell-outputs")
    expect(app.page.locator(".termlens")).to_have_count(0)
    if restart:
        app.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    app.run_all()
    app.settle()


def edit_a_word(app, word, button):
    app.page.get_by_label("Search the documents").fill(word)
    app.settle()
    app.panel("documents").locator("mark.tl-match .tl-word").first.click()
    app.page.get_by_role("dialog").get_by_role("button", name=button).click()
    app.settle()


def curate(app):
    edit_a_word(app, "courier", "−90")
    edit_a_word(app, "agent", "Stop word")
    app.tab("Codes")
    app.panel("documents").get_by_placeholder("+ Code").first.fill("Staff")
    app.page.keyboard.press("Enter")
    expect(app.panel("documents").locator(".tl-code").first).to_contain_text("Staff")
    copied(app)


@pytest.mark.parametrize("with_file", [True, False])
def test_curation_survives_a_restart(open_app, with_file, tmp_path):
    path = tmp_path / "work.json"
    app = open_app("lab", CELL.format(f", project={str(path)!r}" if with_file else ""))
    untouched = app.python(WORK)
    curate(app)
    work = app.python(WORK)
    for part in ("'agent'", "'courier': -90", "(('Staff',), ('"):
        assert part in work

    run_again(app, restart=True)
    if not with_file:
        expect(restore_button(app)).to_be_visible()
        assert app.python(WORK) == untouched
        # Neither an edit in the fresh explorer nor a second run costs the unanswered draft.
        edit_a_word(app, "price", "+30")
        copied(app)
        run_again(app, restart=False)
        expect(app.page.get_by_text("1 older draft")).to_be_visible()
        app.page.get_by_role("button", name="Project", exact=True).click()
        app.page.get_by_role("dialog").get_by_role("button", name="1 coded answer").click()
        expect(restore_button(app)).to_have_count(0)
        copied(app)
        run_again(app, restart=False)
        restore_button(app).click()
    expect(restore_button(app)).to_have_count(0)
    app.settle()
    assert app.python(WORK) == work
    assert not app.errors


def test_a_visitor_keeps_a_draft_and_a_download_that_nobody_else_sees(open_app, tmp_path):
    path = tmp_path / "published.json"
    termlens.explorer(termlens.sample_data(300), by="region").save(path)
    before = path.read_bytes()
    app = open_app("voila", CELL.format(f", project={str(path)!r}"))
    edit_a_word(app, "courier", "−90")
    copied(app)

    def downloaded(app):
        app.page.get_by_role("button", name="Project", exact=True).click()
        with app.page.expect_download() as download:
            app.page.get_by_role("button", name="Download project").click()
        file = download.value.path()
        return file, json.loads(file.read_bytes())["lexicon"]["sentiment"]

    app.page.reload()  # a new kernel
    restore_button(app).click()
    expect(restore_button(app)).to_have_count(0)
    file, scores = downloaded(app)
    assert scores == {"courier": -90}

    other = open_app("voila", CELL.format(f", project={str(path)!r}"))
    assert downloaded(other)[1] == {}
    assert restore_button(other).count() == 0
    other.page.get_by_role("button", name="Project", exact=True).click()
    other.page.get_by_role("dialog").locator("input[type=file]").set_input_files(file)
    expect(other.page.get_by_role("button", name="Undo", exact=True)).to_be_enabled()
    assert downloaded(other)[1] == scores
    assert path.read_bytes() == before


def test_the_dashboard_links_its_controls_and_keeps_one_draft(open_app):
    notebook = nbformat.read(Path(__file__).parents[2] / "notebooks/dashboard.ipynb", 4)
    app = open_app("voila", *(cell.source for cell in notebook.cells if cell.cell_type == "code"))
    everything, tally = app.count(), app.page.get_by_text("1 lexicon edit", exact=True)
    app.page.get_by_label("Term", exact=True).fill("courier")
    app.page.keyboard.press("Enter")
    expect(app.page.locator(".tl-chip").first).to_contain_text("courier")
    assert 0 < app.count() < everything
    app.page.get_by_role("button", name="Give it this score").click()
    expect(tally).to_be_visible()
    copied(app)
    app.page.reload()
    expect(restore_button(app)).to_have_count(1)
    restore_button(app).click()
    expect(tally).to_be_visible()


CLASH = """
other = termlens.explorer(termlens.sample_data(300), project={path!r})
for each, score in ((other, 20), (ex, -40)):
    each.lexicon = each.lexicon.with_sentiment({{"courier": score, "agent": score}})
ex"""


def test_a_conflict_is_settled_on_screen(open_app, tmp_path):
    path = tmp_path / "work.json"
    app = open_app("lab", CELL.format(f", project={str(path)!r}") + CLASH.format(path=str(path)))
    expect(app.page.get_by_text("2 edits clashed")).to_be_visible()
    clashes = app.page.locator(".tl-clash")
    clashes.filter(has_text="courier").get_by_role("button", name="Theirs").click()
    expect(clashes).to_have_count(1)
    clashes.get_by_role("button", name="Yours").click()
    expect(clashes).to_have_count(0)
    assert json.loads(path.read_bytes())["lexicon"]["sentiment"] == {"courier": 20, "agent": -40}
    assert not app.errors
