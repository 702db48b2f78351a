"""From a click to the paint that answers it, in Chromium against a real Voila server.

TERMLENS_SIZES, TERMLENS_KINDS, TERMLENS_TABS and TERMLENS_REPEATS narrow it. TERMLENS_CLICKS keeps
the interactions whose names hold any of its words. This takes about three minutes:

    TERMLENS_SIZES=100000 TERMLENS_KINDS=complaints TERMLENS_REPEATS=6 \\
        TERMLENS_CLICKS=edit,spelling python -m benchmarks clicks
"""

import os
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.harness import CHOSEN_KINDS, SIZES, budget, distinct_texts, heading
from termlens import Vectorizer
from tests.pages import FOLDED, App, Server, chromium

REPEATS = int(os.environ.get("TERMLENS_REPEATS", "20"))
CLICKS = os.environ.get("TERMLENS_CLICKS", "").split(",")
PAUSE_MS = 100
LIMIT, LONG_TEXT_EDIT_LIMIT, HUGE_LIMIT = 0.2, 0.3, 1  # seconds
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
        if (performance.now() - start > 120_000) throw new Error('Nothing was drawn');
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
HIGHLIGHT = """const word = all('.tl-document mark .tl-word')[turn]; word.scrollIntoView();
    requestAnimationFrame(() => word.click())"""
WORD = """const word = all('.tl-document .tl-word')
        .find(each => each.textContent.toLowerCase() === words[turn % words.length]);
    word.scrollIntoView(); requestAnimationFrame(() => word.click())"""
# Each value is new, since an edit that changes nothing draws nothing.
SUBMIT = """const box = one('.tl-word-menu [aria-label="{} value"]');
    window.edits = (window.edits ?? 0) + 1; box.value = {} + edits / 1000;
    box.form.requestSubmit()"""
IN_MENU = "named('.tl-word-menu button', '{}').click()"
UNDO = "named('.tl-toolbar button', 'Undo').click()"
TICK = "one('.tl-left tbody input[type=checkbox]').click()"
# Each word is scored, and each later edit is made to it and undone.
EDITS = {
    "score": SUBMIT.format("Score", -61.5),
    "rescore": SUBMIT.format("Score", 33.5),
    "make a negator of": IN_MENU.format("Negator"),
    "make an intensifier of": SUBMIT.format("Intensifier", 1.35),
    "remove": IN_MENU.format("Remove"),
}


class Interaction(NamedTuple):
    name: str
    act: str
    changes: str | None = "documents"
    prepare: str | None = None
    view: str | None = None


SEARCHING = Interaction("search", SEARCH)
SCORING = Interaction("score a highlighted word", EDITS["score"], prepare=HIGHLIGHT)
MERGE = "named('.tl-left button', 'Merge ticked').click()"
STOP = "named('.tl-left button', 'Stop word').click()"
TABS = {
    "Overview": [Interaction("click a theme", ROW), SEARCHING, SCORING],
    "Terms": [
        Interaction("scroll the documents", "one('.tl-documents').scrollTop += 60", None),
        Interaction("next page", "one('[data-panel=documents] [aria-label^=Next]').click()"),
        Interaction("reorder the documents", ORDER),
        Interaction("sort the terms", "all('.tl-left th button')[turn % 3].click()", "terms"),
        Interaction("click a term", ROW),
        SEARCHING,
        Interaction("accept a spelling", MERGE, "terms", TICK, "Spelling"),
        Interaction(
            "stop word beside spellings", IN_MENU.format("Stop word"), "toolbar", WORD, "Spelling"
        ),
        Interaction("new stop word", STOP, prepare=ROW, view="List"),
    ],
    "Sentiment": [
        Interaction("click a term", "nth('[data-table=\"sentiment terms\"] .tl-pickable').click()"),
        SEARCHING,
        SCORING,
    ],
    "Lexicon": [SCORING],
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


def words_on_screen(app):
    """The documents' words, the commonest first."""
    words = map(str.lower, app.page.locator(".tl-document .tl-word").all_text_contents())
    return [word for word, _ in Counter(filter(str.isalpha, words)).most_common()]


def click(app, each, turn, words):
    if each.prepare:
        app.page.evaluate(TIMED, [each.prepare, turn, words, None])
        if each.prepare in (WORD, HIGHLIGHT):
            app.page.locator(".tl-word-menu form").first.wait_for()
        else:
            app.settle()
    seconds = app.page.evaluate(TIMED, [each.act, turn, words, each.changes]) / 1000
    app.page.wait_for_timeout(PAUSE_MS)
    return seconds


def measure(app, words, each):
    if each.view:
        app.tab(each.view)
    if each.prepare == WORD:
        words = words_on_screen(app)
        counted = set(Vectorizer(min_docs=1).fit(words).terms_["term"])
        words = [word for word in words if word in counted]
    times = [click(app, each, turn, words) for turn in range(REPEATS)]
    for chip in app.page.locator(".tl-chip button").all()[::-1]:
        chip.click()
        app.settle()
    return times


def measure_edits(app, tab, limit):
    """Every edit of words from the commonest, which is in most sentences, down to the rarest."""
    words, times = words_on_screen(app), defaultdict(list)
    ranks = np.unique(np.geomspace(1, len(words), max(REPEATS * 2 // 3, 2)).astype(int)) - 1

    def edit(name, word):
        each = Interaction(name, EDITS.get(name, UNDO), prepare=WORD if name in EDITS else None)
        times[name].append(click(app, each, 0, [word]))

    first, *later = EDITS
    for word in (words[rank] for rank in ranks):
        edit(first, word)
        budget(f"{tab}: score “{word}”", times[first][-1], limit)
        # The most negative documents come first, so only a negative word is sure to stay in view.
        for name in later if word in words_on_screen(app) else ():
            edit(name, word)
            edit("undo an edit of", word)
        edit("undo an edit of", word)
    for name, own in times.items():
        summarise(f"{tab}: {name} any word", own, limit)


def summarise(job, times, limit):
    median, slow = np.percentile(times, [50, 95])
    budget(f"{job} (median {median:.2f})", slow, limit)


def is_wanted(name):
    return any(word in name for word in CLICKS)


def use(app, words, kind, size):
    budget("Sent before the first interaction", app.received / 1e6, 3, "MB")
    limit = HUGE_LIMIT if size > 100_000 else LIMIT
    edit_limit = max(limit, LONG_TEXT_EDIT_LIMIT) if kind == "complaints" else limit
    for tab in os.environ.get("TERMLENS_TABS", ",".join(TABS)).split(","):
        wanted = [each for each in TABS[tab] if is_wanted(each.name)]
        edits = SCORING in TABS[tab] and is_wanted("edit any word")
        if not (wanted or edits):
            continue
        if not app.panel(tab.lower()).count():  # the Overview is open from the start
            name = "More…" if tab == FOLDED[0] else tab  # which unfolds the tabs and opens that one
            opening = [f"named('[role=tab]', '{name}').click()", 0, words, tab.lower()]
            first = app.page.evaluate(TIMED, opening) / 1000
            budget(f"{tab}: first drawing", first, 3 if size <= 100_000 else None)
            app.settle()
        if edits:
            measure_edits(app, tab, edit_limit)
        for each in wanted:
            summarise(f"{tab}: {each.name}", measure(app, words, each), limit)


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
                    use(app, words, kind, size)
