"""What keeping a project adds to an edit and to opening an explorer."""

import itertools
import tempfile
from pathlib import Path

import termlens
from benchmarks import harness

ROWS = 100_000
CODED = 2000


def run() -> None:
    harness.heading(f"Projects, {ROWS:,} reviews, with drivers, topics and a coder in the file")
    df = harness.resample("clothing_reviews", ROWS)
    ex = termlens.explorer(df, "text", outcome="recommended")
    coded = df[:CODED]
    ex.codebook = termlens.Codebook().with_decisions(coded["text"], coded["department"])
    ex.panels.codes.set_model("linear")
    ex.panels.codes.train()
    assert len(ex.topics.names)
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
