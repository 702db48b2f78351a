import gc
import subprocess
import sys
import threading
import weakref
from dataclasses import dataclass

import ipywidgets
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from termlens import Lexicon, Vectorizer, explorer, sample_data, score_sentiment
from termlens.core.progress import report
from termlens.engine.filters import Filter
from termlens.engine.panel import NoOptions, Panel
from tests.panels import Refused, ask, shown


@pytest.mark.parametrize(
    "name",
    ["complaints", "clothing_reviews", "wine", "airline_tweets", "patient_joe", "beige_book"],
)
def test_it_finds_the_text_column_of_real_tables(data, name):
    assert explorer(data(name)).text == "text"


def test_a_few_answers_outweigh_full_columns_of_names_and_links():
    df = pd.DataFrame(
        {"who": [f"user{n}" for n in range(50)], "url": "https://example.org/long/path"}
    )
    df.loc[:4, "why"] = [f"the parcel came {n} days late" for n in range(5)]
    assert explorer(df).text == "why"


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas])
def test_polars_and_arrow_tables(convert):
    df = sample_data(50)
    assert explorer(convert(df)).sentiment.documents.equals(explorer(df).sentiment.documents)


def test_awkward_tables_keep_every_row_and_are_not_modified():
    df = pd.DataFrame(
        {0: ["good food", None, "", 12, "bad food"], 1: range(5)}, index=[3, 3, 1, 1, 1]
    )
    original = df.copy()
    ex = explorer(df)
    bar = shown(ex.panels.toolbar)
    assert (bar["documents"], bar["rows"]) == (3, 5)
    assert ex.sentiment.documents.index.equals(df.index)
    ex.term = "food"
    assert ex.selected[1].tolist() == [0, 4]
    pd.testing.assert_frame_equal(df, original)


