"""Visitors who open one published app at the same moment, each in a browser context of their own.

The browsers share the machine with the server, so the times overstate what the server costs.
``python -m benchmarks.visitors 3`` runs it with fewer than ten.
"""

import sys
import tempfile
import time
from pathlib import Path

import nbformat
import numpy as np
import psutil

import termlens
from benchmarks import harness
from tests.pages import RELOAD_IF_MISSED, Server, chromium

DATA_SET = "clothing_reviews"
SEARCHES = ["fabric", "zipper", "sleeves", "returned", "petite", "cotton", "color", "waist"]
PATIENCE = 300_000  # ms
READY = ["--preheat_kernel=True", "--VoilaKernelManager.fill_delay=15"]  # as the manual advises
MEMORY = {"uss": "own (USS)", "pss": "shared out (PSS)", "rss": "resident (RSS)"}

CELL = f"""import pandas as pd, termlens
df = pd.read_parquet({str(harness.DATA.resolve() / f"{DATA_SET}.parquet")!r})
termlens.explorer(df, project="project.json")"""

NOTE_FIRST_DOCUMENTS = """new MutationObserver((_, observer) => {
    if (!document.querySelector('.tl-document mark')) return;
    window.firstDocuments = Date.now();
    observer.disconnect();
}).observe(document, {childList: true, subtree: true})"""

KERNEL = "JSON.parse(document.getElementById('jupyter-config-data').textContent).kernelId"
WAS_RELOADED = "performance.getEntriesByType('navigation')[0].type === 'reload'"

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


def until_idle(server):
    """Wait until the server has started its kernels, and they have run the notebook."""
    before, parent = -1, psutil.Process(server.process.pid)
    while (used := sum(each.cpu_times().user for each in [parent, *parent.children()])) > before:
        before = used + 0.05
        time.sleep(1)


def visit(browser, server, visitors, who, seconds=None):
    contexts = [browser.new_context() for _ in range(visitors)]
    pages = [context.new_page() for context in contexts]
    for page in pages:
        page.set_default_timeout(PATIENCE)
        page.add_init_script(NOTE_FIRST_DOCUMENTS)
        page.add_init_script(RELOAD_IF_MISSED)
    start = time.time()
    for page in pages:
        page.evaluate("url => { setTimeout(() => location.assign(url)) }", server.url)
    first = gathered(pages, "firstDocuments") - start
    for page in pages:
        page.locator('[data-panel="overview"][data-phase="ready"]').wait_for()
    reloaded = sum(page.evaluate(WAS_RELOADED) for page in pages)
    for page in pages:
        page.evaluate(SEARCH, SEARCHES)
    searches = gathered(pages, "searches")
    in_use = [page.evaluate(KERNEL) for page in pages]
    memories = [
        kernel.memory_full_info()
        for kernel in psutil.Process(server.process.pid).children()
        if any(each in " ".join(kernel.cmdline()) for each in in_use)
    ]

    harness.budget(f"{who}: first documents, median", np.median(first))
    harness.budget(f"{who}: first documents, slowest", first.max(), seconds)
    harness.budget(f"{who}: gave up on the widget, and reloaded", reloaded, unit="pages")
    harness.budget(f"{who}: search to paint, median", np.median(searches))
    harness.budget(f"{who}: search to paint, 95th percentile", np.percentile(searches, 95))
    for measure, meaning in MEMORY.items():
        each = np.mean([getattr(memory, measure) for memory in memories]) / 1e6
        harness.budget(f"{who}: memory each, {meaning}", each, 300, "MB")
    for context in contexts:
        context.close()


def run(visitors: int = 10) -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        harness.heading(f"Visitors to a published app of {publish(folder):,} reviews")
        saved = (folder / "project.json").read_bytes()
        for count, who, options, seconds in [
            (1, "One", [], None),
            (visitors, f"{visitors} at once", [], None),
            (visitors, f"{visitors}, kernels ready", [*READY, f"--pool_size={visitors}"], 12),
        ]:
            with Server("voila", folder, *options, serving="app.ipynb") as server:
                until_idle(server)
                visit(browser, server, count, who, seconds)
        assert (folder / "project.json").read_bytes() == saved


if __name__ == "__main__":
    run(*map(int, sys.argv[1:]))
