"""Themes from topics, each with a rule that finds little else."""

import numpy as np
import pyarrow.compute as pc

from termlens.coding.drafting import LEAST_PRECISION, Clause, best_clauses, write_rule
from termlens.coding.proposals.clustering import usual_number
from termlens.coding.proposals.coherence import coherent_parts
from termlens.coding.proposals.families import family_of
from termlens.coding.proposals.sample import Sample
from termlens.coding.proposals.vague import is_specific
from termlens.core.arrays import Floats
from termlens.core.progress import report
from termlens.text.counts import TermCounts, count_terms
from termlens.text.names import name_flags
from termlens.topics.fitting import fit_topics
from termlens.topics.results import Topics
from termlens.topics.settings import TopicOptions

TOPIC_TERMS = 25  # the strongest, from which a topic's rule is written
WEAKEST = 0.3  # of the loading of a topic's first term, which its others need
RIVAL_SHARE = 0.3  # of an answer's best score, from which it is in another topic too
ENOUGH_TO_SPELL = 4_000  # answers, which show how a much larger corpus spells its terms
NEAR_ENOUGH = 0.05  # the share of a term's uses by which a short form of it may be out


def find_by_words(counts: TermCounts, sample: Sample, n: int | None) -> tuple[list[str], Floats]:
    """The rules, and pieces of the sample by themes: their scores on the topics behind those."""
    copies = np.rint(sample.weights).astype(int)
    rows = np.repeat(sample.rows, copies)
    part = count_terms(counts.corpus.take(rows), counts.vocabulary.rules)
    if not len(recurring := np.flatnonzero(is_specific(part) & (part.n_documents >= 2))):
        raise ValueError(
            "texts has no term that recurs, so there are no themes. Write codes yourself."
        )
    options = TopicOptions(n or usual_number(len(sample)), balance=True)
    topics = fit_topics(part.take(recurring), options)
    loadings, scores = _live_topics(topics)
    matrix, needed = counts.matrix[rows], (RIVAL_SHARE * scores.max(axis=1)).clip(min=0)
    columns = pc.index_in(topics.model.vocabulary.keys, counts.vocabulary.keys)
    columns = columns.fill_null(-1).to_numpy()
    names = part.corpus.word_array.filter(name_flags(part.corpus))
    is_name = np.asarray(pc.is_in(pc.utf8_rtrim(topics.model.vocabulary.labels, "·"), names))
    found: dict[str | tuple[int, str], list[tuple[int, list[Clause]]]] = {}
    for topic in range(scores.shape[1]):
        report("Writing rules…", topic / len(topics))
        members = scores[:, topic] > needed
        strong = np.argsort(-loadings[:, topic], kind="stable")[:TOPIC_TERMS]
        strong = strong[loadings[strong, topic] >= WEAKEST * loadings[:, topic].max()]
        # A firm's name may be a theme. As a stray clause of another, it would fake a finding.
        strong = strong[~is_name[strong] | is_name[strong[0]]]
        # Terms that are stronger in another topic are used only if the rest make no rule.
        own = strong[loadings[strong].argmax(axis=1) == topic]
        tries = (np.isin(np.arange(matrix.shape[1]), columns[each]) for each in (own, strong))
        drafts = (best_clauses(matrix, members, usable, LEAST_PRECISION) for usable in tries)
        if not (clauses := next(filter(None, drafts), None)):
            continue
        parts = coherent_parts(matrix, clauses)
        # Unless a number was asked for, a topic may hold two themes, and two topics one.
        for clauses in parts if n is None else parts[:1]:
            lead = counts.vocabulary.terms[clauses[0][0]].rstrip("·")
            family = family_of(lead) if n is None and counts.corpus.language == "en" else None
            found.setdefault(family or (topic, lead), []).append((topic, clauses))
    if ENOUGH_TO_SPELL <= len(rows) < len(counts.corpus) / 3:
        counts = count_terms(part.corpus, counts.vocabulary)
    rules: dict[str, int] = {}
    for alike in found.values():
        clauses = [clause for _, each in alike for clause in each]
        rules.setdefault(write_rule(counts, clauses, NEAR_ENOUGH), alike[0][0])
    return list(rules), scores[np.cumsum(copies) - 1][:, list(rules.values())]


def _live_topics(topics: Topics) -> tuple[Floats, Floats]:
    """The loadings and scores of the topics that lead some answer.

    Where one leads none, a theme may show only as the lack of the others, which takes its place.
    """
    live = topics.sizes > 0
    loadings, scores = topics.model.loadings[:, live], topics.scores[:, live]
    if live.all() or not live.any():
        return loadings, scores
    return np.c_[loadings, -loadings.sum(axis=1)], np.c_[scores, -scores.sum(axis=1)]
