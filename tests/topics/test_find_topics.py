import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from termlens import Corpus, Vectorizer, find_topics, sample_data
from termlens.topics.names import name_topic, names_by_topic, place_names
from termlens.topics.rotation import varimax

DISCLAIMER = "This confidential message remains privileged property under applicable statute law"


def themes_of(topics, theme_words):
    """The theme that holds all five strongest terms of each topic, or None."""
    tops = [set(topics.terms[column].nlargest(5).index.str.rstrip("·")) for column in topics.terms]
    return [next((t for t, words in theme_words.items() if top <= words), None) for top in tops]


@pytest.mark.parametrize("center", [False, True])
@pytest.mark.parametrize("scale", [False, True])
def test_a_vectorizers_matrix_is_decomposed_as_it_stands(themed, center, scale):
    vectorizer = Vectorizer(weighting="tfidf")
    topics = find_topics(
        themed.text, 5, vectorizer=vectorizer, center=center, scale=scale, rotate=False
    )
    A = vectorizer.fit_transform(themed.text).toarray()
    A = (A - center * A.mean(axis=0)) / (A.std(axis=0, ddof=1) if scale else 1)
    u, s, vt = np.linalg.svd(A, full_matrices=False)
    signs = np.sign((topics.terms.to_numpy() * vt[:5].T).sum(axis=0))
    np.testing.assert_allclose(topics.singular_values, s[:5])
    np.testing.assert_allclose(topics.documents, u[:, :5] * s[:5] * signs, atol=1e-8)
    np.testing.assert_allclose(topics.terms, vt[:5].T * s[:5] * signs, atol=1e-8)
    np.testing.assert_allclose(topics.variance_explained, s[:5] ** 2 / (s**2).sum())
    assert topics.terms.index.tolist() == vectorizer.get_feature_names_out().tolist()


@pytest.mark.parametrize("vectorizer", [None, Vectorizer()])
def test_rotation_keeps_distances_and_orders_by_variance(themed, vectorizer):
    turned, plain = (
        find_topics(themed.text, 6, vectorizer=vectorizer, rotate=r) for r in (True, False)
    )
    for a, b in ((turned.documents, plain.documents), (turned.terms, plain.terms)):
        np.testing.assert_allclose(
            a.to_numpy() @ a.to_numpy().T, b.to_numpy() @ b.to_numpy().T, atol=1e-8
        )
    assert turned.variance_explained.is_monotonic_decreasing
    np.testing.assert_allclose(turned.documents.mean(), 0, atol=1e-10)


def test_varimax_finds_the_best_angle():
    loadings = np.random.default_rng(0).laplace(size=(50, 2)) @ [[1, 0.6], [-0.3, 1]]

    def spread(angle):
        cos, sin = np.cos(angle), np.sin(angle)
        return ((loadings @ [[cos, -sin], [sin, cos]]) ** 2).var(axis=0).sum()

    start = max(np.linspace(0, np.pi / 2, 90), key=spread)
    best = minimize_scalar(lambda a: -spread(a), bounds=(start - 0.1, start + 0.1))
    assert ((loadings @ varimax(loadings)) ** 2).var(axis=0).sum() == pytest.approx(-best.fun)


def test_every_planted_theme_gets_a_topic(themed, theme_words):
    topics = find_topics(themed.text, 4)
    assert set(themes_of(topics, theme_words)) == set(theme_words)
    assert adjusted_rand_score(themed.theme, topics.members) > 0.97
    assert topics.summary.documents.tolist() == topics.main_topic.value_counts(sort=False).tolist()
    assert topics.documents.corrwith(Corpus(themed.text).n_tokens).abs().max() < 0.2


@pytest.mark.parametrize("nuisance", ["signature", "form letter", "rare word", "empty", "numbers"])
def test_nuisances_make_no_topic(themed, theme_words, nuisance):
    texts = themed.text.tolist()
    texts = {
        "signature": [f"{text}. {DISCLAIMER}" if i % 2 else text for i, text in enumerate(texts)],
        "form letter": texts + [f"{DISCLAIMER} number {i}" for i in range(900)],
        "rare word": texts + ["zebra " * 3000] + ["zebra"] * 5,
        "empty": texts + [None, "", "the"] * 500,
        "numbers": [f"{text} 2024 10 15" if i % 2 else text for i, text in enumerate(texts)],
    }[nuisance]
    assert set(themes_of(find_topics(texts, 4), theme_words)) == set(theme_words)


def test_long_documents_give_the_themes_inside_them(themed, theme_words):
    rng = np.random.default_rng(0)
    sections = [list(words) for words in map(sorted, theme_words.values())]
    reports = [" ".join(w for words in sections for w in rng.choice(words, 200)) for _ in range(12)]
    assert set(themes_of(find_topics(reports, 4), theme_words)) == set(theme_words)


