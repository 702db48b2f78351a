import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from termlens import Corpus, Vectorizer, sample_data, score_sentiment, suggest_phrases
from termlens.text.counts import count_terms
from termlens.text.languages import LANGUAGES
from termlens.text.rules import TermRules

WORDS = st.sampled_from(["fee", "fees", "late", "card", "the", "of", "bank", "zoo"])
DOCUMENTS = st.lists(st.lists(WORDS, max_size=12).map(" ".join), max_size=8).map(
    lambda texts: [*texts, "late fee card zoo"]
)


def counted(texts, **options):
    table = Vectorizer(**options).fit(texts).terms_
    return dict(zip(table["term"], table["count"], strict=True))


def test_worked_examples(worked_examples):
    for case in worked_examples["vectorizer"]:
        vectorizer = Vectorizer(**case["options"])
        matrix = vectorizer.fit_transform(case["texts"]).toarray()
        assert (
            dict(zip(vectorizer.terms_["stem"], matrix.T.tolist(), strict=True)) == case["counts"]
        )
        assert Corpus(case["texts"]).n_tokens.tolist() == case["n_tokens"]


@given(DOCUMENTS, DOCUMENTS, st.integers(1, 4), st.integers(1, 2))
def test_counts_match_scikit_learn(texts, new, ngrams, min_docs):
    texts = texts * min_docs
    stop = ["the", "of"]
    ours = Vectorizer(stop_words=stop, ngrams=ngrams, bridge_stop_words=True, min_docs=min_docs)
    theirs = CountVectorizer(stop_words=stop, ngram_range=(1, ngrams), min_df=min_docs)
    fitted, expected = ours.fit_transform(texts), theirs.fit_transform(texts)
    order = np.argsort(ours.get_feature_names_out())
    assert ours.get_feature_names_out()[order].tolist() == theirs.get_feature_names_out().tolist()
    assert (fitted[:, order] != expected).nnz == 0
    assert (ours.transform(new)[:, order] != theirs.transform(new)).nnz == 0


@given(DOCUMENTS, st.booleans(), st.sampled_from(["none", "combine"]))
def test_each_count_equals_its_occurrences(texts, bridge, stemming):
    rules = TermRules(
        stemming=stemming, phrases=("late fee", "fee fee"), recodes={"zoo": "bank card"},
        ngrams=3, markers=True, bridge_stop_words=bridge,
    )  # fmt: skip
    counts = count_terms(Corpus(texts), rules)
    assert counts.table["term"].is_unique
    for column, label in enumerate(counts.vocabulary.terms):
        assert counts.column(label) == column
        found = np.diff(counts.occurrences(column).offsets)
        assert found.tolist() == counts.matrix[:, [column]].toarray().ravel().tolist()


def test_weightings_follow_their_formulas():
    texts = ["fee fee fee the bank", "fee card", "card", None]
    x = np.array([[1, 0, 3], [0, 1, 1], [0, 1, 0], [0, 0, 0]])
    p = x / x.sum(axis=0)
    entropy = 1 + (p * np.log(np.where(p > 0, p, 1))).sum(axis=0) / np.log(4)
    expected = {
        "count": x,
        "binary": x > 0,
        "ternary": np.minimum(x, 2),
        "log": np.log10(1 + x),
        "tfidf": x * np.log10(4 / (x > 0).sum(axis=0)),
        "entropy": np.log2(1 + x) * entropy,
        "proportion": x / np.array([[5], [2], [1], [1]]),
    }
    for weighting, values in expected.items():
        vectorizer = Vectorizer(weighting=weighting)
        np.testing.assert_allclose(vectorizer.fit_transform(texts).toarray(), values)
        np.testing.assert_allclose(vectorizer.transform(texts[:1]).toarray(), values[:1])


def test_a_merged_term_is_labelled_with_its_commonest_spelling():
    texts = ["violate violated violate", "running"]
    assert counted(texts, stemming="combine") == {"violate·": 3, "running": 1}
    stems = {
        mode: Vectorizer(stemming=mode).fit(texts).terms_["stem"].tolist()
        for mode in ("combine", "all")
    }
    assert stems == {"combine": ["running", "violat"], "all": ["run", "violat"]}


def test_lemmas_and_unstemmed_words():
    assert counted(["mice mouse mice"], stemming="lemma") == {"mice·": 3}
    merged = counted(["account accounts accounting"], stemming="all", unstemmed=["Account"])
    assert merged == {"account": 1, "accounting·": 2}


