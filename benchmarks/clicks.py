"""From a click to the paint that answers it, in Chromium against a real Voila server."""

import os
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.harness import budget, heading, resample
from tests.pages import App, Server, chromium

SIZES = [int(size) for size in os.environ.get("TERMLENS_SIZES", "1000,100000,1000000").split(",")]
REPEATS = 12
CELL = """
import pandas as pd, termlens
df = pd.read_parquet({path!r})
termlens.explorer(df, outcome="recommended", by="department", rating="rating", columns=df.columns)
"""
# Runs `act`, and gives the milliseconds until `changes` has been redrawn and no panel is busy.
TIMED = """async ([act, turn, changes]) => {
    const one = selector => document.querySelector(selector);
    const all = selector => [...document.querySelectorAll(selector)];
    const panel = one(`[data-panel=${changes}]`), version = panel.dataset.version;
    const frame = () => new Promise(requestAnimationFrame);
    const start = performance.now();
    eval(act);
    while (panel.dataset.version === version || one('[data-panel][aria-busy=true]')) {
        if (performance.now() - start > 30_000) throw new Error('Nothing was drawn');
        await frame();
    }
    await frame();
    return performance.now() - start;
}"""
ROW = "all('.tl-left .tl-pickable')[turn % 8].click()"
WORDS = ["soft", "small", "blue", "love", "fabric", "return"]
SEARCH = f"""const box = one('.tl-toolbar input'); box.value = {WORDS}[turn % 6];
    box.dispatchEvent(new Event('input'))"""
ORDER = """const order = one('[data-panel=documents] select'); order.selectedIndex = (turn + 1) % 4;
    order.dispatchEvent(new Event('change'))"""
NEXT_PAGE = "one('[data-panel=documents] [aria-label=\"Next page\"]').click()"
SORT = "all('.tl-left th button')[turn % 3].click()"
# Each score is new, since an edit that changes nothing draws nothing.
RESCORE = """const score = one('.tl-word-menu input'); score.value = -61.5 - turn;
    score.form.requestSubmit()"""

INTERACTIONS = [  # the tab that is open, the name, the script, and the panel that it changes
    ("Terms", "Next page of documents", NEXT_PAGE, "documents"),
    ("Terms", "Reorder the documents", ORDER, "documents"),
    ("Terms", "Sort the terms", SORT, "terms"),
    ("Terms", "Click a term", ROW, "documents"),
    ("Terms", "Search", SEARCH, "documents"),
    ("Sentiment", "Score a word", RESCORE, "sentiment"),
    ("Features", "Click a feature", ROW, "documents"),
    ("Drivers", "Click a driver", ROW, "documents"),
    ("Compare", "Search", SEARCH, "documents"),
]


def measure(app, script, changes):
    times = []
    for turn in range(REPEATS):
        if script is RESCORE:
            app.page.locator(".tl-document mark .tl-word").nth(turn).click()
            app.page.locator(".tl-word-menu").wait_for()
        times.append(app.page.evaluate(TIMED, [script, turn, changes]) / 1000)
        app.settle()
    return np.percentile(times, 95)


def run():
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        Server("voila", folder) as server,
    ):
        for size in SIZES:
            heading(f"Click to paint at {size:,} reviews, 95th percentile of {REPEATS}")
            resample("clothing_reviews", size).to_parquet(path := Path(folder, "reviews.parquet"))
            with App(browser, server, CELL.format(path=str(path))) as app:
                budget("Sent before the first interaction", app.received / 1e6, 3, "MB")
                for tab, name, script, changes in INTERACTIONS:
                    app.tab(tab)
                    budget(
                        f"{tab}: {name}",
                        measure(app, script, changes),
                        1 if size > 100_000 else 0.2,
                    )
                    for chip in app.page.locator(".tl-chip button").all()[::-1]:
                        chip.click()
                        app.settle()
