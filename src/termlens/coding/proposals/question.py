"""Words that answers repeat from the question, as in "I was happy when…"."""

import numpy as np

from termlens.coding.drafting import is_subject
from termlens.coding.proposals.phrases import determiners
from termlens.coding.proposals.sample import Sample
from termlens.core.arrays import Floats, Ints
from termlens.text.counts import TermCounts
from termlens.text.meaning.passages import passage_texts
from termlens.text.meaning.reading import Reading

LEAST_SHARE = 0.12  # of the pieces, for a word to be looked at
MOST_WORDS = 5
LEAST_USES, MOST_USES = 30, 100  # passages read again for each word
THING = 0.25  # the share of uses after an article from which a word names a thing, like "flight"
SAME_SUBJECTS = 0.045  # a squared distance between means, as a share of the vectors' variance


def question_words(
    reading: Reading, counts: TermCounts, sample: Sample, vectors: Floats
) -> tuple[Ints, Floats]:
    """The columns of such words, and orthonormal rows for what they add to a vector.

    They are common words that name no thing and say nothing of an answer's subject: with the word
    taken out, the answers that had it are much like the rest.
    """
    terms = (sample.terms(counts) > 0).tocsc()
    shares = np.diff(terms.indptr) / len(sample) * is_subject(counts)
    corpus, passages = reading.corpus, reading.passages
    columns, directions = [], [np.empty((0, vectors.shape[1]), np.float32)]
    for column in np.argsort(-shares, kind="stable")[:MOST_WORDS].tolist():
        having = terms[:, [column]].indices
        if shares[column] < LEAST_SHARE or len(having) < LEAST_USES:
            break
        places = counts.occurrences(column).first
        if determiners(corpus)[corpus.words_at(places - 1)].mean() >= THING:
            continue
        pieces = having[:MOST_USES]
        places = places[np.searchsorted(places, sample.starts[pieces])]
        at = np.searchsorted(passages.bounds, places, "right") - 1
        texts = passage_texts(corpus, at, corpus.words_at(places)).to_pylist()
        if not all(texts):  # the word is a whole answer
            continue
        without = reading.encoder.encode(texts)
        rest = np.delete(vectors, having, axis=0)
        usual = (rest if len(rest) >= LEAST_USES else without).mean(axis=0)
        distance = ((without.mean(axis=0) - usual) ** 2).sum() - without.var(axis=0).sum() / len(at)
        if distance < SAME_SUBJECTS * vectors.var(axis=0).sum():
            columns.append(column)
            directions.append((reading.model_vectors(at) - without).mean(axis=0, keepdims=True))
    return np.array(columns, np.intp), np.linalg.qr(np.vstack(directions).T)[0].T