def test_steps_run_in_order():
    options = {
        "recodes": {"crdit": "credit", "CC": "credit card"},
        "phrases": ["Credit Card", "out of date"],
    }
    found = counted(["crdit card, cc, credit. Card out of date"], **options)
    assert found == {"credit card": 2, "credit": 1, "card": 1, "out of date": 1}
    assert counted(["fee fees"], stop_words=["fee"], stemming="all") == {"fees": 1}
    assert counted(["kind regards, kind staff"], extra_stop_words=["kind regards"]) == {
        "kind": 1,
        "staff": 1,
    }


def test_the_longest_phrase_wins():
    found = counted(["fair credit reporting act"], phrases=["fair credit", "credit reporting act"])
    assert found == {"fair": 1, "credit reporting act": 1}


def test_ngrams_stop_at_sentences_stop_words_and_masks():
    text = ["late fee. bank of spain paid XXXX dollars"]
    pairs = {term for term in counted(text, ngrams=2) if " " in term}
    bridged = {term for term in counted(text, ngrams=2, bridge_stop_words=True) if " " in term}
    assert pairs == {"late fee", "spain paid"}
    assert bridged == pairs | {"bank spain"}


def test_an_answer_with_no_words_is_marked():
    assert counted(["fee", "", None], markers=True) == {
        "fee": 1, "fee <end>": 1, "<start> fee": 1, "<start> <end>": 2,
    }  # fmt: skip


def test_limits():
    texts = ["a1 b1 c1", "a1 b1", "a1 a1", "d1 d1 d1 d1 d1"]
    assert list(counted(texts, min_docs=0.5)) == ["a1", "b1"]
    assert list(counted(texts, min_count=3)) == list(counted(texts, max_terms=2)) == ["a1", "d1"]


def test_private_tokens_reach_no_fitted_vectorizer():
    texts = ["write to jo@example.org or 555 123 4567 about XXXX 99887766"]
    stored = pickle.dumps(Vectorizer(ngrams=2, bridge_stop_words=True).fit(texts))
    assert not any(secret in stored for secret in (b"jo@", b"4567", b"xxxx", b"99887766"))
    assert "jo@example.org" in counted(texts, keep_private=True)


@pytest.mark.parametrize("weighting", ["count", "tfidf"])
def test_labelled_sparse_frame_with_word_count(weighting):
    texts = pd.Series(["the fee fee", None, "card"], index=list("aab"))
    vectorizer = Vectorizer(word_count=True, weighting=weighting).fit(texts)
    frame = vectorizer.to_frame(texts)
    assert frame.index.equals(texts.index)
    assert (
        frame.columns.tolist() == vectorizer.terms_["term"].tolist() == ["card", "fee", "<words>"]
    )
    assert frame["<words>"].tolist() == [3, 0, 1]
    assert frame.sparse.density == pytest.approx(4 / 9)
    np.testing.assert_array_equal(frame.sparse.to_dense(), vectorizer.transform(texts).toarray())


