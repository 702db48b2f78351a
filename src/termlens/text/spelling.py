"""Rare misspellings, and the common terms that they stand for."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Postfix

import termlens
from termlens.core.arrays import Bools, Ints, blocks
from termlens.core.progress import report
from termlens.text.caching import per_corpus
from termlens.text.corpus import Corpus, Texts, corpus_and_rules
from termlens.text.dictionary import in_dictionary
from termlens.text.languages import LONGEST_WORD
from termlens.text.merges import final_targets
from termlens.text.names import name_flags
from termlens.text.phrases import stop_word_flags
from termlens.text.rules import TermRules
from termlens.text.similar_words import similar_pairs
from termlens.text.tokens import WORD
from termlens.text.typos import SHORTEST, bare, typo_likelihood, undoubled

TIMES_COMMONER = 4
TIMES_COMMONER_IF_UNLISTED = 20  # for a term that the dictionary lacks, such as a brand
CLEAR_LEAD = 4  # how much likelier than the next term the best one must be
MOST_TERMS = 20_000
MOST_RARE_WORDS = 200_000

_ACCENTED = {"a": "áàâäã", "e": "éèê", "i": "íî", "o": "óôöõ", "u": "úûü", "n": "ñ", "c": "ç"}


class _Misspelled(NamedTuple):
    """The likely misspellings and the ``terms`` meant, whatever the rules.

    ``halves`` has a row for each way to make two words of one of them, whose place is in ``cut``.
    A half ``is_common`` if it is in the dictionary and commoner than the term.
    """

    words: Ints
    terms: Ints
    cut: Ints
    halves: Ints
    is_common: Bools


def suggest_spellings(
    corpus: Texts, rules: termlens.Vectorizer | TermRules | None = None
) -> pd.DataFrame:
    """Find rare misspellings of common terms, to use as a ``Vectorizer``'s ``recodes``.

    A word is listed only if no dictionary form, name or missing space explains it, and one
    term, at least four times as common, is clearly the likeliest to have been meant.

    Parameters
    ----------
    corpus : Series, list of str or Corpus
        The texts. A ``Corpus`` is checked once, so a second call with new rules is quick.
    rules : Vectorizer, optional
        Words that it recodes or drops are left out.

    Returns
    -------
    DataFrame
        Commonest first: the misspelled ``word`` and its ``count``, and the ``term`` that was
        meant and its ``term_count``.

    Examples
    --------
    >>> from termlens import suggest_spellings
    >>> found = suggest_spellings(["I received it"] * 5 + ["Never recieved"])
    >>> found
           word  count      term  term_count
    0  recieved      1  received           5
    >>> dict(zip(found["word"], found["term"]))
    {'recieved': 'received'}
    """
    corpus, rules = corpus_and_rules(corpus, rules)
    found, stop = _misspelled(corpus), stop_word_flags(corpus, rules)
    targets = final_targets(rules)
    merged = [" ".join(entry) for entry in (*targets, *targets.values())]
    words, terms = corpus.word_array.take(found.words), corpus.word_array.take(found.terms)
    settled = stop[found.words] | np.asarray(pc.is_in(words, pa.array(merged, words.type)))
    # Two words run together, each a stop word or commoner than the term: "noone".
    settled[found.cut[(stop[found.halves] | found.is_common).all(axis=1)]] = True
    counts = corpus.word_counts
    columns = {"word": words, "count": counts[found.words]}
    columns |= {"term": terms, "term_count": counts[found.terms]}
    table: pd.DataFrame = pa.table(columns).filter(~settled).to_pandas()
    order = ["count", "term_count", "word"]
    return table.sort_values(order, ascending=[False, False, True], ignore_index=True)


@per_corpus
def _misspelled(corpus: Corpus) -> _Misspelled:
    report("Checking spelling…")
    listed = cache(in_dictionary(corpus.language))
    spellings, counts = corpus.words, corpus.word_counts
    words, terms = similar_pairs(corpus, *_rare_and_common(corpus), TIMES_COMMONER)
    asked, which = np.unique(words, return_inverse=True)
    is_english = in_dictionary("en")  # every language borrows from it
    real = np.array([listed(word) or is_english(word) for word in spellings[asked]], bool)[which]
    words, terms = words[~real], terms[~real]
    odds = np.zeros(len(words))
    for part in blocks(len(words), 20_000):
        report("Checking spelling…", 0.5 + part.start / (2 * len(words) + 1))
        odds[part] = [*map(typo_likelihood, spellings[words[part]], spellings[terms[part]])]
    words, terms, odds = words[odds > 0], terms[odds > 0], (odds * counts[terms])[odds > 0]
    far_commoner = counts[terms] >= TIMES_COMMONER_IF_UNLISTED * counts[words]
    possible = [
        (is_far or listed(term)) and not _is_another_word(word, term, listed)
        for word, term, is_far in zip(spellings[words], spellings[terms], far_commoner, strict=True)
    ]
    order = np.flatnonzero(possible)
    order = order[np.lexsort([-odds[order], words[order]])]
    words, terms, odds = words[order], terms[order], odds[order]
    # The likeliest term of each word, if it clearly leads the next.
    has_next = np.diff(words, append=-1) == 0
    is_first = np.diff(words, prepend=-1) != 0
    clear = is_first & (odds >= CLEAR_LEAD * np.roll(odds, -1) * has_next)
    return _with_halves(corpus, words[clear], terms[clear], listed)


def _rare_and_common(corpus: Corpus) -> tuple[Ints, Ints]:
    """The words that may be misspelled, and the terms that they may stand for."""
    counts = corpus.word_counts
    sizes = np.asarray(pc.utf8_length(corpus.word_array))
    usable = np.asarray(pc.utf8_is_alpha(corpus.word_array)) & (corpus.kinds == WORD)
    usable &= (counts > 0) & (sizes >= SHORTEST) & (sizes <= LONGEST_WORD)
    usable &= ~corpus.mostly_in(corpus.parts)  # the dictionary is the column's
    by_count = np.argsort(-counts, kind="stable")
    by_count = by_count[usable[by_count]]
    common = by_count[counts[by_count] >= TIMES_COMMONER][:MOST_TERMS]
    suspects = by_count[:MOST_RARE_WORDS]
    suspects = suspects[~name_flags(corpus)[suspects]]
    return suspects, common


def _is_another_word(word: str, term: str, listed: Callable[[str], bool]) -> bool:
    """Whether a word is a real one without its accent, or is coined on a stem of its own."""
    if undoubled(bare(word)) == undoubled(bare(term)):
        return False
    accented = (
        word[:at] + variant + word[at + 1 :]
        for at, letter in enumerate(word)
        for variant in _ACCENTED.get(letter, "")
    )
    ending = Postfix.similarity(word, term)
    cuts = range(1, min(ending, len(word) - SHORTEST, len(term) - SHORTEST) + 1)
    is_coined = any(listed(word[:-cut]) and listed(term[:-cut]) for cut in cuts)
    return any(map(listed, accented)) or (is_coined and sorted(word) != sorted(term))


def _with_halves(
    corpus: Corpus, words: Ints, terms: Ints, listed: Callable[[str], bool]
) -> _Misspelled:
    cuts = [
        (place, left, right)
        for place, word in enumerate(corpus.words[words])
        for at in range(1, len(word))
        if (left := corpus.word_id(word[:at])) >= 0 and (right := corpus.word_id(word[at:])) >= 0
    ]
    table = np.array(cuts, np.intp).reshape(-1, 3)
    cut, halves = table[:, 0], table[:, 1:]
    is_common = corpus.word_counts[halves] > corpus.word_counts[terms[cut], None]
    is_common[is_common] = [
        len(half) > 1 and listed(half) for half in corpus.words[halves[is_common]]
    ]
    return _Misspelled(words, terms, cut, halves, is_common)
