"""Reading tables, against pandas told their dialect in advance; exports; and batch scoring."""

import io
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.harness import budget, heading, ratio, resample, seconds
from termlens import explorer, read_table
from termlens.cli import main
from termlens.files.writing import WRITERS


def run() -> None:
    heading("Files")
    reviews = resample("clothing_reviews", 100_000)
    reading(reviews)
    exporting(reviews)


def reading(reviews):
    with tempfile.TemporaryDirectory() as folder:
        plain, european, lines, book = (
            Path(folder, name) for name in ("a.csv", "b.csv", "c.jsonl", "d.xlsx")
        )
        reviews.to_csv(plain, index=False)
        dialect = {"sep": ";", "decimal": ",", "encoding": "cp1252"}
        reviews.to_csv(european, index=False, errors="replace", **dialect)
        reviews.to_json(lines, orient="records", lines=True)
        reviews.head(10_000).to_excel(book, index=False)
        for job, path, peer in [
            ("CSV, 100,000 reviews", plain, pd.read_csv),
            ("CSV with semicolons in Windows-1252", european, partial(pd.read_csv, **dialect)),
            ("JSON Lines, 100,000 reviews", lines, partial(pd.read_json, lines=True)),
            ("Excel, 10,000 reviews", book, pd.read_excel),
        ]:
            ours, theirs = seconds(partial(read_table, path)), seconds(partial(peer, path))
            ratio(f"Read {job}", ours, "pandas", theirs)


def exporting(reviews):
    ex = explorer(reviews, outcome="recommended", by="department")
    frame = ex.to_frame()
    ours = seconds(lambda: WRITERS[".csv"]([frame], io.BytesIO()))
    ratio("Write 100,000 scored rows as CSV", ours, "pandas", seconds(frame.to_csv))
    budget("apply on 100,000 reviews", seconds(lambda: ex.apply(reviews)))
    with tempfile.TemporaryDirectory() as folder:
        table, project, report, out = (
            str(Path(folder, name)) for name in ("in.csv", "p.json", "r.html", "out.parquet")
        )
        budget("Report on 100,000 reviews", seconds(lambda: ex.to_html(report), repeats=1))
        budget("Size of that report", Path(report).stat().st_size / 1e6, 5, "MB")
        reviews.to_csv(table, index=False)
        ex.save(project)
        command = ["score", table, "--project", project, "-o", out]
        budget(
            "termlens score, 100,000 reviews from CSV", seconds(lambda: main(command), repeats=1)
        )
