"""Themes from topics, each with a rule that finds little else."""

import numpy as np
from scipy import sparse

from termlens.coding.drafting import is_subject, rule_for_answers
from termlens.coding.proposals.sample import Sample
from termlens.core.arrays import Floats
from termlens.core.progress import report
from termlens.text.counts import TermCounts, count_terms
from termlens.topics.fitting import fit_topics
from termlens.topics.settings import TopicOptions

FEWEST, MOST = 3, 20  # themes, where no number is asked for


def find_by_words(counts: TermCounts, sample: Sample, n: int | None) -> tuple[list[str], Floats]:
    """The rules, and pieces of the sample by themes: their scores on the topics behind those."""
    part = count_terms(counts.corpus.take(sample.rows), counts.vocabulary.rules)
    recurring = sample.weights @ sparse.csr_array(part.matrix > 0) >= 2
    if not len(columns := np.flatnonzero(is_subject(part) & recurring)):
        raise ValueError(
            "texts has no term that recurs, so there are no themes. Write codes yourself."
        )
    n = n or int(np.clip(np.sqrt(len(sample)) / 4, FEWEST, MOST))
    part = part.take(columns)
    topics = fit_topics(part, TopicOptions(n, balance=True))
    rules: dict[str, int] = {}
    for topic in np.flatnonzero(topics.sizes).tolist():
        report("Writing rules…", topic / len(topics))
        if rule := rule_for_answers(part, topics.members == topic, counts):
            rules.setdefault(rule, topic)
    return list(rules), topics.scores[:, list(rules.values())]
