"""Input past a limit is refused in a process that could not hold it. See docs/limits.md."""

import json
import re
import subprocess
import sys
from itertools import repeat
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import termlens
from termlens import Codebook, Lexicon, Vectorizer, explorer, read_table
from termlens.sentiment.formats import parse_pasted
from termlens.tables import reading
from tests.conftest import ROOT
from tests.panels import Refused, ask
from tests.sturdy.oversized import hollow, ods, parquet, spss, written, xlsx

MODULE = "tests.sturdy.test_limits"
SPARE_BYTES = 700_000_000  # beyond what the imports take
CPU_SECONDS = 120  # for all cases together: only runaway work meets it

LONG = "word " * 6000
WIDE = ",".join(f"c{n}" for n in range(19_000))
SPARSE = [f'{{"k{n % 19_000}": 1}}' for n in range(100_000)]
TEXTS = ["good food", "bad food", "slow staff"]
ENDLESS = sparse.csr_array((2, 10**10))
BYTES, CELLS = "limit is 2,048 MB", "limit is 250,000,000 cells"


def folder(path):
    path.mkdir()
    hollow(path / "a.txt", 3 << 30)
    return path


def table(name, write, *arguments, **options):
    return lambda: read_table(write(Path(name), *arguments, **options))


def page(panel, action, data=None, **arguments):
    return ask(getattr(explorer(TEXTS).panels, panel), action, data, **arguments)


