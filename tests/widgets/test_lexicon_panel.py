import nltk.data
import pytest

from termlens import Lexicon, explorer
from tests.panels import Refused, ask, shown
from tests.sentiment.test_wordnet import needs_wordnet

TEXTS = [
    "The fee was very zorby and awful.",
    "A great room, but the late fee is not fair.",
    "Great view. So zorby, terrible.",
    "Refunded, but rude and zorby. An impolite note.",
    None,
    *["The parcel came in a brown box on Tuesday with a paper label and green string."] * 9,
]
GENERAL = Lexicon.builtin()


@pytest.fixture
def ex():
    made = explorer(TEXTS)
    yield made
    made.close()


def rows(ex, **options):
    return shown(ex.panels.lexicon, **options)["view"]["table"]["rows"]


def test_an_edit_says_how_many_documents_it_moved_and_lists_them(ex):
    panel = ex.panels.lexicon
    ask(panel, "set_entry", term="Zorby", list="sentiment", value=90)
    assert ex.lexicon == GENERAL.with_sentiment({"zorby": 90})
    assert ask(panel, "last_effect") == "“Zorby” now scores +90: 3 documents moved"
    ex.term = "parcel"
    ask(panel, "pick_moved")
    assert ex.selected.index.tolist() == [0, 2, 3]
    ex.undo()
    assert ex.lexicon == GENERAL
    assert shown(panel)["effect"] is None


def test_a_term_moves_between_the_lists(ex):
    for name, value in [("intensifier", 1.5), ("negator", None), ("sentiment", -30)]:
        ask(ex.panels.lexicon, "set_entry", term="fee", list=name, value=value)
        assert ex.lexicon.entry("fee") == (name, value)
    ask(ex.panels.lexicon, "set_entries", terms=["fee", "great"], list=None)
    assert ex.lexicon == GENERAL.without(["fee", "great"])
    with pytest.raises(Refused, match="-100 to 100"):
        ask(ex.panels.lexicon, "set_entry", term="fee", list="sentiment", value=500)


@pytest.mark.parametrize("view", ["sentiment", "intensifier", "negator", "suggestions"])
def test_a_row_lists_the_documents_that_it_counts(ex, view):
    ex.term = "parcel"
    first = rows(ex, view=view)[0]
    ask(ex.panels.lexicon, "pick_term", term=first["term"], scored=view == "sentiment")
    assert len(ex.selected) == first["documents"] > 0


def test_changes_are_listed_restored_and_kept_across_built_ins(ex):
    panel = ex.panels.lexicon
    ex.lexicon = GENERAL.with_sentiment({"zorby": -20}).without(["very"])
    changes = {row["term"]: (row["now"], row["built_in"]) for row in rows(ex, view="changes")}
    factor = GENERAL.intensifiers["very"]
    assert changes == {
        "very": ("Removed", f"Intensifier × {factor}"),
        "zorby": ("−20", "Not listed"),
    }
    ask(panel, "restore", terms=["very"])
    ask(panel, "set_base", base="finance")
    assert ex.lexicon == Lexicon.builtin("finance").with_sentiment({"zorby": -20})
    ask(panel, "restore")
    assert ex.lexicon == Lexicon.builtin("finance")


def test_paste_import_and_export(ex):
    panel = ex.panels.lexicon
    ask(panel, "paste", text="null\t-5\n=) 40", into="sentiment", replacing=["great"])
    edited = ex.lexicon
    assert edited == GENERAL.without(["great"]).with_sentiment({"null": -5, "=)": 40})
    saved = ask(panel, "download").data

    with pytest.raises(Refused, match="line 2"):
        ask(panel, "paste", text="good 60\nbad", into="sentiment")
    with pytest.raises(Refused, match=r"mine\.csv, line 3"):
        ask(panel, "upload", b"term,value\ngood,60\nbad,x", name="mine.csv")
    assert ex.lexicon == edited

    assert "AFINN" in ask(panel, "upload", b"zorby\t-2\n", name="list.txt", add=True)
    assert ex.lexicon == edited.with_sentiment({"zorby": -40})
    ask(panel, "upload", b"%\n1\tnegemo\n%\nzor*\t1\n", name="x.dic")
    assert "zorby" in ex.sentiment.terms["term"].tolist()
    assert "awful" not in ex.lexicon
    ask(panel, "upload", saved, name="lexicon.csv")
    assert ex.lexicon == edited


def test_suggestions_can_be_dismissed_or_taken(ex):
    panel = ex.panels.lexicon
    (zorby,) = rows(ex, view="suggestions")
    assert zorby["score"] < 0
    ask(panel, "dismiss", terms=["zorby"])
    assert not rows(ex)
    ask(panel, "dismiss")
    assert rows(ex) == [zorby]
    ask(panel, "add_scores", scores={"zorby": -25})
    assert ex.lexicon.sentiment["zorby"] == -25
    assert not rows(ex)


