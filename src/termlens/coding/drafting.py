"""First drafts of rules: from chosen terms, or from a set of answers."""

from collections import Counter
from collections.abc import Sequence
from os.path import commonprefix

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from termlens.coding.codebook import Code
from termlens.coding.matching import rule_places
from termlens.coding.syntax import quote
from termlens.core.arrays import Bools, Ints
from termlens.core.tallies import column_counts
from termlens.text.counts import TermCounts

Clause = tuple[int, ...]  # the columns of terms that must all be in an answer

MOST_CLAUSES = 6
MOST_SPELLINGS = 25
SHORTEST_PREFIX = 4
LEAST_GAIN = 0.01  # in F1, for one more clause to earn its place in a rule
CANDIDATES = 500
PAIRED = 15  # of the best candidates are also tried two at a time
LEAST_PRECISION = 0.55
COMMON, COMMON_PRECISION = 0.2, 0.9  # what a term in over that share of answers needs, alone
LEAST_PART = 0.03  # of the members, for a further clause to find
_NEGATORS = r"^(nichts?|kein\pL*|nie|ne|pas|jamais|rien|no|non|nunca|nada|mai|não|niet|geen)·?$"
_LIGHT_WORDS = (
    r"^(not?|never|nothing|cannot|\pL*n'?t|yes|get(s|ting)?|got|go(es|ing)?|went|ma[dk](es?|ing)"
    r"|tak(es?|ing)|took|c[ao]me|say(s|ing)?|said|see|saw|tr(y|ying|ied)|want(s|ed)?|think|know"
    r"|like|last|first|next|ago|today|yesterday|tomorrow|please|need(s|ed)?|told|tell|g[ai]ve|put|two"
    r"|really|just|still|even|also|back|sure|one|things?|much|very|well|now)·?$"
)


def code_from_terms(counts: TermCounts, columns: Sequence[int], name: str | None = None) -> Code:
    """A code whose rule finds any of some terms, in each spelling that the corpus has."""
    name = name or " / ".join(counts.vocabulary.terms[list(columns[:2])])
    return Code.named(name, write_rule(counts, [(column,) for column in columns]))


def code_from_answers(counts: TermCounts, members: Bools, name: str | None = None) -> Code:
    """A code whose rule comes closest, by F1, to some answers, such as a topic's or a cluster's."""
    subjects = is_subject(counts)
    clauses = best_clauses(counts.matrix, members, subjects, LEAST_PRECISION) or best_clauses(
        counts.matrix, members, subjects, 0
    )
    if not clauses:
        raise ValueError("Those answers have no terms to write a rule with. Choose other answers.")
    leading = list(dict.fromkeys(column for clause in clauses for column in clause))
    name = name or " / ".join(counts.vocabulary.terms[leading[:2]])
    return Code.named(name, write_rule(counts, clauses))


def best_clauses(
    matrix: sparse.csr_array, members: Bools, usable: Bools, least_precision: float
) -> list[Clause]:
    """Terms, and pairs of terms, that together find some rows of a matrix with the best F1.

    Of the rows that a clause adds, ``least_precision`` must be members. So a word that most
    answers use, whatever their subject, can only narrow another.
    """
    inside = column_counts(matrix, np.flatnonzero(members))[1]
    totals = np.bincount(matrix.indices, minlength=matrix.shape[1])
    f1 = inside / (members.sum() + totals).clip(min=1) * usable
    candidates = np.argsort(-f1, kind="stable")[: min(CANDIDATES, np.count_nonzero(f1))]
    if not len(candidates):
        return []
    singles = sparse.csc_array(matrix[:, candidates] > 0, dtype=np.float32)
    left, right = np.triu_indices(min(PAIRED, len(candidates)), 1)
    found = sparse.hstack([singles, singles[:, left] * singles[:, right]], format="csc")
    clauses: list[Clause] = [(column,) for column in candidates.tolist()]
    clauses += zip(candidates[left].tolist(), candidates[right].tolist(), strict=True)
    needed = np.full(len(clauses), least_precision)
    if least_precision:
        needed[: len(candidates)][totals[candidates] > COMMON * len(members)] = COMMON_PRECISION
    covered, chosen, best = np.zeros(len(members), bool), list[Clause](), -1.0
    for _ in range(MOST_CLAUSES):
        least_hits = LEAST_PART * members.sum() if chosen else 0
        hits, added = found.T @ (members & ~covered), found.T @ ~covered
        f1 = 2 * ((covered & members).sum() + hits) / (members.sum() + covered.sum() + added)
        f1[(hits < needed * added) | (hits <= least_hits)] = -np.inf
        if f1.max() < best + LEAST_GAIN:
            break
        best, column = f1.max(), f1.argmax()
        chosen.append(clauses[column])
        covered[found[:, [column]].indices] = True
    return chosen


def write_rule(counts: TermCounts, clauses: Sequence[Clause], tolerance: float = 0) -> str:
    """A rule for the answers that have all the terms of any clause."""
    parts: list[str] = []
    for clause in clauses:
        terms = [[*map(quote, _spellings(counts, column, tolerance))] for column in clause]
        if len(terms) == 1:
            parts += terms[0]
        else:
            either = [f"({' or '.join(term)})" if len(term) > 1 else term[0] for term in terms]
            parts.append(f"({' and '.join(either)})")
    return " or ".join(dict.fromkeys(parts))


def is_subject(counts: TermCounts) -> Bools:
    """Terms that are not numbers, links, handles, markers, or words that name no subject."""
    labels = counts.vocabulary.labels
    wordy: Bools = np.array(pc.match_substring_regex(labels, r"^\pL[\pL\pM\pN '&·-]+$"))
    wordy &= ~np.asarray(pc.match_substring_regex(labels, _NEGATORS))
    if counts.corpus.language == "en":
        wordy &= ~np.asarray(pc.match_substring_regex(labels, _LIGHT_WORDS))
    return wordy


def _spellings(counts: TermCounts, column: int, tolerance: float) -> list[str]:
    """The shortest way to find just a term: with * or its label, or else by each spelling.

    It may miss or add a share ``tolerance`` of the term's uses.
    """
    corpus, found = counts.corpus, counts.occurrences(column)
    tally = Counter[str]()
    lengths = found.last - found.first + 1
    for length in np.unique(lengths[lengths > 0]).tolist():
        words: Ints = corpus.fold[
            corpus.ids[found.first[lengths == length, None] + np.arange(length)]
        ]
        rows = np.ascontiguousarray(words).view(f"V{words.itemsize * length}")[:, 0]
        _, leads, times = np.unique(rows, return_index=True, return_counts=True)
        tally.update(
            dict(zip(map(" ".join, corpus.words[words[leads]]), times.tolist(), strict=True))
        )
    least = tolerance * len(found.first)
    spellings = [each for each, times in tally.most_common(MOST_SPELLINGS) if times >= least]
    if len(spellings) > 1:
        prefix = commonprefix(spellings)  # noqa: RUF071 (these are words, not paths)
        for short in [f"{prefix}*"] * (len(prefix) >= SHORTEST_PREFIX) + [
            counts.vocabulary.terms[column]
        ]:
            if len(np.setxor1d(rule_places(corpus, quote(short)).first, found.first)) <= least:
                return [short]
    return spellings