@pytest.mark.parametrize(
    "df, options, message",
    [
        (pd.DataFrame({"n": [1], "day": ["2021-03-04"]}), {}, "no column of text"),
        (pd.DataFrame({"text": []}), {}, "no rows"),
        (pd.DataFrame({"text": ["a b"]}), {"text": "txt"}, "Did you mean 'text'"),
        (pd.DataFrame({"text": ["a b"]}), {"text": "text", "outcome": "y"}, "outcome is 'y'"),
        (pd.DataFrame([["a", "b"]], columns=["x", "x"]), {}, "more than one column named"),
        ("file.csv", {}, "read_table"),
    ],
)
def test_bad_input_names_the_cause(df, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        explorer(df, **options)


def test_traits_follow_the_page_and_the_page_follows_traits():
    ex, box, changes = explorer(sample_data(200)), ipywidgets.Text("price"), []
    ex.observe(changes.append, ["lexicon", "vectorizer"])
    ipywidgets.link((box, "value"), (ex, "term"))
    assert [chip["label"] for chip in shown(ex.panels.toolbar)["chips"]] == ["price"]
    ask(ex.panels.terms, "pick_term", term="app")
    assert box.value == "app"
    ask(ex.panels.terms, "add_phrases", terms=["customer service"])
    ex.lexicon = ex.lexicon.with_sentiment({"app": -90})
    ex.undo()
    assert [change["name"] for change in changes] == ["vectorizer", "lexicon", "lexicon"]
    assert changes[0]["new"].phrases == ("customer service",)
    assert ex.lexicon == Lexicon.builtin()
    ex.redo()
    assert ex.lexicon.sentiment["app"] == -90


def test_a_bad_value_fails_where_it_is_set_and_changes_nothing():
    ex = explorer(sample_data(50))
    for name, value in (
        ("lexicon", {"a": 1}),
        ("outcome", "nope"),
        ("term", 3),
        ("vectorizer", None),
    ):
        with pytest.raises((TypeError, ValueError), match=name):
            setattr(ex, name, value)
    assert not ex.workspace.done


def test_the_state_keeps_parameters_and_not_the_callers_vectorizer():
    ex, phrases = explorer(sample_data(50)), ["new york"]
    ex.vectorizer = Vectorizer(phrases=phrases)
    phrases.append("more words")
    ex.vectorizer.recodes["a"] = "b"
    assert (ex.vectorizer.phrases, ex.vectorizer.recodes) == (("new york",), {})


def test_the_english_lexicon_leaves_with_english_and_the_users_words_stay():
    ex = explorer(["die war gut"], lexicon=Lexicon.builtin().with_sentiment({"gut": 55}))
    ask(ex.panels.toolbar, "set_language", language="nl")
    assert ex.lexicon == Lexicon({"gut": 55})


def test_questions_share_word_lists_and_switching_is_no_edit():
    ex = explorer(pd.DataFrame({"a": ["fine"], "b": ["zorp"]}), ["a", "b"])
    ex.lexicon = Lexicon({"zorp": 40})
    ask(ex.panels.toolbar, "switch_question", column="b")
    assert ex.sentiment.documents["score"].tolist() == [40]
    ex.undo()
    assert ex.text == "b"


def test_the_last_of_many_quick_edits_wins_and_nothing_stale_is_shown():
    df = sample_data(3000)
    ex, seen = explorer(df), []
    panel = ex.panels.documents
    shown(panel)

    def record(_):
        if panel.status["phase"] == "ready":
            seen.append(panel.content["documents"][0])

    panel.observe(record, "status")
    for score in range(-10, -91, -1):
        ex.lexicon = Lexicon({"delivery": score})
        panel.watch()
    first = shown(panel)["documents"][0]
    fresh = score_sentiment(df["text"], ex.lexicon).documents
    assert first == seen[-1]
    assert first["score"] == fresh["score"].min()
    assert [each["score"] for each in seen] == sorted(
        (each["score"] for each in seen), reverse=True
    )


class Endless(Panel[NoOptions]):
    name = "terms"
    started = threading.Event()

    def render(self, now, options, table):
        while now.state.term is None:
            self.started.set()
            report("Fitting…")
        return {"term": now.state.term}


def test_long_work_is_superseded_by_an_edit_or_cancelled():
    ex = explorer(sample_data(20))
    panel = Endless(ex.workspace)
    panel.watch()
    assert panel.started.wait(60)
    panel.cancel()
    assert ex.workspace.worker.wait(60)
    assert (panel.status["phase"], panel.content) == ("cancelled", {})
    panel.retry()
    ex.term = "app"
    assert shown(panel)["term"] == "app"


@dataclass(frozen=True)
class Broken(Filter):
    label = "broken"

    def mask(self, now):
        raise ValueError("This filter cannot be applied.")


def test_a_failing_filter_shows_its_error_and_can_be_removed():
    ex = explorer(sample_data(20))
    ex.workspace.filter(Broken())
    with pytest.raises(Refused, match="cannot be applied"):
        shown(ex.panels.documents)
    (chip,) = shown(ex.panels.toolbar)["chips"]
    ask(ex.panels.toolbar, "remove_filter", slot=chip["slot"])
    assert shown(ex.panels.documents)["total"] > 0


def test_the_browser_cannot_write_traits_or_call_other_methods():
    ex = explorer(sample_data(20), editable=False)
    ex.set_state({"editable": True, "_esm": "x"})
    assert not ex.editable
    for action in ("close", "undo", "__init__", "render"):
        with pytest.raises(Refused, match="no action"):
            ask(ex, action)
    with pytest.raises(Refused, match="read-only"):
        ask(ex.panels.terms, "add_stop_words", terms=["app"])


def test_a_saved_notebook_gets_totals_and_no_document():
    ex = explorer(pd.DataFrame({"<b>": ["common words"] * 9 + ["Zebedee wrote this", None]}))
    html = ex._repr_mimebundle_()[0]["text/html"]
    assert "10 of 11 rows have text" in html
    assert "common (9)" in html
    assert "zebedee" not in html.lower()
    assert "<b>" not in html


def test_closing_frees_the_corpus_and_the_threads():
    ex = explorer(sample_data(200))
    for panel in (ex.panels.documents, ex.panels.terms, ex.panels.sentiment, ex.panels.features):
        shown(panel)
    corpus, before = weakref.ref(ex.sentiment.corpus), set(threading.enumerate())
    ex.close()
    for thread in before:
        if thread.name == "termlens-worker":
            thread.join(60)
    gc.collect()
    assert corpus() is None
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("termlens")]


