"""Drivers at 100,000 documents: the function, and the panel's work in the kernel."""

import time
from functools import partial

from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.harness import budget, distinct_texts, heading, ratio, seconds
from termlens import explorer, select_terms
from tests.panels import ask, shown

ROWS = 100_000


def once(job, work, limit):
    start = time.perf_counter()
    work()
    budget(job, time.perf_counter() - start, limit)


def refit(panel, changes):
    ask(panel, "set_recipe", changes=changes)
    shown(panel)


def run():
    heading(f"Drivers, {ROWS:,} reviews: select_terms from text, with 2,000 terms")
    table = distinct_texts("reviews", ROWS)
    one_pass = seconds(lambda: CountVectorizer().fit_transform(table["text"]), 2)
    fit = partial(select_terms, table["text"])
    select_terms(table["text"][:5000], table["outcome"][:5000], method="stepwise")  # compiles
    for job, work, passes in [
        ("default", partial(fit, table["outcome"]), 1),
        ("ridge", partial(fit, table["outcome"], method="ridge"), 1),
        ("stepwise", partial(fit, table["outcome"], method="stepwise"), 2),
        ("cross-validation", partial(fit, table["outcome"], tuning="cv"), 2),
        ("each of six levels", lambda: fit(table["group"]).categories, 1.75),
    ]:
        ratio(job, seconds(work, 2), f"{passes:g} x CountVectorizer", passes * one_pass, target=1)

    heading(f"Drivers, {ROWS:,} reviews: the panel, with 1,000 terms")
    ex = explorer(table, "text", outcome="outcome", by="group")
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
    shown(panel, view="terms")
    for job, changes, passes in [
        ("ridge", {"method": "ridge"}, 1),
        ("stepwise", {"method": "stepwise"}, 2),
        ("cross-validation", {"method": "elastic_net", "tuning": "cv"}, 2),
    ]:
        taken = seconds(partial(refit, panel, changes), 1)
        ratio(f"  {job}", taken, f"{passes:g} x CountVectorizer", passes * one_pass, target=1)
    ex.close()
