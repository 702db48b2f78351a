"""What keeping a project adds to an edit and to opening an explorer."""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

from sklearn.feature_extraction.text import CountVectorizer

import termlens
from benchmarks import harness

ROWS = 100_000
CODED = 2000
REOPEN = """
import sys, time, pandas, termlens
df, start = pandas.read_parquet(sys.argv[1]), time.perf_counter()
termlens.explorer(df, project=sys.argv[2]).to_frame()
print(time.perf_counter() - start)
"""


def run() -> None:
    df = harness.resample("clothing_reviews", ROWS)
    with tempfile.TemporaryDirectory() as folder:
        editing(df, reopening(df, Path(folder)))


def reopening(df, folder):
    """Each project adds to the last. Gives the explorer that has them all."""
    harness.heading(f"Reopening a project to to_frame, {ROWS:,} reviews")
    one_pass = harness.seconds(lambda: CountVectorizer().fit_transform(df["text"]), 1)
    df.to_parquet(table := folder / "table.parquet")
    ex, path = termlens.explorer(df, "text"), folder / "reopened.json"

    def measure(job, target):
        ex.save(path)
        warm = harness.seconds(lambda: termlens.explorer(df, project=path).to_frame(), 2)
        harness.ratio(job, warm, "one pass", one_pass, target)
        fresh = float(subprocess.check_output([sys.executable, "-c", REOPEN, table, path]))
        harness.ratio("  in a fresh process", fresh, "one pass", one_pass)

    measure("Word lists alone", 1)
    ex.outcome = "recommended"
    assert len(ex.topics.names)
    measure("With drivers and topics", 1)
    coded = df[:CODED]
    ex.codebook = termlens.Codebook().with_decisions(coded["text"], coded["department"])
    ex.panels.codes.set_model("linear")
    ex.panels.codes.train()
    ex.panels.codes.accept(True)
    measure("And an accepted coder", 1)
    return ex


def editing(df, ex):
    harness.heading(f"Projects, {ROWS:,} reviews, with drivers, topics and a coder in the file")
    scores = itertools.count()

    def edit():
        ex.lexicon = ex.lexicon.with_sentiment({"zipper": next(scores)})

    with tempfile.TemporaryDirectory() as folder:
        ex.save(path := Path(folder, "project.json"))
        harness.budget("File", path.stat().st_size / 1e6, unit="MB")
        harness.budget("Edit, with no project", harness.seconds(edit, 10))
        plain = harness.seconds(lambda: termlens.explorer(df, "text"))
        opening = harness.seconds(lambda: termlens.explorer(df, project=path))
        harness.budget("Opening the project, beyond a new explorer", opening - plain, 0.5)
        ex = termlens.explorer(df, project=path)
        harness.budget("First edit, saved", harness.seconds(edit, 1), 0.2)
        harness.budget("Later edits, saved", harness.seconds(edit, 10), 0.05)
