"""Hosts other than Jupyter's own: marimo's shadow roots, and sandboxed frames like VS Code's."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import expect

from tests.pages import PATIENCE, free_port

WORD = ".tl-word"
WITH_TEXT = re.compile(r"^2\d\d$")  # of the 300 rows
NOTEBOOK = """
import marimo

app = marimo.App(width="full")


@app.cell
def _():
    import marimo as mo
    from termlens import explorer, sample_data

    again = mo.ui.button(label="Again")
    again
    return again, explorer, sample_data


@app.cell
def _(again, explorer, sample_data):
    again
    ex = explorer(sample_data(300))
    ex
    return (ex,)


@app.cell
def _(ex):
    f"Columns served: {len(ex.workspace.state.table.columns)}."
"""


@contextmanager
def marimo(mode, folder, notebook=NOTEBOOK):
    """The address of ``marimo run`` or ``marimo edit``."""
    (folder / "notebook.py").write_text(notebook)
    (folder / ".marimo.toml").write_text("[runtime]\nauto_instantiate = true\n")
    port = free_port()
    command = [sys.executable, "-m", "marimo", "-y", mode, "notebook.py", f"--port={port}"]
    own = {f"XDG_{kind}_HOME": str(folder) for kind in ("CONFIG", "STATE", "CACHE")}
    with subprocess.Popen(
        [*command, "--headless", "--no-token"],
        cwd=folder,
        env=os.environ | own | {"MARIMO_SERVER_SKIP_UPDATE_CHECK": "1"},
        stdout=subprocess.DEVNULL,
    ) as process:
        try:
            while True:
                assert process.poll() is None
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1400, "height": 1000}) as context:
        context.set_default_timeout(PATIENCE)
        yield context.new_page()


def download_a_table(page, root):
    root.get_by_role("tab", name="Terms", exact=True).click()
    with page.expect_download() as download:
        root.locator('[data-panel="terms"]').get_by_role("button", name="CSV").first.click()
    return download.value.path().read_text("utf-8-sig")


def stop_a_word(root):
    root.locator('[data-panel="terms"] tbody input[type=checkbox]').first.check()
    root.get_by_role("button", name="Stop word").first.click()


def test_marimo_edit_has_styles_keys_selection_and_downloads(page, tmp_path):
    with marimo("edit", tmp_path) as url:
        page.goto(url)
        root = page.locator(".termlens")
        expect(root.locator(".tl-columns")).to_have_css("display", "grid")
        count = root.locator(".tl-count strong").first
        expect(count).to_have_text(WITH_TEXT)

        # A drag picks several words, and a click elsewhere closes their menu.
        words = root.locator(".tl-documents article").first.locator(WORD)
        words.nth(2).scroll_into_view_if_needed()
        first, last = words.nth(1).bounding_box(), words.nth(2).bounding_box()
        page.mouse.move(first["x"] + 1, first["y"] + 8)
        page.mouse.down()
        page.mouse.move(last["x"] + last["width"] - 1, last["y"] + 8, steps=3)
        page.mouse.up()
        phrase = " ".join(words.all_inner_texts()[1:3])
        expect(root.get_by_role("dialog")).to_contain_text(phrase, ignore_case=True)
        count.click()
        expect(root.get_by_role("dialog")).to_have_count(0)

        # A menu gives the focus back.
        menu = root.get_by_role("button", name="Export", exact=True)
        menu.press("Enter")
        expect(root.get_by_role("dialog")).to_be_visible()
        page.keyboard.press("Escape")
        expect(menu).to_be_focused()

        # Ctrl+Z undoes, the kernel's echo does not overwrite typing, and marimo takes no key.
        assert len(download_a_table(page, root).splitlines()) > 20
        undo = root.get_by_role("button", name="Undo", exact=True)
        stop_a_word(root)
        expect(undo).to_be_enabled()
        root.get_by_role("tab", name="Terms", exact=True).press("Control+z")
        expect(undo).to_be_disabled()
        search = root.locator('[data-panel="terms"] input[type=search]').first
        search.press_sequentially("abd xjk", delay=40)
        expect(root).to_contain_text("Nothing here matches “abd xjk”")
        expect(search).to_have_value("abd xjk")
        expect(page.locator(".marimo-cell")).to_have_count(3)

        root.get_by_role("tab", name="Sentiment", exact=True).click()
        expect(root.locator(".tl-chart .main-svg").first).to_have_css("position", "absolute")
        page.evaluate("document.body.classList.add('dark-theme')")
        expect(root).to_have_css("color-scheme", "dark")


def test_marimo_run_serves_each_visitor_and_a_cell_that_runs_again(page, tmp_path):
    with marimo("run", tmp_path) as url:
        for visitor in (page, page.context.new_page()):
            visitor.goto(url)
            expect(visitor.locator(".tl-count strong").first).to_have_text(WITH_TEXT)
        # As in any published app, the columns that were not named stay in the kernel.
        expect(visitor.get_by_text("Columns served: 1.")).to_be_visible()
        terms = visitor.get_by_role("tab", name="Terms", exact=True)
        terms.click()
        visitor.get_by_role("button", name="Again").click()
        expect(terms).to_have_attribute("aria-selected", "false")
        assert len(download_a_table(visitor, visitor.locator(".termlens")).splitlines()) > 20


# Like VS Code's webview and Colab's output, it may run scripts and download, but opens no dialog.
SANDBOX = "allow-scripts allow-same-origin allow-forms allow-downloads"
COUNT_DRAFTS = """() => new Promise(done => {
    indexedDB.open('termlens').onsuccess = ({target: {result}}) => {
        const count = result.transaction('drafts').objectStore('drafts').count();
        count.onsuccess = () => done(count.result);
    };
})"""
VS_CODE_DARK = """body => {
    body.classList.add('vscode-dark');
    body.style.setProperty('--vscode-editor-background', 'rgb(31, 31, 31)');
    body.style.setProperty('--vscode-editor-foreground', 'rgb(204, 204, 204)');
}"""


def test_a_sandboxed_frame_downloads_asks_and_follows_vs_code(open_app):
    code = "from termlens import explorer, sample_data\nexplorer(sample_data(300))"
    app = open_app("voila", code, width=1000)
    page, root = app.page, app.page.locator(".termlens")
    app.tab("Terms")
    stop_a_word(root)
    assert any(app.settle() or page.evaluate(COUNT_DRAFTS) for _ in range(100))

    page.evaluate(
        """sandbox => document.body.replaceChildren(Object.assign(
            document.createElement('iframe'),
            {sandbox, src: `${location}?framed`, width: 1000, height: 880}
        ))""",
        SANDBOX,
    )
    root = page.frame_locator("iframe").locator(".termlens")
    assert len(download_a_table(page, root).splitlines()) > 20
    tops = root.locator(".tl-tabs button").evaluate_all("tabs => tabs.map(tab => tab.offsetTop)")
    assert len(set(tops)) == 1

    page.frame_locator("iframe").locator("body").evaluate(VS_CODE_DARK)
    expect(root).to_have_css("background-color", "rgb(31, 31, 31)")
    expect(root).to_have_css("color-scheme", "dark")

    root.get_by_role("button", name="Project", exact=True).click()
    question = root.get_by_role("dialog", name="Delete this draft?")
    for answer, left in (("Cancel", 1), ("Delete", 0)):
        root.locator(".tl-draft").get_by_role("button", name="Delete").click()
        question.get_by_role("button", name=answer).click()
        expect(question).to_have_count(0)
        expect(root.locator(".tl-draft")).to_have_count(left)
