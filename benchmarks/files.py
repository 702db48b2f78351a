"""Reading tables, against pandas told their dialect; separators; exports; and batch scoring."""

import csv
import io
import tempfile
import warnings
from collections import Counter
from functools import partial
from itertools import product
from pathlib import Path

import pandas as pd
import pyarrow.csv
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.harness import DATA, budget, heading, ratio, resample, seconds
from termlens import explorer, read_table
from termlens.cli import main
from termlens.tables.dialects import ONE_COLUMN, SEPARATORS, find_dialect
from termlens.tables.writing import WRITERS

EXPORTS = {"to_excel": "a.xlsx", "to_html": "a.html", "to_pptx": "a.pptx"}


def run() -> None:
    heading("Files")
    reviews = resample("clothing_reviews", 100_000)
    reading(reviews)
    separators()
    whole_files()
    first_exports(reviews)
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
        options = pyarrow.csv.ParseOptions(newlines_in_values=True)
        floor = seconds(lambda: pyarrow.csv.read_csv(plain, parse_options=options).to_pandas())
        budget("The same CSV through Arrow's reader alone", floor)


def saved_tables():
    """Each data set in several shapes and dialects, as (text, its table, the separator)."""
    for path in sorted(DATA.glob("*.parquet")):
        table = pd.read_parquet(path).sample(300, random_state=1)
        table["text"] = table["text"].str[:1500]
        shapes = [list(table), [table.columns.drop("text")[0], "text"], ["text"]]
        for columns, rows, separator in product(shapes, (8, 300), SEPARATORS):
            decimal = "," if separator == ";" else "."
            body = table[columns].head(rows).to_csv(index=False, sep=separator, decimal=decimal)
            for title in ("", "Customer feedback\n\n", "Customer feedback, spring\n\n"):
                yield title + body, body, separator


def separators():
    """A guess is right if it gives the same cells; no guess counts as a single column."""
    import clevercsv

    def sniffing(sniffer):
        return lambda text: sniffer.sniff(text[:20_000], delimiters=SEPARATORS).delimiter

    def cells(body, separator):
        return list(csv.reader(io.StringIO(body, newline=""), delimiter=separator or ONE_COLUMN))

    def is_wrong(guess, text, body, separator):
        try:
            found = guess(text)
        except (csv.Error, clevercsv.Error, AttributeError):
            found = None
        return cells(body, found) != cells(body, separator)

    files = list(saved_tables())
    for name, guess in {
        "termlens": lambda text: find_dialect(text, plain_text=False).separator,
        "csv.Sniffer": sniffing(csv.Sniffer()),
        "CleverCSV": sniffing(clevercsv.Sniffer()),
    }.items():
        wrong = sum(is_wrong(guess, *file) for file in files)
        budget(
            f"Wrong separator in {len(files):,} files, {name}", 100 * wrong / len(files), unit="%"
        )


def hand_made_tables():
    """Files that no one program wrote, as (their kind, text, the same table in plain CSV)."""
    for path in sorted(DATA.glob("*.parquet")):
        texts = pd.read_parquet(path)["text"].dropna().sample(40, random_state=1).str[:300]
        texts = texts.str.replace(r'[\s"]+', " ", regex=True).str.strip()
        table = pd.DataFrame({"text": texts, "n": range(40)})
        body = table.to_csv(index=False, lineterminator="\n")
        alone = table[["text"]].to_csv(index=False)
        yield "a column typed with no quotation marks", "\n".join(["text", *texts]), alone
        yield "two kinds of line end", body.replace("\n", "\r\n", 20), body
        yield "a row that stops short", body + "Fine\n", body + "Fine,\n"


def whole_files():
    """Against DuckDB's sniffer. A file is right if it gives the same names and texts."""
    import duckdb

    database = duckdb.connect(config={"autoinstall_known_extensions": False})

    def sniffed(path):
        return database.read_csv(str(path), header=True, all_varchar=True).df()

    def texts(table):
        return list(table), [text.strip() for text in table["text"].dropna() if text]

    files = [(kind, text, body, ",") for kind, text, body in hand_made_tables()]
    for text, body, separator in saved_tables():
        shape = "one column" if body.startswith("text\n") else "several columns"
        files.append((shape + " under a title" * (text != body), text, body, separator))
    totals, wrong = Counter(kind for kind, *_ in files), Counter()
    readers = {"termlens": read_table, "DuckDB": sniffed}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        path = Path(folder, "t.csv")
        for kind, text, body, separator in files:
            path.write_bytes(text.encode())
            table = pd.read_csv(io.StringIO(body), sep=separator, dtype=str, na_filter=False)
            for name, read in readers.items():
                try:
                    wrong[kind, name] += texts(read(path)) != texts(table)
                except (ValueError, KeyError, duckdb.Error):
                    wrong[kind, name] += 1
    for (kind, total), name in product(totals.items(), readers):
        budget(f"Misread, of {total} files with {kind}, {name}", wrong[kind, name], unit="files")


def first_exports(reviews):
    """From a new explorer, so the time includes every analysis that the file holds."""
    one_pass = seconds(lambda: CountVectorizer().fit_transform(reviews["text"]), 1)
    roles = {"outcome": "recommended", "by": "department"}
    with tempfile.TemporaryDirectory() as folder:
        for method, name in EXPORTS.items():  # imports and compiles
            getattr(explorer(reviews.head(1000), **roles), method)(Path(folder, name))
        for job, given in (("", {}), (", with an outcome and groups", roles)):
            ex = explorer(reviews, "text", **given)
            write = partial(ex.to_excel, Path(folder, "a.xlsx"))
            ratio(f"First to_excel{job}", seconds(write, 1), "one pass", one_pass, 0.5)
        for method, name in EXPORTS.items():
            ours = seconds(partial(getattr(ex, method), Path(folder, name)), 1)
            ratio(f"{method}, once the results are known", ours, "one pass", one_pass, 1)


def exporting(reviews):
    ex = explorer(reviews, outcome="recommended", by="department")
    frame = ex.to_frame()
    ours = seconds(lambda: WRITERS[".csv"]([frame], io.BytesIO()))
    ratio("Write 100,000 scored rows as CSV", ours, "pandas", seconds(frame.to_csv))
    ours = seconds(lambda: WRITERS[".parquet"]([frame], io.BytesIO()))
    ratio("The same as Parquet", ours, "pandas", seconds(frame.to_parquet))
    some = frame.head(10_000)
    ours = seconds(lambda: WRITERS[".xlsx"]([some], io.BytesIO()))
    theirs = seconds(lambda: some.to_excel(io.BytesIO(), engine="xlsxwriter"), 1)
    ratio("10,000 of them as a workbook", ours, "XlsxWriter", theirs, 5)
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
