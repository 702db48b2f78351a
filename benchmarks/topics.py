"""The SVD against ARPACK, and the time that topics take on a large table."""

import numpy as np
from sklearn.decomposition import TruncatedSVD

from benchmarks.harness import budget, heading, load, ratio, resample, seconds
from termlens import Corpus, Vectorizer, count_cooccurrence, find_topics, truncated_svd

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


def run() -> None:
    heading(f"SVD, {DIMENSIONS} dimensions")
    for name in TEXTS:
        corpus = Corpus(load(name).text)
        for terms in (2_000, 20_000):
            against_arpack(name, corpus, terms)

    heading("Topics of 100,000 reviews")
    texts = resample("clothing_reviews", 100_000).text
    budget("find_topics, from raw text", seconds(lambda: find_topics(texts), 2), 3)
    corpus = Corpus(texts)
    topics = find_topics(corpus)
    budget("10 clusters of documents", seconds(lambda: topics.clusters(10)))
    budget("nearest documents", seconds(lambda: topics.nearest_documents(0)), 0.2)
    budget("co-occurrence of 1,000 terms", seconds(lambda: count_cooccurrence(corpus), 2))
