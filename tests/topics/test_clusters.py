import numpy as np
import pytest
from scipy.cluster import hierarchy
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from termlens import Vectorizer, find_topics
from termlens.topics.clusters import partition


def test_ward_matches_scikit_learn(themed):
    topics = find_topics(themed.text, 6, vectorizer=Vectorizer())
    expected = AgglomerativeClustering(7).fit_predict(topics.documents)
    assert adjusted_rand_score(expected, topics.cluster_documents(7)) == 1


def test_the_tree_is_the_top_of_wards(themed):
    clusters = find_topics(themed.text, 6).clusters(9)
    assert hierarchy.is_valid_linkage(clusters.tree)
    np.testing.assert_allclose(clusters.tree[:, 2], clusters.linkage[-8:, 2])


@pytest.mark.parametrize("method", ["ward", "kmeans"])
def test_clusters_are_named_by_their_distinctive_terms(themed, theme_words, method):
    labels = find_topics(themed.text, 4).cluster_documents(4, method)
    assert labels.index.equals(themed.index)
    assert labels.value_counts(sort=False).is_monotonic_decreasing
    for name, themes in themed.theme.groupby(labels, observed=True):
        assert set(name[3:].split(", ")) <= theme_words[themes.mode()[0]]


def test_terms_of_a_theme_cluster_together(themed, theme_words):
    labels = find_topics(themed.text, 4).cluster_terms(5)
    found = [set(labels[sorted(words)]) for words in theme_words.values()]
    assert [len(clusters) for clusters in found] == [1] * 4
    assert len(set.union(*found)) == 4


def test_large_sets_are_clustered_the_same_each_time():
    rng = np.random.default_rng(0)
    truth = rng.integers(0, 6, 50_000)
    points = np.eye(6)[truth] + rng.normal(0, 0.15, (50_000, 6))
    members = partition(points, 6).members
    assert adjusted_rand_score(truth, members) > 0.99
    assert np.array_equal(members, partition(points, 6).members)
    with pytest.raises(ValueError, match="kmeans"):
        partition(points, 6, "ward")


def test_identical_texts_stay_together_and_empty_ones_apart():
    topics = find_topics(["red wine"] * 3 + ["white bread"] * 2 + [None], 2)
    with pytest.warns(UserWarning, match="only 2"):
        labels = topics.cluster_documents(4)
    assert labels.tolist() == ["1: red, wine"] * 3 + ["2: bread, white"] * 2 + ["(no terms)"]