@pytest.mark.parametrize(
    "options",
    [{}, {"scale": True}, {"vectorizer": Vectorizer(ngrams=2, weighting="tfidf")},
     {"vectorizer": Vectorizer(ngrams=2, markers=True), "balance": True}],
)  # fmt: skip
def test_new_documents_are_projected_as_the_fitted_ones(themed, options):
    topics = find_topics(themed.text, 4, **options)
    assert topics.documents.index.equals(themed.index)
    pd.testing.assert_frame_equal(topics.transform(themed.text[5:9]), topics.documents[5:9])
    assert np.isfinite(topics.transform(["unheard words", None])).all(axis=None)
    assert topics.transform([]).shape == (0, 4)


def test_runs_agree(themed):
    assert find_topics(themed.text).documents.equals(find_topics(themed.text).documents)


def test_more_topics_than_exist_gives_those_that_do():
    with pytest.warns(UserWarning, match="1,000 topics were asked for.* only 3"):
        topics = find_topics(["red wine", "white bread", "red bread"], 1000)
    assert topics.documents.shape == (3, 3)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(
    st.lists(st.sampled_from([None, "", "the", "42", "red wine", "wine", DISCLAIMER]), max_size=30),
    st.fixed_dictionaries(dict.fromkeys(["center", "scale", "rotate", "balance"], st.booleans())),
)
def test_empty_and_identical_documents_give_no_nan(texts, options):
    topics = find_topics([*texts, "red wine"], 3, **options)
    for numbers in (topics.documents, topics.terms, topics.variance_explained, topics.model.scree):
        assert np.isfinite(np.asarray(numbers)).all()
    assert topics.cluster_documents(2).notna().all()
    assert topics.cluster_terms(2).notna().all()
    assert np.isfinite(topics.nearest_documents(0).similarity).all()
    assert len(topics.summary) == len(topics) >= topics.passages().topic.nunique()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"n": 0}, "n is 0"),
        ({"center": "yes"}, "center is 'yes'"),
        ({"vectorizer": 3}, "vectorizer"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        find_topics(["red wine"], **arguments)


def test_typical_passages_are_cut_from_the_topics_own_documents(themed):
    topics = find_topics(themed.text, 4)
    passages = topics.passages(2)
    assert set(passages.topic) == set(topics.documents.columns)
    for found in passages.itertuples():
        assert themed.text.iloc[found.document][found.start : found.end] == found.passage
        assert topics.main_topic.iloc[found.document] == found.topic


def test_nearest_documents_and_terms_share_the_theme(themed, theme_words):
    topics = find_topics(themed.text, 4)
    near = topics.nearest_documents(7, 20)
    assert set(themed.theme[near.index]) == {themed.theme.iloc[7]}
    assert 7 not in near.document.tolist()
    assert near.similarity.is_monotonic_decreasing
    assert set(topics.nearest_terms("parcel", 9).term) == theme_words["delivery"] - {"parcel"}
    with pytest.raises(ValueError, match="'zebra'"):
        topics.nearest_terms("zebra")


def test_a_name_follows_its_topic_or_no_topic(themed, theme_words):
    before = find_topics(themed.text, 4)
    names = [name_topic(before.model, i, t) for i, t in enumerate(themes_of(before, theme_words))]
    after = find_topics(themed.text[themed.theme != names[0].name], 3)
    assert list(names_by_topic(after.model, names)) == themes_of(after, theme_words)
    assert place_names(after.model, names)[0] == -1


def test_complaints_topics_follow_the_products(data):
    complaints = data("complaints")
    topics = find_topics(complaints.text)
    assert normalized_mutual_info_score(complaints["product"], topics.members) > 0.25
    assert topics.summary.share.between(0.02, 0.3).all()
    for word in ("mortgage", "debt", "theft", "card"):
        assert any(word in name for name in topics.names)


def test_a_letter_about_something_else_has_no_clear_topic():
    letter = (
        "We ask the council to keep the swimming pool open, because families depend on its lessons "
        "every week of the year and no other lies within a bus ride."
    )
    topics = find_topics(sample_data(600)["text"].dropna().tolist() + [letter] * 200)
    place = topics.members[-1]
    assert place == -1 or any(word in letter for word in topics.names[place].split(", "))


def test_the_luggage_topic_is_about_luggage(data):
    texts = data("airline_tweets")["text"]
    topics = find_topics(texts)
    (place,) = (at for at, name in enumerate(topics.names) if name.startswith("bag"))
    mentions = texts.str.contains("bag|luggage|suitcase", case=False).to_numpy()
    assert mentions[topics.members == place].mean() > 0.85
    assert (topics.members[mentions] == place).mean() > 0.6
