import zlib

import numpy as np
import pytest

from termlens import Lexicon, score_sentiment


def test_a_word_takes_the_sign_of_its_company():
    texts = [
        *["The coat is very zorby and lovely.", "Great, zorby and comfortable."] * 4,
        *["The coat is ugly and glarpy.", "So glarpy, awful.", "Not glarpy and I love it."] * 3,
        *["The coat came in a brown box on Tuesday with a paper label and green string."] * 9,
    ]
    table = score_sentiment(texts).suggestions().set_index("term")
    assert set(table.index[:2]) == {"zorby", "glarpy"}
    assert table.loc["zorby", "score"] > 0 > table.loc["glarpy", "score"]
    assert table.loc["glarpy", ["count", "documents"]].tolist() == [9, 9]
    assert table.loc["zorby", "example"] == "The coat is very zorby and lovely"


def test_an_intensifier_that_grades_nothing_here_brings_in_no_topic():
    texts = [
        *["Real zorby was awful.", "The news on real zorby is bad."] * 30,
        *["Sales were very glarpy, and awful.", "Sales were very good."] * 10,
        *["The report came in a brown box on Tuesday, and it was good."] * 60,
    ]
    assert score_sentiment(texts).suggestions()["term"].tolist() == ["glarpy"]


@pytest.mark.parametrize("texts", [[], [None], ["table"], ["table chair"] * 5, ["good"] * 5])
def test_no_evidence_gives_no_suggestions(texts):
    table = score_sentiment(texts).suggestions()
    assert table.empty
    assert table.columns.tolist() == ["term", "score", "count", "documents", "example"]


def test_hidden_entries_are_found_again(data):
    general = Lexicon.builtin()
    hidden = {t: s for t, s in general.sentiment.items() if zlib.crc32(t[:4].encode()) % 3 == 1}
    scores = score_sentiment(data("clothing_reviews")["text"], general.without(hidden))
    top = scores.suggestions().head(50)
    truth = top["term"].map(hidden).dropna()
    assert len(truth) >= 25
    assert (np.sign(truth) == np.sign(top["score"][truth.index])).mean() >= 0.85
