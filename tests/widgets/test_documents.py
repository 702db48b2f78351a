import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from termlens import Lexicon, explorer, sample_data
from termlens.text.repair import repair
from tests.panels import Refused, ask, shown

LEXICON = Lexicon({"good": 60, "bad": -60}, {"very": 1.5}, ["not"])


def segments(document):
    return [segment for passage in document["passages"] for segment in passage["segments"]]


def marked(document, key):
    return ["".join(each["parts"]) for each in segments(document) if each[key] not in (None, False)]


def rows(panel, **options):
    return [document["row"] for document in shown(panel, **options)["documents"]]


@given(
    st.lists(
        st.sampled_from(["good", "not ", " ", "İ", "ß", "😀", "<b>", "&amp;", "."])
        | st.text(max_size=4),
        max_size=20,
    )
)
def test_segments_join_back_to_the_text(pieces):
    text = "fee " + "".join(pieces)
    ex = explorer(pd.DataFrame({"text": [text]}), "text", lexicon=LEXICON)
    ex.term = "fee"
    (document,) = shown(ex.panels.documents)["documents"]
    assert "".join(part for each in segments(document) for part in each["parts"]) == repair(text)
    ex.close()


def test_highlights_stay_aligned_and_explain_themselves():
    ex = explorer(["İzmir Straße 👨‍👩‍👧 was not very good, fees aside", "a fee"], lexicon=LEXICON)
    ex.term = "fee"
    first, second = shown(ex.panels.documents)["documents"]
    assert marked(first, "score") == ["not very good"]
    assert (marked(first, "match"), marked(second, "match")) == (["fees"], ["fee"])
    assert first["steps"][0].startswith("good +60 × ")
    assert first["steps"][-1].endswith(f"= {first['score']:+.0f}")
    assert second["score"] is None


def test_pages_list_every_document_once_in_order_of_score():
    ex = explorer(sample_data(130))
    listed = [row for page in range(7) for row in rows(ex.panels.documents, page=page)]
    scores = ex.sentiment.documents["score"][ex.sentiment.corpus.n_tokens > 0]
    assert listed == scores.sort_values(kind="stable").index.tolist()


def test_a_new_selection_starts_on_its_first_page():
    ex = explorer(sample_data(500))
    shown(ex.panels.documents, page=2)
    ex.term = "delivery"
    assert shown(ex.panels.documents)["page"] == 0


def test_random_order_is_seeded_and_can_be_stratified():
    df = pd.DataFrame({"text": "some words", "group": np.repeat(["a", "b", "c"], [500, 400, 100])})
    panel = explorer(df, "text").panels.documents
    first = rows(panel, order="random", seed=1)
    assert first == rows(panel, seed=1) != rows(panel, seed=2)
    for seed in range(5):
        groups = df["group"][rows(panel, seed=seed, strata="group")]
        assert groups.value_counts().to_dict() == {"a": 10, "b": 8, "c": 2}


def test_a_long_document_shows_its_matches_and_opens_by_the_page():
    ex = explorer(["Plain words here. " * 1000 + "The refund came. " + "More words. " * 50])
    ex.term = "refund"
    (excerpt,) = shown(ex.panels.documents)["documents"]
    assert marked(excerpt, "match") == ["refund"]
    assert excerpt["passages"][0]["stop"] - excerpt["passages"][0]["start"] < 70
    (opened,) = shown(ex.panels.documents, opened=0, opened_at=2000)["documents"]
    assert (opened["passages"][0]["start"], opened["passages"][0]["stop"]) == (2000, 3103)


@pytest.mark.parametrize(
    "query, expected",
    [
        ("fee", [0, 1]),
        ("FEE late", [0, 1]),
        ('"late fee"', [0]),
        ("fee*", [0, 1, 2]),
        ("feedb", []),
        ("fee -card", [0]),
        ("nothing", []),
    ],
)
def test_search(query, expected):
    ex = explorer(["a late fee", "card fees are late", "feedback", None])
    ask(ex.panels.toolbar, "search", query=query)
    assert sorted(rows(ex.panels.documents)) == ex.selected.index.tolist() == expected
    assert shown(ex.panels.toolbar)["selected"] == len(expected)


def test_other_columns_come_on_demand_and_only_those_allowed():
    df = pd.DataFrame({"text": ["fine"], "city": ["Oslo"], "salary": [1.0]})
    panel = explorer(df, "text", columns=["city"]).panels.documents
    assert "Oslo" not in str(shown(panel))
    assert ask(panel, "row", row=0) == [["city", "Oslo"]]
    with pytest.raises(Refused, match="not a column here"):
        shown(panel, order="random", strata="salary")


def test_an_opened_document_goes_from_match_to_match():
    ex = explorer([("Plain words here. " * 500 + "The late fee came. ") * 3])
    ask(ex.panels.toolbar, "search", query='"late fee"')
    seen, at = [], 0
    while at is not None:
        (document,) = shown(ex.panels.documents, opened=0, opened_at=at)["documents"]
        reading, (passage,) = document["reading"], document["passages"]
        words = [word for each in segments(document) for word in each["parts"][1::2]]
        seen.append((reading["match"], words[at - passage["start"]], reading["previous"]))
        at = reading["next"]
    assert seen == [(None, "Plain", None), (1, "late", None), (2, "late", 1501), (3, "late", 3005)]


def test_a_line_in_context_opens_its_document_at_that_word():
    ex = explorer([f"{'very ' * row}good fee" for row in range(30)], lexicon=LEXICON)
    ex.term = "fee"
    line = shown(ex.panels.terms, view="context")["context"]["lines"][25]
    ask(ex.panels.documents, "open_at", row=line["row"] - 1, at=line["at"])
    content = shown(ex.panels.documents)
    (opened,) = (each for each in content["documents"] if "reading" in each)
    assert (content["page"], opened["row"], opened["reading"]["at"]) == (1, 25, 26)


def test_a_word_leads_to_the_entries_that_score_its_phrase():
    ex = explorer(["very hard hit"], lexicon=LEXICON.with_sentiment({"hard hit": -50}))
    entry = ask(ex.panels.documents, "describe", text="hit", around="Very hard hit")
    assert (entry["list"], entry["others"]) == (None, ["very", "hard hit"])
