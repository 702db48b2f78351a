import socket

import numpy as np
import pandas as pd
import pytest

import termlens
from termlens.cli import main
from termlens.export import replay
from termlens.tables import delimited, reading

READERS = {
    "csv": pd.read_csv,
    "tsv": lambda path: pd.read_csv(path, sep="\t"),
    "parquet": pd.read_parquet,
    "jsonl": lambda path: pd.read_json(path, lines=True),
    "xlsx": lambda path: pd.read_excel(path, engine="openpyxl"),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, df):
    """A working folder with a table in it, which is read in several chunks."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TERMLENS_OPEN", "")  # so that it is put back afterwards
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 40_000)
    monkeypatch.setattr(reading, "MAX_CHUNK_ROWS", 250)
    df.to_csv("in.csv", index=False, sep=";", decimal=",")
    return tmp_path


@pytest.mark.parametrize("suffix", READERS)
@pytest.mark.parametrize("source", ["in.csv", "in.parquet"])
def test_score_equals_the_explorer(curated, df, source, suffix, folder):
    df.drop(columns="churned").to_parquet("in.parquet")
    curated.save("p.json")
    saved = (folder / "p.json").read_bytes()
    assert main(["score", source, "--project", "p.json", "-o", f"out.{suffix}"]) == 0
    found, expected = READERS[suffix](f"out.{suffix}"), curated.to_frame()
    assert [name for name in expected if name in found] == list(found)
    for name in ("sentiment", "prediction", "topic_2", "code: Price", "weight"):
        np.testing.assert_allclose(found[name], expected[name], atol=1e-9)
    for name in ("id", "cluster"):
        assert found[name].dropna().tolist() == expected[name].dropna().tolist()
    assert (folder / "p.json").read_bytes() == saved


def test_score_with_no_project_says_which_column_it_read(df, capsys):
    assert main(["score", "in.csv", "-o", "out.csv"]) == 0
    assert "Scoring the column 'text'" in capsys.readouterr().err
    expected = termlens.score_sentiment(df["text"]).scores
    np.testing.assert_allclose(pd.read_csv("out.csv")["sentiment"], expected)


def test_score_never_fits_a_model_that_the_project_lacks(df, capsys):
    termlens.explorer(df, outcome="churned", project="p.json").close()
    assert main(["score", "in.csv", "--project", "p.json", "-o", "out.csv"]) == 0
    assert "no fitted model" in capsys.readouterr().err
    assert "prediction" not in pd.read_csv("out.csv")


@pytest.mark.parametrize("failure, status", [(OSError("disk full"), 1), (KeyboardInterrupt, 130)])
def test_a_failure_midway_leaves_the_old_output(failure, status, folder, monkeypatch):
    score = replay.Replay.__call__

    def failing(self, chunk):
        if chunk.index[0]:
            raise failure
        return score(self, chunk)

    monkeypatch.setattr(replay.Replay, "__call__", failing)
    (folder / "out.csv").write_text("old")
    assert main(["score", "in.csv", "-o", "out.csv"]) == status
    assert sorted(path.name for path in folder.iterdir()) == ["in.csv", "out.csv"]
    assert (folder / "out.csv").read_text() == "old"


def test_report(curated, folder):
    curated.save("p.json")
    assert main(["report", "in.csv", "--project", "p.json", "--no-passages", "-o", "r.html"]) == 0
    page = (folder / "r.html").read_text("utf-8")
    assert "quotes 0 passages" in page
    assert f"{len(curated.drivers.drivers)} of {len(curated.drivers.terms)} candidates" in page


@pytest.mark.parametrize(
    "command, cause",
    [
        ("score absent.csv -o out.csv", "no such file"),
        ("score in.csv -o in.csv", "would replace an input"),
        ("score in.csv -o out.pdf", "must end in"),
        ("score in.csv --text txet -o out.csv", "--text is 'txet'"),
        ("score in.csv --project absent.json -o out.csv", "does not exist"),
        ("score in.csv --project in.csv -o out.csv", "damaged"),
        ("report in.csv -o out.csv", "must end in .html"),
        ("report in.csv -o absent/r.html", "folder does not exist"),
        ("open absent.csv", "no such file"),
        ("open in.csv --outcome left", "--outcome is 'left'"),
        ("open in.csv --language klingon", "--language is 'klingon'"),
        ("open in.csv --project in.csv", "damaged"),
        ("open in.csv --project absent/p.json", "folder does not exist"),
    ],
)
def test_a_fault_is_one_message_and_writes_nothing(command, cause, folder, capsys):
    assert main(command.split()) == 1
    assert cause in capsys.readouterr().err
    assert [path.name for path in folder.iterdir()] == ["in.csv"]


def test_an_option_that_ends_a_sentence_has_no_space_after_it(folder, capsys):
    (folder / "numbers.csv").write_text("a,b\n1,2\n3,4\n")
    assert main(["score", "numbers.csv", "-o", "out.csv"]) == 1
    assert capsys.readouterr().err.endswith("name its column with --text.\n")


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["--port", str(taken.getsockname()[1])]) == 1
    assert "cannot be used" in capsys.readouterr().err


def test_the_reading_choices_are_options(folder, capsys):
    text = "Wave 1,2024\nnr,said\nnumber,words\n1,The café was lovely\n"
    (folder / "old.csv").write_bytes(text.encode("cp850"))
    choices = ["--encoding", "cp850", "--skip-rows", "1", "--header-rows", "2", "--text", "said"]
    assert main(["score", "old.csv", *choices, "-o", "out.csv"]) == 0
    assert pd.read_csv("out.csv")["said"].tolist() == ["The café was lovely"]
    assert main(["score", "old.csv", "--skip-rows", "-1", "-o", "out.csv"]) == 1
    assert main(["score", "old.csv", *choices, "--text", "nr", "-o", "out.csv"]) == 1
    errors = capsys.readouterr().err
    assert "--skip-rows is -1" in errors and "takes one --text" in errors


def test_score_keeps_a_named_index_and_long_ids():
    ids = pd.array([1234567890123456789, None], "Int64")
    table = pd.DataFrame({"text": ["good food", "bad food"], "id": ids})
    table.set_axis(pd.RangeIndex(100, 102, name="case")).to_parquet("case.parquet")
    assert main(["score", "case.parquet", "-o", "out.csv"]) == 0
    assert pd.read_csv("out.csv", dtype=str).iloc[0, :3].tolist() == [
        "100",
        "good food",
        str(ids[0]),
    ]