@pytest.mark.parametrize("wrap", [lambda texts: texts, Corpus])
def test_it_is_a_scikit_learn_transformer(wrap):
    df = sample_data(300)
    pipeline = make_pipeline(Vectorizer(phrases=["customer service"]), LogisticRegression())
    grid = {"vectorizer__ngrams": np.array([1, 2]), "vectorizer__stemming": ["none", "all"]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(
        wrap(df["text"]), df["churned"]
    )
    fitted = search.best_estimator_[0]
    restored = pickle.loads(pickle.dumps(fitted))
    assert (restored.transform(df["text"]) != fitted.transform(df["text"])).nnz == 0
    with pytest.raises(NotFittedError):
        clone(fitted).transform(df["text"])


@pytest.mark.parametrize(
    "language, stop_word, forms",
    [
        ("da", "og", "hotel hotellet"), ("de", "und", "Haus Häuser"), ("en", "and", "room rooms"),
        ("es", "y", "hotel hoteles"), ("fr", "et", "l'hôtel hôtels"), ("it", "e", "stanza stanze"),
        ("nl", "en", "boek boeken"), ("no", "og", "bil bilen"), ("pt", "e", "quarto quartos"),
        ("ro", "şi", "ştiinţa știința"), ("ru", "и", "книга книги"), ("sv", "och", "bil bilar"),
    ],
)  # fmt: skip
def test_every_language_has_stop_words_and_stems(language, stop_word, forms):
    assert language in LANGUAGES
    assert list(counted([f"{stop_word} {forms}"], language=language, stemming="all").values()) == [
        2
    ]


def test_a_language_with_no_stop_list_takes_ones_own():
    assert counted(["nzuri na safi"], language="sw", stop_words=["na"]) == {"nzuri": 1, "safi": 1}


def test_segmented_text_is_counted():
    assert counted(["酒店 服务 非常 好 酒店"], language="zh", stop_words=None)["酒店"] == 2


@pytest.mark.parametrize(
    "texts, options, message",
    [
        ([], {}, "no rows"),
        ([None, ""], {}, "empty or missing"),
        (["the of"], {}, "stop_words=None"),
        (["fee"], {"min_docs": 2}, "Lower those limits"),
        (["fee"], {"stemming": "porter"}, "stemming is 'porter'"),
        (["fee"], {"stop_words": "english"}, "stop_words is 'english'"),
        (["fee"], {"phrases": "late fee"}, "list of strings"),
        (["fee"], {"ngrams": (1, 2)}, "whole number"),
        (["fee"], {"min_docs": 2.5}, "share from 0 to 1"),
        (Corpus(["gut"], "de"), {}, "same language"),
    ],
)
def test_bad_input_names_the_cause(texts, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        counted(texts, **options)


def test_encoded_data_is_no_term_phrase_or_feature():
    texts = [f"the {'z' * 1001} was good"] * 9
    assert Vectorizer().fit(texts).terms_["term"].tolist() == ["good"]
    assert suggest_phrases(Corpus(texts)).empty
    assert score_sentiment(texts).features().empty
    with pytest.raises(ValueError, match="1,000 characters"):
        score_sentiment(texts, feature="z" * 1001)


@pytest.mark.parametrize(
    "recodes, expected",
    [
        ({"id theft": "Identity Theft"}, {"identity theft": 3, "fraud": 1, "scam": 1}),
        ({"fraud": "identity theft"}, {"identity theft": 3, "id": 1, "theft": 1, "scam": 1}),
        ({"id": "identity", "identity theft": "fraud", "fraud": "scam"}, {"scam": 5}),
        ({"scam": "con", "fraud": "scam", "id theft": "fraud", "identity theft": ""}, {"con": 3}),
        (
            {"scam": "fraud", "fraud": "id theft", "id theft": "scam", "identity theft": "fraud"},
            {"scam": 5},
        ),
        ({"theft": "id theft"}, {"id theft": 3, "identity": 2, "fraud": 1, "scam": 1}),
    ],
)
def test_recodes_keep_a_targets_own_uses_and_follow_chains(recodes, expected):
    texts = ["identity theft, id theft", "Identity theft is fraud", "a scam"]
    assert counted(texts, recodes=recodes) == expected


def test_a_term_may_be_named_after_a_stop_word():
    texts = ["the usa told us", "misc and other fees, becuase of teh usa"]
    recodes = {"usa": "us", "misc": "other", "becuase": "because", "teh": "the"}
    assert counted(texts, recodes=recodes) == {"us": 2, "other": 1, "told": 1, "fees": 1}
    assert "us" not in counted(texts, recodes=recodes, extra_stop_words=["us"])


def test_links_and_handles_are_terms_only_on_request():
    texts = ["RT @united: late http://t.co/a1 www.example.org", "amazon.com was late http"]
    assert counted(texts) == {"late": 2, "amazon.com": 1}
    assert {"rt", "@united", "http://t.co/a1"} <= set(counted(texts, keep_links=True))
    assert counted(texts, recodes={"@united": "united"})["united"] == 1
    therapists = Vectorizer().fit(["the RT came"])
    assert therapists.transform(texts).sum() == 1


def test_runs_too_many_to_pack_into_one_integer_are_counted_alike(monkeypatch):
    texts = ["late fee late fee again", "fee late", "another late fee"]
    packed = Vectorizer(ngrams=3, markers=True).fit(texts).terms_
    monkeypatch.setattr("termlens.text.grams.KEY_BITS", 0)
    assert Vectorizer(ngrams=3, markers=True).fit(texts).terms_.equals(packed)
