"""Visitors who open one published app at the same moment, each in a browser context of their own.

The browsers share the machine with the server, so the times overstate what the server costs.
``python -m benchmarks.visitors 3`` runs it with fewer than ten.
"""

import sys
import tempfile
from pathlib import Path

import nbformat
import numpy as np
import psutil

import termlens
from benchmarks import harness
from tests.pages import Server, chromium

DATA_SET = "clothing_reviews"
SEARCHES = ["fabric", "zipper", "sleeves", "returned", "petite", "cotton", "color", "waist"]
PATIENCE = 300_000  # ms

CELL = f"""import pandas as pd, termlens
df = pd.read_parquet({str(harness.DATA.resolve() / f"{DATA_SET}.parquet")!r})
termlens.explorer(df, project="project.json")"""

NOTE_FIRST_DOCUMENTS = """new MutationObserver((_, observer) => {
    if (!document.querySelector('.tl-document mark')) return;
    window.firstDocuments = performance.now();
    observer.disconnect();
}).observe(document, {childList: true, subtree: true})"""

# Types each word, times the wait for its matches, and pauses as a reader would.
SEARCH = """words => { (async () => {
    const box = document.querySelector('.tl-toolbar input[type=search]'), times = [];
    const pause = ms => new Promise(resolve => setTimeout(resolve, ms));
    for (const word of words) {
        const start = performance.now();
        box.value = word;
        box.dispatchEvent(new Event('input', {bubbles: true}));
        const match = () => document.querySelector('mark.tl-match')?.textContent.toLowerCase();
        while (!match()?.startsWith(word.slice(0, 4))) await pause(5);
        times.push(performance.now() - start);
        await pause(1000);
    }
    window.searches = times;
})() }"""


def publish(folder):
    """A notebook, and a project with fitted drivers and topics."""
    df = harness.load(DATA_SET)
    ex = termlens.explorer(df, "text", outcome="recommended", by="department")
    assert len(ex.topics.names)
    ex.save(folder / "project.json")
    ex.close()
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "app.ipynb")
    return len(df)


def gathered(pages, name):
    """Each page's value of a variable, in seconds, once every page has set it."""
    found = [page.wait_for_function(f"window.{name}", polling=250).json_value() for page in pages]
    return np.ravel(found) / 1000


def visit(browser, server, visitors):
    contexts = [browser.new_context() for _ in range(visitors)]
    pages = [context.new_page() for context in contexts]
    for page in pages:
        page.set_default_timeout(PATIENCE)
        page.add_init_script(NOTE_FIRST_DOCUMENTS)
        page.evaluate("url => { location.href = url }", f"{server.url}/voila/render/app.ipynb")
    first = gathered(pages, "firstDocuments")
    for page in pages:
        page.locator('[data-panel="overview"][data-phase="ready"]').wait_for()
    for page in pages:
        page.evaluate(SEARCH, SEARCHES)
    searches = gathered(pages, "searches")
    kernels = psutil.Process(server.process.pid).children()[-visitors:]
    memory = np.mean([kernel.memory_full_info().uss for kernel in kernels])

    who = f"{visitors} at once"
    harness.budget(f"{who}: first documents, median", np.median(first))
    harness.budget(f"{who}: first documents, slowest", first.max())
    harness.budget(f"{who}: search to paint, median", np.median(searches))
    harness.budget(f"{who}: search to paint, 95th percentile", np.percentile(searches, 95))
    harness.budget(f"{who}: memory of each visitor's own", memory / 1e6, unit="MB")
    for context in contexts:
        context.close()


def run(visitors: int = 10) -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        harness.heading(f"Visitors to a published app of {publish(folder):,} reviews")
        saved = (folder / "project.json").read_bytes()
        for count in (1, visitors):
            with Server("voila", folder) as server:
                visit(browser, server, count)
        assert (folder / "project.json").read_bytes() == saved


if __name__ == "__main__":
    run(*map(int, sys.argv[1:]))