@needs_wordnet
def test_wordnet_takes_a_seed_s_score_from_the_lexicon(ex):
    first = rows(ex, view="wordnet", seeds="rude, zorby", new_only=False)[0]
    assert (first["term"], first["score"]) == ("impolite", GENERAL.sentiment["rude"])
    assert shown(ex.panels.lexicon)["view"]["unscored"] == ["zorby"]
    assert rows(ex, seeds="rude -15")[0]["score"] == -15


def test_without_wordnet_the_panel_gives_the_step(ex, tmp_path, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    assert "nltk" in shown(ex.panels.lexicon, view="wordnet", seeds="rude")["view"]["install"]


def test_categories_are_counted_listed_and_exported(ex):
    panel = ex.panels.lexicon
    ask(panel, "set_category", name="cash", text="refund*\nlate fee")
    ask(panel, "set_category", name="money", text="refund*, late fee, fee", old_name="cash")
    (row,) = rows(ex, view="categories")
    ask(panel, "pick_category", name="money")
    assert (row["category"], row["count"], row["documents"]) == ("money", 3, len(ex.selected))
    assert ex.to_frame()["category_money"][:3].tolist() == [1, 1, 0]
    ask(panel, "set_measure", measure="proportion")
    assert ex.to_frame()["category_money"][0] == 1 / 7
    saved = ask(panel, "download_categories").data
    ask(panel, "remove_category", name="money")
    assert len(ex.selected) == len(TEXTS)
    ask(panel, "upload_categories", saved, name="categories.csv")
    assert ask(panel, "category", name="money") == ["refund*", "late fee", "fee"]


def test_a_read_only_explorer_refuses_edits():
    panel = explorer(TEXTS, editable=False).panels.lexicon
    for action in (
        "set_entry",
        "paste",
        "upload",
        "restore",
        "set_base",
        "set_category",
        "dismiss",
    ):
        with pytest.raises(Refused, match="read-only"):
            ask(panel, action)


def test_a_preview_changes_nothing(ex):
    ex.lexicon = GENERAL.with_sentiment({"fee": -30})
    data = b"Word,Sentiment\nzorby,-2\nawful,-1\nno,-1\nzorby,-3"
    preview = ask(ex.panels.lexicon, "preview_upload", data, name="mine.csv")
    assert preview["terms"][0] == ["zorby", -60]
    assert preview["adding"] == "Adds 1 term and changes 1."
    assert "your 1 change." in preview["replacing"]
    assert "zorby (-2, then -3)" in preview["doubts"][0]
    assert ex.lexicon == GENERAL.with_sentiment({"fee": -30})


def test_the_negators_that_stand_in_are_listed_and_can_be_removed(ex):
    ex.lexicon = Lexicon({"fair": 60})
    assert rows(ex, view="negator")[0]["term"] == "not"
    assert ex.sentiment.scores[1] < 0
    ask(ex.panels.lexicon, "set_entry", term="not", list=None)
    assert ex.sentiment.scores[1] > 0
    assert "never" in ex.lexicon.negators


def test_a_removal_outlasts_another_built_in_and_a_reopening(tmp_path):
    term = min(GENERAL.terms - Lexicon.builtin("finance").terms)
    first = explorer(TEXTS, project=tmp_path / "work.json")
    ask(first.panels.lexicon, "set_entry", term=term, list=None)
    ask(first.panels.lexicon, "set_base", base="finance")
    first.close()
    second = explorer(TEXTS, project=tmp_path / "work.json")
    ask(second.panels.lexicon, "set_base", base="general")
    assert second.lexicon == GENERAL.without([term])
    second.close()


def test_a_wildcard_counts_and_lists_its_documents(ex):
    ask(ex.panels.lexicon, "set_entry", term="zor*", list="sentiment", value=-50)
    assert {row["term"]: row["documents"] for row in rows(ex)}["zor*"] == 3
    assert ask(ex.panels.documents, "describe", text="zorby")["others"] == ["zor*"]
    assert ask(ex.panels.documents, "describe", text="zor*")["value"] == -50
    ask(ex.panels.lexicon, "pick_term", term="zor*", scored=True)
    assert ex.selected.index.tolist() == [0, 2, 3]


def test_no_term_is_saved_across_punctuation(ex):
    assert ask(ex.panels.documents, "describe", text="So zorby, terrible")["parts"] == [
        "so zorby",
        "terrible",
    ]
    with pytest.raises(Refused, match="across punctuation"):
        ask(ex.panels.lexicon, "set_entry", term="zorby, terrible", list="sentiment", value=-50)


def test_category_imports_and_edits_lose_nothing(ex):
    panel = ex.panels.lexicon
    ask(panel, "set_category", name="Fit", text='"small, tight", loose')
    ask(panel, "upload_categories", b"category,term\nfit,baggy", name="x.csv")
    entries = ask(panel, "category", name="Fit")
    assert list(entries) == ["small, tight", "loose", "baggy"]
    ask(panel, "set_category", name="Fit", text="\n".join(entries), old_name="Fit")
    assert ask(panel, "category", name="Fit") == entries
