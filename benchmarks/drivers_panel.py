"""Drivers at 100,000 documents: the function, and the panel's work in the kernel."""

import time
from functools import partial

from benchmarks.harness import budget, heading, resample, seconds
from termlens import Vectorizer, explorer, select_terms
from tests.panels import ask, shown

ROWS = 100_000


def reviews(rows):
    """Each joins halves of two reviews, since whole copies would count as one form letter."""
    table, others = (resample("clothing_reviews", rows, seed) for seed in (0, 1))
    return table.assign(text=table["text"].str[:170] + " " + others["text"].str[-140:])


def once(job, work, limit):
    start = time.perf_counter()
    work()
    budget(job, time.perf_counter() - start, limit)


def run():
    heading(f"Drivers, {ROWS:,} reviews and 1,000 terms")
    table = reviews(ROWS)
    vectorizer = Vectorizer(max_terms=1000, weighting="binary")
    for outcome in ("recommended", "rating"):
        fit = partial(select_terms, table["text"], table[outcome], vectorizer=vectorizer)
        budget(f"select_terms from text, with evidence: {outcome}", seconds(fit, 2), 3)

    ex = explorer(table, "text", outcome="recommended", by="department")
    panel, documents = ex.panels.drivers, ex.panels.documents
    shown(ex.panels.terms), shown(documents)
    once("Drivers panel: first drawing, with the fit", lambda: shown(panel), 3)
    term = shown(panel)["view"]["table"]["rows"][1]["term"]
    once("  click on a term", lambda: (ask(panel, "pick", term=term), shown(documents)), 0.2)
    once("  search", lambda: (ask(ex.panels.toolbar, "search", query="soft"), shown(panel)), 0.2)
    for plot in ("volcano", "forest", "cloud"):
        once(f"  {plot}", partial(shown, panel, plot=plot), 0.2)
    once("  path", partial(shown, panel, view="path"), 0.2)
    once("  predictions, first scoring", partial(shown, panel, view="predictions"), 3)
    by_miss = partial(ask, panel, "order_documents", order="missed")
    once("  documents by largest miss", lambda: (by_miss(), shown(documents)), 0.2)
    once("  accuracy, with the held-out fit", partial(shown, panel, view="accuracy"), 3)
    once("  models", partial(shown, panel, view="models"), 0.2)
    ex.close()
