"""Proposed codes, with what a person needs to judge them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

import termlens
from termlens.coding.by_meaning import passage_odds
from termlens.coding.codebook import Codebook
from termlens.coding.codeframe import MOST_CODES, Code
from termlens.coding.matching import Merges, rule_matches
from termlens.coding.proposals.clustering import membership
from termlens.coding.proposals.from_meaning import find_by_meaning
from termlens.coding.proposals.from_words import find_by_words
from termlens.coding.proposals.naming import Namer
from termlens.coding.proposals.near_copies import without_near_copies
from termlens.coding.proposals.nets import OTHER_NET
from termlens.coding.proposals.sample import Sample, draw_sample
from termlens.coding.proposals.word_naming import WordNamer
from termlens.coding.prototypes import unpack
from termlens.core.arrays import Bools, Floats, Ints
from termlens.core.blas import sparing_cores
from termlens.core.inputs import check_count
from termlens.core.progress import report
from termlens.text.column_language import in_found_language
from termlens.text.corpus import Corpus, Texts, as_corpus
from termlens.text.counts import TermCounts, count_terms
from termlens.text.meaning.choice import Meaning, is_on
from termlens.text.meaning.reading import Reading, read_meaning
from termlens.text.rules import TermRules, as_rules
from termlens.topics.passages import Passage

EXAMPLES = 5
SAME_THEME = 0.93  # the cosine between the centres of a theme and a code that already covers it


@dataclass(frozen=True)
class Theme:
    """A proposed code. ``size`` counts the answers that it applies to, of those looked among.

    By meaning, that is estimated from the sample.
    """

    code: Code
    size: int
    typical: tuple[Passage, ...]
    borderline: tuple[Passage, ...]


def propose_codebook(
    texts: Texts,
    n: int | None = 10,
    *,
    vectorizer: termlens.Vectorizer | TermRules | None = None,
    meaning: Meaning = None,
) -> Codebook:
    """Propose a codebook to start from: the main themes of some answers, named and grouped.

    Parameters
    ----------
    texts : Series, list of str or Corpus
        The answers. Their language is found, unless a ``Corpus`` or ``vectorizer`` gives it.
    n : int or None, default 10
        The most codes to propose, up to 500. With None the number is chosen from the answers.
    vectorizer : Vectorizer, optional
        Its stop words are kept out of names and rules.
    meaning : bool, str, path or object with ``encode``, optional
        A sentence model, as for ``embed``. True is the default model, which is downloaded once
        and runs on this machine. Give ``apply`` the same one. Without one, each code is a rule
        drawn from a topic.

    Returns
    -------
    Codebook
        Each code has a name, a description, and a net as its ``group``.

    Examples
    --------
    >>> from termlens import propose_codebook, sample_data
    >>> propose_codebook(sample_data()["text"], 4).names
    ['Delivery', 'Premium Care Plan', 'App', 'Quick Start Guide']
    """
    if n is not None:
        check_count("n", n, 1, MOST_CODES)
    if vectorizer is None:
        corpus = texts if isinstance(texts, Corpus) else in_found_language(texts)
    else:
        corpus = as_corpus(texts, as_rules(vectorizer).language)
    reading = read_meaning(corpus, meaning) if is_on(meaning) else None
    rules = as_rules(vectorizer, TermRules(corpus.language, stemming="combine"))
    themes = propose_themes(count_terms(corpus, rules), n, reading)
    return Codebook(theme.code for theme in themes)


def propose_themes(
    counts: TermCounts,
    n: int | None = None,
    reading: Reading | None = None,
    *,
    among: Bools | None = None,
    beside: Sequence[Code] = (),
) -> list[Theme]:
    """Up to ``n`` themes, the largest net first, by meaning if there is a ``reading``.

    To propose more, give the rows still uncoded as ``among`` and the present codes as ``beside``.
    """
    report("Looking for themes…")
    among = np.ones(len(counts.corpus), bool) if among is None else among
    if reading is None:
        themes = _by_words(counts, n, among, beside)
    else:
        themes = _by_meaning(counts, n, reading, among, beside)
    nets: dict[str, int] = {}
    for theme in themes:
        nets[theme.code.group] = nets.get(theme.code.group, 0) + theme.size
    nets[OTHER_NET] = 0
    return sorted(
        (theme for theme in themes if theme.size),
        key=lambda theme: (-nets[theme.code.group], theme.code.group, -theme.size),
    )


def split_theme(
    counts: TermCounts,
    code: Code,
    members: Bools,
    n: int = 2,
    reading: Reading | None = None,
    *,
    beside: Sequence[Code] = (),
) -> list[Theme]:
    """Themes to take the place of ``code``, which ``members`` have. They stay in its net."""
    others = [each for each in beside if each.name != code.name]
    parts = propose_themes(counts, n, reading, among=members, beside=others)

    def within(part: Code) -> Code:
        narrowed = part.rule and code.rule.strip()
        rule = f"({code.rule}) and ({part.rule})" if narrowed else part.rule
        return replace(part, rule=rule, group=code.group or code.name)

    return [replace(part, code=within(part.code)) for part in parts]


@sparing_cores(with_scipy=False)
def _by_meaning(
    counts: TermCounts, n: int | None, reading: Reading, among: Bools, beside: Sequence[Code]
) -> list[Theme]:
    found = find_by_meaning(reading, counts, n, among)
    members = membership(found.labels, len(found.prototypes), found.sample.weights)
    report("Naming the themes…")
    counts = counts.take(np.delete(np.arange(len(counts.vocabulary)), found.question_terms))
    namer = Namer(counts, found.sample, members, [code.name for code in beside])
    named = namer.by_meaning(found.vectors, reading.encoder)
    known = [unpack(each.centre) for code in beside for each in code.prototypes]
    codes = [
        replace(code, prototypes=(prototype,))
        for code, prototype in zip(named, found.prototypes, strict=True)
        if not any(_is_same(unpack(prototype.centre), centre) for centre in known)
    ]
    if not codes:
        return []
    rivals = [replace(code, description="") for code in beside if code.prototypes]
    # Only the sampled answers are read. Each stands for its copies, and for its part of the rest.
    passages, rows = reading.passages, np.unique(found.sample.rows)
    at = passages.of(rows)
    odds = passage_odds([*codes, *rivals], reading, at)[:, : len(codes)]
    has_code = np.logical_or.reduceat(odds > 0, np.searchsorted(passages.rows[at], rows))
    answers = reading.first_rows[among & (np.diff(passages.offsets) > 0)]
    copies = np.bincount(answers, minlength=len(among))[reading.first_rows[rows]]
    sizes = np.rint(copies @ has_code * len(answers) / copies.sum()).astype(int)
    pieces = Sample(
        passages.rows[at], passages.bounds[at], passages.bounds[at + 1], np.ones(len(at))
    )
    return [
        _theme(code, size, pieces, np.flatnonzero(column > 0), column)
        for code, size, column in zip(codes, sizes.tolist(), odds.T, strict=True)
    ]


def _is_same(centre: Floats, other: Floats) -> bool:
    return len(centre) == len(other) and bool(centre @ other >= SAME_THEME)


@sparing_cores(with_scipy=False)
def _by_words(
    counts: TermCounts, n: int | None, among: Bools, beside: Sequence[Code]
) -> list[Theme]:
    sample = without_near_copies(counts.corpus, draw_sample(counts.corpus, among, n))
    sample.check()
    rules, scores = find_by_words(counts, sample, n)
    new = [at for at, rule in enumerate(rules) if all(rule != code.rule for code in beside)]
    if not new:
        return []
    merges = Merges(counts.vocabulary.rules)
    matches = [rule_matches(counts.corpus, rules[at], merges) & among for at in new]
    members = sparse.csr_array(np.array([each[sample.rows] * sample.weights for each in matches]))
    report("Naming the themes…")
    codes = WordNamer(counts, sample, members, [code.name for code in beside]).by_words()
    return [
        _theme(
            replace(code, rule=rules[at]),
            int(matched.sum()),
            sample,
            np.flatnonzero(matched[sample.rows]),
            scores[:, at],
        )
        for code, at, matched in zip(codes, new, matches, strict=True)
    ]


def _theme(code: Code, size: int, pieces: Sample, inside: Ints, strengths: Floats) -> Theme:
    """Its examples are the strongest and weakest of its documents, each by its best piece."""
    inside = inside[np.argsort(-strengths[inside], kind="stable")]
    inside = inside[np.sort(np.unique(pieces.rows[inside], return_index=True)[1])]

    def examples(at: Ints) -> tuple[Passage, ...]:
        places = np.column_stack([pieces.rows[at], pieces.starts[at], pieces.stops[at] - 1])
        return tuple(Passage(*place) for place in places[:EXAMPLES].tolist())

    half = (len(inside) + 1) // 2
    return Theme(code, size, examples(inside[:half]), examples(inside[half:][::-1]))
