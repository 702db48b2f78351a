"""Default topics against scikit-learn's NMF and LDA: coherence, and agreement with known labels.

Every method gets the same terms, finds ten topics, and gives each document its highest topic.
LDA takes minutes, so it runs only as ``python -m benchmarks.topics_quality``.
"""

import time

import numpy as np
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.harness import heading, load
from termlens import Corpus
from termlens.topics.fitting import count_for_topics, fit_topics
from termlens.topics.settings import TopicOptions

TOPICS, TOP_TERMS = 10, 10
LABELS = {
    "complaints": "product",
    "wine": "variety",
    "happy_moments": "code",
    "beige_book": "district",
    "clothing_reviews": "class_name",
    "airline_tweets": "negativereason",
}


def coherence(counts, top):
    """Mean NPMI over the pairs of a topic's terms, by the documents that they share."""
    present = (counts[:, top] > 0).astype(float)
    together = (present.T @ present).toarray() / counts.shape[0]
    one, other = np.triu_indices(len(top), 1)
    both = together[one, other].clip(1e-12, 1 - 1e-12)
    npmi = np.log(both / (together[one, one] * together[other, other])) / -np.log(both)
    return np.where(together[one, other] > 0, npmi, -1).mean()


def nmf(counts):
    model = NMF(TOPICS, init="nndsvda", random_state=0, max_iter=400)
    return model.fit_transform(TfidfTransformer().fit_transform(counts)), model.components_


def lda(counts):
    model = LatentDirichletAllocation(TOPICS, random_state=0)
    return model.fit_transform(counts), model.components_


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def compare(name, peers):
    table = load(name)
    labels = table[LABELS[name]]
    known = (labels.notna() & ~labels.str.contains("|", regex=False, na=False)).to_numpy()
    topics, took = timed(
        fit_topics, count_for_topics(Corpus(table.text), None), TopicOptions(TOPICS)
    )
    counts = topics.counts.matrix
    fits = {"termlens": ((topics.scores, topics.model.loadings.T), took)}
    fits |= {peer: timed(fit, counts) for peer, fit in peers.items()}
    for method, ((scores, loadings), took) in fits.items():
        tops = np.argsort(-loadings)[:, :TOP_TERMS]
        agreement = normalized_mutual_info_score(labels[known], scores.argmax(axis=1)[known])
        print(
            f"{name:17} {method:9} coherence {np.mean([coherence(counts, t) for t in tops]):6.3f}  "
            f"distinct terms {len(np.unique(tops)) / tops.size:4.0%}  "
            f"NMI with {LABELS[name]:14} {agreement:.3f}  {took:6.2f} s of CPU",
            flush=True,
        )


def run(peers=None) -> None:
    heading("Topic quality")
    for name in LABELS:
        compare(name, peers or {"NMF": nmf})


if __name__ == "__main__":
    run({"NMF": nmf, "LDA": lda})
