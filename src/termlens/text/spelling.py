"""Rare misspellings, and the common terms that they stand for."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from rapidfuzz.distance import OSA, Postfix
from rapidfuzz.process import cdist

from termlens.core.arrays import Ints, blocks
from termlens.core.progress import report
from termlens.text.caching import per_corpus
from termlens.text.corpus import Corpus
from termlens.text.dictionary import in_dictionary
from termlens.text.languages import LONGEST_WORD
from termlens.text.merges import final_targets
from termlens.text.names import name_flags
from termlens.text.phrases import stop_word_flags
from termlens.text.rules import TermRules
from termlens.text.tokens import WORD
from termlens.text.typos import SHORTEST, bare, typo_likelihood, undoubled

TIMES_COMMONER = 4
TIMES_COMMONER_IF_UNLISTED = 20  # for a term that the dictionary lacks, such as a brand
CLEAR_LEAD = 4  # how much likelier than the next term the best one must be
MOST_TERMS = 20_000
MOST_RARE_WORDS = 200_000

_ACCENTED = {"a": "áàâäã", "e": "éèê", "i": "íî", "o": "óôöõ", "u": "úûü", "n": "ñ", "c": "ç"}


def suggest_spellings(corpus: Corpus, rules: TermRules | None = None) -> pd.DataFrame:
    """Recodes worth making, commonest first: ``word``, ``count``, ``term`` and ``term_count``.

    A word is listed only if no dictionary form, name or missing space explains it, and one
    common term is clearly the likeliest to have been meant. Words that ``rules`` recodes are
    left out. A corpus is checked once, so a call with new rules is quick.
    """
    rules = rules or TermRules(corpus.language)
    listed, words, counts = in_dictionary(corpus.language), corpus.words, corpus.word_counts
    stop_words = set(words[stop_word_flags(corpus, rules)])
    targets = final_targets(rules)
    settled = stop_words | {" ".join(entry) for entry in (*targets, *targets.values())}
    found = [
        (words[word], counts[word], words[term], counts[term])
        for word, term in _misspelled(corpus)
        if words[word] not in settled and not _is_two_words(corpus, word, term, listed, stop_words)
    ]
    types = {"word": str, "count": int, "term": str, "term_count": int}
    table = pd.DataFrame(found, columns=list(types)).astype(types)
    order = ["count", "term_count", "word"]
    return table.sort_values(order, ascending=[False, False, True], ignore_index=True)


@per_corpus
def _misspelled(corpus: Corpus) -> list[tuple[int, int]]:
    """Each likely misspelling with the word meant, whatever the rules."""
    report("Checking spelling…")
    listed, words = in_dictionary(corpus.language), corpus.words
    rare, common = _rare_and_common(corpus, listed)
    initials = np.array([bare(word[:1])[:1] for word in words[np.append(rare, common)]], str)
    found = []
    letters = np.unique(initials[: len(rare)])
    for done, letter in enumerate(letters):
        # People seldom get the first letter wrong, and words that differ there are seldom one.
        suspects = rare[initials[: len(rare)] == letter]
        terms = common[initials[len(rare) :] == letter]
        for part in blocks(len(suspects), 2000):
            report("Checking spelling…", done / len(letters))
            near = cdist(
                words[suspects[part]],
                words[terms],
                scorer=OSA.distance,
                score_cutoff=2,
                dtype=np.uint8,
            )
            for word, is_near in zip(suspects[part].tolist(), near <= 2, strict=True):
                if (term := _meant(corpus, word, terms[is_near], listed)) is not None:
                    found.append((word, term))
    return found


def _rare_and_common(corpus: Corpus, listed: Callable[[str], bool]) -> tuple[Ints, Ints]:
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
    is_english = in_dictionary("en")  # every language borrows from it
    real = np.array([listed(word) or is_english(word) for word in corpus.words[suspects]], bool)
    return suspects[~real], common


def _meant(corpus: Corpus, word: int, terms: Ints, listed: Callable[[str], bool]) -> int | None:
    """Which of some similar terms a word stands for, if that is clear."""
    spelling, counts = corpus.words[word], corpus.word_counts
    swapped = corpus.word_id(spelling[1] + spelling[0] + spelling[2:])
    odds = []
    for term in {*terms.tolist(), swapped} - {-1}:
        right = corpus.words[term]
        times = TIMES_COMMONER if listed(right) else TIMES_COMMONER_IF_UNLISTED
        if counts[term] >= times * counts[word] and not _is_another_word(spelling, right, listed):
            odds.append((counts[term] * typo_likelihood(spelling, right), term))
    (best, meant), (second, _) = sorted([*odds, (0, -1), (0, -1)], reverse=True)[:2]
    return meant if best > 0 and best >= CLEAR_LEAD * second else None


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


def _is_two_words(
    corpus: Corpus, word: int, term: int, listed: Callable[[str], bool], stop_words: set[str]
) -> bool:
    """Whether a word is two run together, each a stop word or commoner than the term: "noone"."""
    spelling, counts = corpus.words[word], corpus.word_counts

    def is_common(part: str) -> bool:
        if part in stop_words:
            return True
        found = corpus.word_id(part)
        return len(part) > 1 and found >= 0 and counts[found] > counts[term] and listed(part)

    cuts = range(1, len(spelling))
    return any(is_common(spelling[:cut]) and is_common(spelling[cut:]) for cut in cuts)
