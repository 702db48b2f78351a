"""The SVD against ARPACK, and the time that topics take on a large table."""

import random

import numpy as np
from sklearn.decomposition import TruncatedSVD

from benchmarks.harness import budget, heading, load, ratio, resample, seconds
from termlens import Corpus, Vectorizer, count_cooccurrence, explorer, find_topics, truncated_svd
from tests.panels import ask, shown

DIMENSIONS = 100
TEXTS = {"happy_moments": "short", "wine": "short", "complaints": "medium", "beige_book": "long"}


def against_arpack(name, corpus, terms):
    # Some of these have under 20,000 distinct words, so bigrams make up the number.
    vectorizer = Vectorizer(max_terms=terms, weighting="tfidf", ngrams=1 if terms <= 2000 else 2)
    X = vectorizer.fit_transform(corpus)
    peer = TruncatedSVD(DIMENSIONS, algorithm="arpack", random_state=0)
    values = truncated_svd(X, DIMENSIONS)[1]
    ours = seconds(lambda: truncated_svd(X, DIMENSIONS), 2)
    theirs = seconds(lambda: peer.fit_transform(X), 2)
    np.testing.assert_allclose(values, peer.singular_values_, rtol=1e-6)
    ratio(f"{name} ({TEXTS[name]}), {X.shape[0]:,} x {X.shape[1]:,}", ours, "ARPACK", theirs, 2)


def panel_times(table):
    """Kernel time of each step, with the documents that it brings up."""
    ex = explorer(table)
    panel = ex.panels.topics
    shown(ex.panels.documents)

    def step(job, limit, action=None, arguments=None, **options):
        def work():
            if action:
                ask(panel, action, **arguments)
            shown(panel, **options)
            shown(ex.panels.documents)

        budget(job, seconds(work, 1), limit)

    step("panel: first topics", 3)
    step("panel: click a topic", 0.2, "pick_topic", {"topic": 1})
    step("panel: rename a topic", 0.2, "rename", {"topic": 1, "name": "Fit"})
    step("panel: click a term", 0.2, "pick_term", {"term": "soft"})
    ex.term = None
    step("panel: open the map", 0.2, view="map")
    step("panel: lasso", 0.2, "lasso", {"x": [0, 1, 0], "y": [0, 0, 1]})
    step("panel: colour by a column", 0.2, colour="column:department")
    step("panel: more like this", 0.2, "more_like_this", {"row": 5})
    ask(ex.panels.toolbar, "clear_selection")
    step("panel: first clusters", 3, view="clusters")
    step("panel: click a cluster", 0.2, "pick_cluster", {"cluster": 1})
    step("panel: first word network", 3, view="network")
    step("panel: click a link", 0.2, "pick_link", {"term": "true", "other": "size"})
    ex.close()


def run() -> None:
    heading(f"SVD, {DIMENSIONS} dimensions")
    for name in TEXTS:
        corpus = Corpus(load(name).text)
        for terms in (2_000, 20_000):
            against_arpack(name, corpus, terms)

    heading("Topics of 100,000 reviews")
    table = resample("clothing_reviews", 100_000)
    texts = table.text
    budget("find_topics, from raw text", seconds(lambda: find_topics(texts), 2), 3)
    # Copied text is learned from once, which makes a resampled table easy. This has none.
    rng = random.Random(0)
    distinct = [" ".join(rng.sample(words, len(words))) for words in map(str.split, texts)]
    budget("the same, with words shuffled", seconds(lambda: find_topics(distinct), 2), 3)
    corpus = Corpus(texts)
    topics = find_topics(corpus)
    budget("10 clusters of documents", seconds(lambda: topics.clusters(10)))
    budget("nearest documents", seconds(lambda: topics.nearest_documents(0)), 0.2)
    budget("co-occurrence of 1,000 terms", seconds(lambda: count_cooccurrence(corpus), 2))
    panel_times(table)
