"""The ``termlens`` command from a CSV file, in a fresh process, with its start-up."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import CHOSEN_KINDS, SIZES, budget, distinct_texts, heading, ratio
from tests.pages import PATIENCE, App, Server, chromium

TERMLENS = [sys.executable, "-m", "termlens"]
PEER_ROWS = 5000  # the peer scores at most this many, and its time for those is scaled up
PEER = f"""
import sys, time
import pandas as pd
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer
table, score = pd.read_csv(sys.argv[1]), SentimentIntensityAnalyzer().polarity_scores
start = time.perf_counter()
scores = table["text"].head({PEER_ROWS}).fillna("").map(lambda text: score(text)["compound"])
print((time.perf_counter() - start) * (len(table) / len(scores) - 1))
table.assign(sentiment=scores).to_parquet(sys.argv[2])
"""
# A child's peak memory starts at its parent's, so the parent must be small.
MEASURED = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
printed = subprocess.run(sys.argv[1:], capture_output=True, text=True, check=True).stdout
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6
print(json.dumps([time.perf_counter() - start, peak, printed]))
"""


def finish(*command):
    """The seconds that a command takes, its peak memory in GB, and what it printed."""
    return json.loads(subprocess.check_output([sys.executable, "-c", MEASURED, *command]))


def first_highlight(browser, table):
    page = browser.new_page()
    start = time.perf_counter()
    command = [*TERMLENS, "open", table, "--no-browser"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server,
        page,
    ):
        try:
            url = next(word for line in server.stdout for word in line.split() if b"://" in word)
            page.goto(url.decode(), timeout=PATIENCE)
            page.locator(".termlens mark").first.wait_for(timeout=PATIENCE)
            return time.perf_counter() - start
        finally:
            server.terminate()


def bare_page(browser, folder):
    """The seconds that Voila takes to start and show the table's first rows, with no termlens."""
    start = time.perf_counter()
    cell = "import pandas as pd; pd.read_csv('a.csv').head(20)"
    with Server("voila", folder) as server, App(browser, server, cell, wait=False) as app:
        app.page.locator("table.dataframe").wait_for()
        return time.perf_counter() - start


def run():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        table, scored, report = (Path(folder, name) for name in ("a.csv", "b.parquet", "c.html"))
        for kind in CHOSEN_KINDS:
            for size in SIZES:
                heading(f"The command on {size:,} {kind}")
                distinct_texts(kind, size).to_csv(table, index=False)
                ours, peak, _ = finish(*TERMLENS, "score", table, "-o", scored)
                theirs, their_peak, rest = finish(sys.executable, "-c", PEER, table, scored)
                ratio("score", ours, "pandas and VADER", theirs + float(rest), 2)
                budget(f"  peak memory, {peak / their_peak:.1f}x the peer's", peak, unit="GB")
                budget("report", finish(*TERMLENS, "report", table, "-o", report)[0])
                opening = min(first_highlight(browser, table) for _ in range(1 + 2 * (size < 1e4)))
                budget("open, to highlighted documents", opening, 2.5 if size <= 1000 else None)
                if size <= 1000:
                    ratio("  beside a bare page", opening, "Voila", bare_page(browser, folder), 1)
