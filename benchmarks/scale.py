"""Start-up, a million documents, one huge document and memory, each in a fresh process."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import budget, distinct_texts, heading, load, ratio, resample

PRELUDE = """
import json, sys, time
import pandas as pd, psutil
df = pd.read_parquet(sys.argv[1])
def peak():
    status = open("/proc/self/status").read()
    return int(status.split("VmHWM:")[1].split()[0]) / 1e6
"""
IMPORT = """
start = time.perf_counter()
import termlens
print(time.perf_counter() - start)
"""
FIRST_SCREEN = """
start = time.perf_counter()
import termlens
from tests.panels import shown
ex = termlens.explorer(df)
assert shown(ex.panels.documents)["documents"]
print(time.perf_counter() - start)
"""
FIRST_PANEL = """
import termlens
from tests.panels import shown
ex = termlens.explorer(df, "text", outcome="outcome")
shown(ex.panels.documents)
times = []
for panel in (ex.panels.terms, ex.panels.{}):
    start = time.perf_counter()
    shown(panel)
    times.append(time.perf_counter() - start)
print(json.dumps(times))
"""
OVERVIEW = """
import termlens
from tests.panels import shown
ex = termlens.explorer(df, "text", outcome="outcome", by="group", date="date")
shown(ex.panels.documents)
start = time.perf_counter()
assert shown(ex.panels.overview)["findings"]
print(time.perf_counter() - start)
"""
EXIT = """
import termlens
ex = termlens.explorer(df, "text", outcome="outcome")
ex.panels.drivers.show()
assert not ex.workspace.worker.wait(1.5)
print(time.time())
"""
PIPELINE = """
from termlens import Corpus, Vectorizer, score_sentiment
score_sentiment(["warm up"])
start = time.perf_counter()
corpus = Corpus(df["text"])
matrix, scores = Vectorizer().fit_transform(corpus), score_sentiment(corpus).documents
print(json.dumps([time.perf_counter() - start, peak()]))
"""
PEER_PIPELINE = """
from sklearn.feature_extraction.text import CountVectorizer
start = time.perf_counter()
CountVectorizer(stop_words="english").fit_transform(df["text"])
print(json.dumps([time.perf_counter() - start, peak()]))
"""
EDITS = """
import termlens
from tests.panels import shown
ex = termlens.explorer(df)
# The same words again and again: scoring more of them would add phrases, which need room.
words = ex.sentiment.corpus.words[:100].tolist()
sizes = []
for number, word in enumerate(words * 12):
    ex.lexicon = ex.lexicon.with_sentiment({word: 1 + number % 90})
    shown(ex.panels.documents)
    sizes.append(psutil.Process().memory_info().rss / 1e9)
print(max(sizes[-100:]) - max(sizes[100:200]))
"""


def fresh(code, table):
    """Run some code as if just installed: Numba has compiled nothing."""
    with tempfile.TemporaryDirectory() as folder:
        table.to_parquet(path := Path(folder, "table.parquet"))
        command = [sys.executable, "-c", PRELUDE + code, path]
        printed = subprocess.check_output(command, env=os.environ | {"NUMBA_CACHE_DIR": folder})
        return json.loads(printed)


def run():
    heading("First use on 100,000 reviews, in a fresh process with pandas imported")
    reviews = distinct_texts("reviews", 100_000)
    budget("import termlens", fresh(IMPORT, reviews.head()), 0.5)
    budget("explorer(df) to highlighted documents", fresh(FIRST_SCREEN, reviews), 3)
    budget("  on 1,000 of them", fresh(FIRST_SCREEN, reviews.head(1000)), 1)
    ended = fresh(EXIT, reviews)
    budget("From the end of a script to its exit, during a fit", time.time() - ended, 1)
    budget("Then the Overview, with groups, dates and an outcome", fresh(OVERVIEW, reviews), 3)
    for name in ("drivers", "topics"):
        terms, first = fresh(FIRST_PANEL.format(name), reviews)
        budget(f"The {name} panel, after {terms:.1f} s for the terms panel", first, 3)

    heading("Tokenise, vectorize and score; CountVectorizer only vectorizes")
    for name in ("happy_moments", "airline_tweets", "clothing_reviews"):
        million = resample(name, 1_000_000)[["text"]]
        (tenth, _), (whole, peak) = fresh(PIPELINE, million.head(100_000)), fresh(PIPELINE, million)
        theirs, their_peak = fresh(PEER_PIPELINE, million)
        ratio(f"1,000,000 of {name}", whole, "CountVectorizer", theirs)
        budget("  against the time of 100,000", whole / tenth, 13, "times")
        budget(f"  peak memory, {peak / their_peak:.1f}x CountVectorizer's", peak, 3, "GB")

    heading("One huge document")
    reports = load("beige_book")
    whole = " ".join(reports["text"])
    for megabytes in (2, 20):
        one = reports.head(1).assign(text=whole[: megabytes * 1_000_000])
        budget(f"{megabytes} MB, explorer(df) to highlighted passages", fresh(FIRST_SCREEN, one))

    heading("Memory over 1,000 lexicon edits, each one undoable, on 10,000 reviews")
    budget("Growth", 1000 * fresh(EDITS, reviews.head(10_000)), 50, "MB")
