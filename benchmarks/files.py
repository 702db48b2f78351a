"""Reading tables, against pandas told the separator and encoding in advance."""

import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.harness import heading, ratio, resample, seconds
from termlens import read_table


def run() -> None:
    heading("Files")
    reviews = resample("clothing_reviews", 100_000)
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