def test_the_first_screen_imports_nothing_heavy():
    code = """
import sys, termlens
assert "numpy" not in sys.modules
ex = termlens.explorer(termlens.sample_data(50))
for name in ("toolbar", "documents", "filters", "open_table", "share", "project"):
    getattr(ex.panels, name).show()
ex.workspace.worker.wait()
assert ex.panels.documents.content["documents"]
heavy = {"sklearn", "nltk", "numba", "scipy.linalg", "scipy.special", "plotly", "pyagrum"}
print(*heavy & set(sys.modules))
"""
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert result.stdout.strip() == ""


def test_two_explorers_can_share_a_vectorizer_through_a_link():
    first, second = explorer(sample_data(20)), explorer(sample_data(30))
    ipywidgets.link((first, "vectorizer"), (second, "vectorizer"))
    first.vectorizer = Vectorizer(ngrams=2)
    assert second.vectorizer.ngrams == 2
    second.vectorizer = Vectorizer(ngrams=3)
    assert first.vectorizer.ngrams == 3


def test_a_spelling_that_the_text_lacks_selects_the_merged_term():
    ex = explorer(pd.DataFrame({"text": ["they violated it", "a violation", "the university"]}))
    for term, rows in (("violate·", [0, 1]), ("Violating", [0, 1]), ("universe", [])):
        ex.term = term
        assert list(ex.selected.index) == rows


def test_a_driver_is_described_under_any_of_its_spellings():
    texts = ["high fees", "a fee", "more fees", "fine", "all fine"] * 8
    found = explorer(
        pd.DataFrame({"text": texts, "left": [1, 1, 1, 0, 0] * 8}), outcome="left"
    ).drivers
    assert found.describe("Fee") == found.describe("fees·")
    with pytest.raises(ValueError, match="no candidate"):
        found.describe("feel")


@pytest.mark.parametrize("export", ["to_html", "to_excel"])
def test_an_export_does_not_replace_a_file_of_another_kind(export, tmp_path):
    (path := tmp_path / "answers.csv").write_text("text")
    with pytest.raises(ValueError, match="its name must end in"):
        getattr(explorer(sample_data(20)), export)(path)
    assert path.read_text() == "text"


@pytest.mark.parametrize("role", ["weight", "date"])
@pytest.mark.parametrize("column", ["text", "region"])
def test_a_column_that_cannot_serve_in_a_role_is_refused(role, column):
    df, message = sample_data(60), f"The {role} column '{column}'"
    with pytest.raises(ValueError, match=message):
        explorer(df, **{role: column})
    ex = explorer(df, **{role: role})
    with pytest.raises(ValueError, match=message):
        setattr(ex, role, column)
    with pytest.raises(Refused, match=message):
        ask(ex.panels.toolbar, "set_role", role=role, column=column)
    assert getattr(ex, role) == role


@pytest.mark.parametrize("dates", [[2019, 2020], ["03/04/2021", None], ["12/31/2021", ""]])
def test_years_and_dates_in_either_order_serve_as_dates(dates):
    assert explorer(pd.DataFrame({"text": "a word", "on": dates}), "text", date="on").date == "on"


def test_the_lexicon_can_be_set_by_name():
    ex = explorer(["sales rose"])
    ex.lexicon = "finance"
    assert ex.lexicon == Lexicon.builtin("finance")
    with pytest.raises(ValueError, match="'general'"):
        ex.lexicon = "legal"
