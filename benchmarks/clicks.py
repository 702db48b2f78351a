"""From a click to the paint that answers it, in Chromium against a real Voila server."""

import os
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.harness import CHOSEN_KINDS, SIZES, budget, distinct_texts, heading
from termlens import Vectorizer
from tests.pages import FOLDED, App, Server, chromium

REPEATS = int(os.environ.get("TERMLENS_REPEATS", "20"))
PAUSE_MS = 100
CELL = """
import pandas as pd, termlens
df = pd.read_parquet({path!r})
ex = termlens.explorer(df, "text", outcome="outcome", by="group", date="date", columns=df.columns)
ex.codebook = termlens.Codebook({{word.title(): f'"{{word}}"' for word in {words}[:8]}})
ex
"""
# Runs `act`, and gives the milliseconds until `changes` has been redrawn, no panel is busy, and
# that frame has been painted.
TIMED = """async ([act, turn, words, changes]) => {
    const one = selector => document.querySelector(selector);
    const all = selector => [...document.querySelectorAll(selector)];
    const nth = selector => all(selector)[turn % Math.min(all(selector).length, 8)];
    const named = (selector, name) => all(selector).find(each => each.textContent === name);
    const version = () => one(`[data-panel=${changes}]`)?.dataset.version, before = version();
    const frame = () => new Promise(requestAnimationFrame);
    const start = performance.now();
    eval(act);
    while (changes && (version() === before || one('[data-panel][aria-busy=true]'))) {
        if (performance.now() - start > 600_000) throw new Error('Nothing was drawn');
        await frame();
    }
    await frame();
    return performance.now() - start;
}"""
ROW = "nth('.tl-left .tl-pickable').click()"
SEARCH = """const box = one('.tl-toolbar input'); box.value = words[turn % words.length];
    box.dispatchEvent(new Event('input'))"""
ORDER = """const order = one('[data-panel=documents] select'); order.selectedIndex = (turn + 1) % 4;
    order.dispatchEvent(new Event('change'))"""
WORD = """const word = all('.tl-document mark .tl-word:last-child')[turn]; word.scrollIntoView();
    requestAnimationFrame(() => word.click())"""
# Each score is new, since an edit that changes nothing draws nothing.
RESCORE = """const score = one('.tl-word-menu input'); score.value = -61.5 - turn;
    score.form.requestSubmit()"""


class Interaction(NamedTuple):
    name: str
    act: str
    changes: str | None = "documents"
    prepare: str | None = None


SEARCHING = Interaction("search", SEARCH)
SCORING = Interaction("score a word", RESCORE, prepare=WORD)
TABS = {
    "Terms": [
        Interaction("scroll the documents", "one('.tl-documents').scrollTop += 60", None),
        Interaction("next page", "one('[data-panel=documents] [aria-label^=Next]').click()"),
        Interaction("reorder the documents", ORDER),
        Interaction("sort the terms", "all('.tl-left th button')[turn % 3].click()", "terms"),
        Interaction("click a term", ROW),
        SEARCHING,
        Interaction("new stop word", "named('.tl-left button', 'Stop word').click()", prepare=ROW),
    ],
    "Sentiment": [
        Interaction("click a term", "nth('[data-table=\"sentiment terms\"] .tl-pickable').click()"),
        SEARCHING,
        SCORING,
        Interaction("undo", "named('.tl-toolbar button', 'Undo').click()"),
    ],
    "Features": [Interaction("click a feature", ROW), SEARCHING, SCORING],
    "Drivers": [Interaction("click a driver", ROW), SEARCHING],
    "Topics": [Interaction("click a topic", "nth('.tl-topic-name').click()"), SEARCHING],
    "Codes": [Interaction("click a code", ROW), SEARCHING],
    "Compare": [Interaction("click a term", ROW), SEARCHING],
}


def common_words(texts):
    """Words to search for, from the commonest down to the hundredth."""
    terms = Vectorizer(max_terms=100).fit(texts.head(1000)).terms_
    return [word for word in terms.nlargest(100, "count")["term"][::5] if word.isalpha()]


def measure(app, words, each):
    times = []
    for turn in range(REPEATS):
        if each.prepare:
            app.page.evaluate(TIMED, [each.prepare, turn, words, None])
            app.settle()
        times.append(app.page.evaluate(TIMED, [each.act, turn, words, each.changes]) / 1000)
        app.page.wait_for_timeout(PAUSE_MS)
    for chip in app.page.locator(".tl-chip button").all()[::-1]:
        chip.click()
        app.settle()
    return times


def use(app, words, size):
    budget("Sent before the first interaction", app.received / 1e6, 3, "MB")
    for tab in os.environ.get("TERMLENS_TABS", ",".join(TABS)).split(","):
        name = "More…" if tab == FOLDED[0] else tab  # which unfolds the tabs, and opens the first
        opening = [f"named('[role=tab]', '{name}').click()", 0, words, tab.lower()]
        first = app.page.evaluate(TIMED, opening) / 1000
        budget(f"{tab}: first drawing", first, 3 if size <= 100_000 else None)
        app.settle()
        for each in TABS[tab]:
            median, slow = np.percentile(measure(app, words, each), [50, 95])
            budget(f"{tab}: {each.name} (median {median:.2f})", slow, 1 if size > 100_000 else 0.2)


def run():
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        Server("voila", folder) as server,
    ):
        for kind in CHOSEN_KINDS:
            for size in SIZES:
                heading(f"Click to paint on {size:,} {kind}, 95th percentile of {REPEATS}")
                table, path = distinct_texts(kind, size), Path(folder, "table.parquet")
                table.to_parquet(path)
                words = common_words(table["text"])
                with App(browser, server, CELL.format(path=str(path), words=words)) as app:
                    use(app, words, size)
