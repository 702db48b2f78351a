"""Themes from topics, each with a rule that finds little else."""

import numpy as np
import pyarrow.compute as pc

from termlens.coding.drafting import LEAST_PRECISION, best_clauses, is_subject, write_rule
from termlens.coding.proposals.clustering import usual_number
from termlens.coding.proposals.sample import Sample
from termlens.core.arrays import Floats
from termlens.core.progress import report
from termlens.text.counts import TermCounts, count_terms
from termlens.topics.fitting import fit_topics
from termlens.topics.settings import TopicOptions

TOPIC_TERMS = 25  # the strongest, from which a topic's rule is written
RIVAL_SHARE = 0.3  # of an answer's best score, from which it is in another topic too
NEAR_ENOUGH = 0.05  # the share of a term's uses by which a short form of it may be out


def find_by_words(counts: TermCounts, sample: Sample, n: int | None) -> tuple[list[str], Floats]:
    """The rules, and pieces of the sample by themes: their scores on the topics behind those."""
    copies = np.rint(sample.weights).astype(int)
    rows = np.repeat(sample.rows, copies)
    part = count_terms(counts.corpus.take(rows), counts.vocabulary.rules)
    if not len(recurring := np.flatnonzero(is_subject(part) & (part.n_documents >= 2))):
        raise ValueError(
            "texts has no term that recurs, so there are no themes. Write codes yourself."
        )
    n = n or usual_number(len(sample))
    topics = fit_topics(part.take(recurring), TopicOptions(n, balance=True))
    matrix, needed = counts.matrix[rows], (RIVAL_SHARE * topics.scores.max(axis=1)).clip(min=0)
    columns = pc.index_in(topics.model.vocabulary.keys, counts.vocabulary.keys)
    columns = columns.fill_null(-1).to_numpy()
    rules: dict[str, int] = {}
    for topic in np.flatnonzero(topics.sizes).tolist():
        report("Writing rules…", topic / len(topics))
        members = topics.scores[:, topic] > needed
        own = columns[topics.model.strongest(topic, TOPIC_TERMS)]
        usable = np.isin(np.arange(matrix.shape[1]), own)
        if clauses := best_clauses(matrix, members, usable, LEAST_PRECISION):
            rules.setdefault(write_rule(counts, clauses, NEAR_ENOUGH), topic)
    return list(rules), topics.scores[np.cumsum(copies) - 1][:, list(rules.values())]
