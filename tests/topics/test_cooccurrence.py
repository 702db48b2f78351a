from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from termlens import count_cooccurrence
from termlens.topics import cooccurrence
from termlens.topics.fitting import count_for_topics
from termlens.topics.network import word_network

DOCUMENTS = st.lists(st.lists(st.sampled_from(["red", "wine", "oak", "plum", "the"]), max_size=12))


def by_hand(documents, window):
    """Each pair of different terms within a window, with its row."""
    for row, words in enumerate(documents):
        for (i, a), (j, b) in combinations(enumerate(w for w in words if w != "the"), 2):
            if j - i < window and a != b:
                yield row, frozenset([a, b])


@given(DOCUMENTS, st.integers(2, 6))
def test_counts_and_passages_match_a_plain_loop(documents, window):
    documents = [*documents, ["red"], ["wine"]]
    texts = [" ".join(words) for words in documents]
    expected = list(by_hand(documents, window))
    pairs = count_cooccurrence(texts, window).pairs
    found = {frozenset([a, b]): n for a, b, n, _ in pairs.itertuples(index=False)}
    assert found == Counter(pair for _, pair in expected)
    counts = count_for_topics(texts, None)
    places = cooccurrence.pair_occurrences(
        counts, counts.column("red"), counts.column("wine"), window
    )
    rows = {row for row, pair in expected if pair == {"red", "wine"}}
    assert set(np.flatnonzero(np.diff(places.offsets))) == rows
    pair = np.array([[counts.column("red"), counts.column("wine")]])
    assert cooccurrence.pair_documents(counts, pair, window, None) == [len(rows)]


def test_blocks_and_wide_windows_add_up(themed, monkeypatch):
    window = 2 * cooccurrence.STEPS_AT_A_TIME
    whole = count_cooccurrence(themed.text, window).counts
    monkeypatch.setattr(cooccurrence, "BLOCK", 50)
    monkeypatch.setattr(cooccurrence, "STEPS_AT_A_TIME", 3)
    assert (count_cooccurrence(themed.text, window).counts != whole).nnz == 0


def test_terms_left_out_still_take_their_place():
    found = count_cooccurrence(["red oak wine", "red", "wine"], 2, max_terms=2)
    assert found.terms.tolist() == ["red", "wine"]
    assert found.pairs.empty


@pytest.mark.parametrize("measure", ["pmi", "npmi", "dice", "log_likelihood"])
def test_measures(themed, measure):
    table = count_cooccurrence(themed.text).to_frame()
    both, one, other = table.loc["soup", "bread"], table["soup"].sum(), table["bread"].sum()
    total = table.to_numpy().sum()
    cells = [[both, one - both], [other - both, total - one - other + both]]
    pmi = np.log2(both / total / (one / total) / (other / total))
    expected = {
        "pmi": pmi,
        "npmi": pmi / -np.log2(both / total),
        "dice": 2 * both / (one + other),
        "log_likelihood": chi2_contingency(cells, False, "log-likelihood").statistic,
    }[measure]
    measured = count_cooccurrence(themed.text, measure=measure).to_frame()
    assert measured.loc["soup", "bread"] == measured.loc["bread", "soup"] == pytest.approx(expected)


@pytest.mark.parametrize("arguments", [{"window": 1}, {"measure": "cosine"}, {"max_terms": 0}])
def test_bad_arguments(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        count_cooccurrence(["red wine"], **arguments)


def test_the_network_links_terms_of_one_theme_and_draws_them_near(themed, theme_words):
    counts = count_for_topics(themed.text, None)
    network = word_network(counts, 60, 5, "npmi")
    terms = counts.vocabulary.terms[network.columns]
    assert len(network.links) >= 60
    within = [any(set(terms[link]) <= w for w in theme_words.values()) for link in network.links]
    assert np.mean(within) > 0.97
    gaps = np.linalg.norm(network.positions[:, None] - network.positions, axis=2)
    assert gaps[tuple(network.links.T)].mean() < gaps.mean() / 2


def test_texts_of_one_word_have_no_network():
    assert not len(word_network(count_for_topics(["red", "wine"], None), 60, 5, "npmi").columns)