CASES = {
    **{
        f"a large {suffix}": (table(f"a{suffix}", hollow, 3 << 30), BYTES)
        for suffix in (".csv", ".jsonl", ".xlsx", ".parquet", ".sav")
    },
    "a large folder": (table("folder", folder), BYTES),
    "xlsx, one text repeated": (
        table("b.xlsx", lambda path: xlsx(path, zip(repeat("A"), range(1, 100_000)), LONG)),
        BYTES,
    ),
    "xlsx, a far cell": (table("c.xlsx", xlsx, [("A", 1), ("XFD", 2**20)]), "100,000,000 cells"),
    "ods, cells repeated": (table("a.ods", ods, ("a", 10**6, 90)), BYTES),
    "ods, one text repeated": (table("b.ods", ods, (LONG, 200_000, 1)), BYTES),
    "parquet, one text repeated": (table("b.parquet", parquet, LONG, 200_000), BYTES),
    "spss, many rows": (table("b.sav", spss, 10**8), "limit is 50,000,000"),
    "csv, short rows": (table("b.csv", written, WIDE + "\na,b" * 100_000), CELLS),
    "csv, many columns": (table("c.csv", written, "a," * 10**6), "limit is 20,000"),
    "csv, an endless row": (
        table("d.csv", lambda path: written(path, 'a,b\n1,"' + "word\n" * 8_000_000)),
        "over 32 MB",
    ),
    "json, sparse keys": (table("a.json", written, f"[{','.join(SPARSE)}]"), CELLS),
    "json lines, sparse keys": (table("b.jsonl", written, "\n".join(SPARSE)), CELLS),
    "json, nesting": (table("b.json", written, "[" * 10**6), "nested too deeply"),
    "an upload": (
        lambda: page("open_table", "preview", bytes(201 * 10**6), name="a.csv"),
        "200 MB",
    ),
    "a message": (lambda: page("codes", "try_rule", rule="a " * 10**7), "limit of 10 MB"),
    "a search": (lambda: page("toolbar", "search", query="a" * 501), "500"),
    "columns": (lambda: explorer(pd.DataFrame(np.ones((1, 10**6)))), "limit is 20,000"),
    "rows": (lambda: termlens.Corpus(pd.Series(np.zeros(6 * 10**7, np.int8))), "50,000,000"),
    "a document": (lambda: termlens.Corpus(["a" * (2 * 10**8 + 1)]), "200 MB"),
    "stop words": (lambda: Vectorizer(stop_words=repeat("a")).fit(TEXTS), "2,000,000 entries"),
    "a lexicon file": (lambda: Lexicon.read(hollow(Path("a.txt"), 3 << 30)), "50 MB"),
    "a lexicon's lines": (
        lambda: Lexicon.read(written(Path("b.txt"), "a,1\n" * 10**6)),
        "500,000 lines",
    ),
    "a lexicon's term": (lambda: Lexicon({"a" * 10**7: 1}), "200 characters"),
    "a lexicon's number": (lambda: parse_pasted(f"a,{'1' * 10**6}x"), "line 1"),
    "categories": (lambda: termlens.Categories({str(n): () for n in range(1001)}), "1,000"),
    "a codebook file": (lambda: Codebook.read(hollow(Path("c.json"), 3 << 30)), "250 MB"),
    "codes": (lambda: Codebook.read(written(Path("e.csv"), "name" + "\na" * 10**5)), "500 codes"),
    "a rule's length": (lambda: Codebook({"a": "a or " * 10**6}), "20,000"),
    "a rule's nesting": (lambda: Codebook({"a": "(" * 10_000}), "20 levels"),
    "a rule's reach": (lambda: Codebook({"a": "a near/99999999999 b"}), "1,?000"),
    "a project": (lambda: explorer(TEXTS, project=hollow(Path("d.json"), 3 << 30)), "250 MB"),
    "data as a project": (
        lambda: explorer(TEXTS, project=written(Path("e.json"), f'{{"a":[{"[]," * 2**24}1]}}')),
        "not a termlens project",
    ),
    "the sample": (lambda: termlens.sample_data(10**12), "5,000,000"),
    "n-grams": (lambda: Vectorizer(ngrams=10**9).fit(TEXTS), "1 to 6"),
    "a window": (lambda: termlens.count_cooccurrence(TEXTS, 10**9), "2 to 100"),
    "dimensions": (lambda: termlens.truncated_svd(np.eye(2001), 2001), "1 to 2,000"),
    "an empty matrix": (lambda: termlens.truncated_svd(ENDLESS, 2), "50,000,000"),
    "an empty design": (lambda: termlens.elastic_net_path(ENDLESS, [0, 1]), "50,000,000"),
    "a topic": (lambda: termlens.find_topics(TEXTS * 2, 2).top_terms(99), "from 0 to"),
    "a weight": (lambda: termlens.mean_by_group([1, 2], weights=[1e308] * 2), r"1e\+15"),
    "groups": (lambda: termlens.mean_by_group(range(10**5), range(10**5)), "2,000"),
    "a trend": (
        lambda: termlens.trend(["1600-01-01", "2190-01-01"] * 50, by=range(100), period="day"),
        "2,000,000",
    ),
}


def refuse_all():
    import resource

    import psutil

    read_table(written(Path("first.csv"), "a,b\n1,2"))  # so that libraries start their threads
    explorer(TEXTS)
    cap = psutil.Process().memory_info().data + SPARE_BYTES
    resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    for name, (attempt, _) in CASES.items():
        try:
            attempt()
        except (ValueError, Refused) as error:
            print(json.dumps([name, str(error)]), flush=True)


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    code = f"import sys; sys.path.append({str(ROOT)!r}); import {MODULE}; {MODULE}.refuse_all()"
    options = {"cwd": tmp_path_factory.mktemp("limits"), "capture_output": True, "text": True}
    done = subprocess.run([sys.executable, "-c", code], **options)
    return dict(map(json.loads, done.stdout.splitlines())), done.stderr[-2000:]


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
@pytest.mark.parametrize("case", CASES)
def test_input_past_a_limit_is_refused_under_a_memory_cap(case, refusals):
    messages, errors = refusals
    assert case in messages, errors
    assert re.search(CASES[case][1], messages[case])


def test_a_folder_of_too_many_files(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_FILES", 2)
    for name in "abc":
        written(tmp_path / f"{name}.txt", name)
    with pytest.raises(ValueError, match=r"over 2 \.txt files"):
        read_table(tmp_path)
