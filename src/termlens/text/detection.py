"""Whether a corpus is plainly in another language than the one stated."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Ints
from termlens.text.corpus import Corpus
from termlens.text.dictionary import in_dictionary
from termlens.text.languages import LANGUAGES, stop_words
from termlens.text.tokens import WORD

OTHER = "und"  # the standard code for a language that is not determined

# The evidence for a language is those of its stop words that the stated language lacks.
LEAST_SHARE = 0.12  # of all words, not counting the commonest such stop word
LEAST_DISTINCT = 3
LEAST_DISTINCT_IN_KEYWORDS = 8  # since "Los Angeles", "war" and "hat" are English answers too
KEYWORD_LENGTH = 3  # words in the average answer
CLEAR_LEAD = 2.0  # over the stop words that only the stated language has
# Running text in a language is at least this much its stop words.
RUNNING_TEXT = 0.2
LEAST_FOREIGN_SHARE = 0.2  # of words with letters that the stated language does not use
LEAST_FOREIGN_WORDS = 5
LEAST_LOOKED_UP, MOST_LOOKED_UP = 20, 200  # distinct words
SHORTEST_LOOKED_UP = 4  # letters; most shorter strings are some word or abbreviation
MOST_KNOWN_SHARE = 0.35

_ACCENTS = {
    "da": "æøåé",
    "de": "äöüß",
    "en": "é",
    "es": "áéíóúüñ",
    "fr": "àâæçéèêëîïôœùûü",
    "it": "àèéìíòóù",
    "nl": "éèëïóö",
    "no": "æøåéèô",
    "pt": "áàâãçéêíóôõú",
    "ro": "ăâîșț",
    "ru": "а-яё",
    "sv": "åäöé",
}


def detect_language(corpus: Corpus) -> str | None:
    """The language that a corpus is plainly in, if that is not its stated language.

    It is ``OTHER`` for text in none of the built-in languages, and ``None`` wherever there is
    doubt, as with lists of keywords.
    """
    if corpus.language not in LANGUAGES:
        return None
    words, members = _stop_word_table()
    word_counts = np.where(corpus.kinds == WORD, corpus.word_counts, 0)
    total = word_counts.sum()
    places = pc.index_in(corpus.word_array, words).fill_null(len(words)).to_numpy()
    counts = np.bincount(places, word_counts, len(words) + 1)[:-1]

    codes = list(LANGUAGES)
    stated = members[codes.index(corpus.language)]
    # Capped, so that one keyword such as "pain" or "die" cannot decide which language leads.
    best = int(np.argmax(members @ np.minimum(counts, LEAST_SHARE * total)))
    theirs, ours = counts[members[best] & ~stated], counts[stated & ~members[best]]
    evidence = theirs.sum() - theirs.max(initial=0)
    share = counts[members[best]].sum() - theirs.max(initial=0)
    is_keywords = total < KEYWORD_LENGTH * np.count_nonzero(np.diff(corpus.offsets))
    if (
        np.count_nonzero(theirs) >= (LEAST_DISTINCT_IN_KEYWORDS if is_keywords else LEAST_DISTINCT)
        and share >= LEAST_SHARE * total
        and evidence >= CLEAR_LEAD * ours.sum()
        and _foreign_words(corpus, word_counts, codes[best]).sum() < LEAST_FOREIGN_SHARE * total
    ):
        return codes[best]
    if counts[stated].sum() < RUNNING_TEXT * total:
        foreign = _foreign_words(corpus, word_counts, corpus.language)
        if len(foreign) >= LEAST_FOREIGN_WORDS and foreign.sum() >= LEAST_FOREIGN_SHARE * total:
            return OTHER
        if not is_keywords and _is_unknown(corpus, word_counts):
            return OTHER
    return None


def _is_unknown(corpus: Corpus, word_counts: Ints) -> bool:
    """Whether the commonest words are mostly missing from the stated language's dictionary.

    Only words written in lower case count, since names and codes are in no dictionary.
    """
    lower = np.asarray(pc.utf8_is_lower(corpus.spelling_array)) * corpus.spelling_counts
    counts = np.bincount(corpus.fold, lower, len(word_counts)) * (word_counts > 0)
    counts *= np.asarray(pc.utf8_length(corpus.word_array)) >= SHORTEST_LOOKED_UP
    commonest = np.argsort(-counts, kind="stable")[: min(MOST_LOOKED_UP, np.count_nonzero(counts))]
    if len(commonest) < LEAST_LOOKED_UP or 2 * counts.sum() < word_counts.sum():
        return False
    known = [*map(in_dictionary(corpus.language), corpus.word_array.take(commonest).to_pylist())]
    return bool(np.mean(known) < MOST_KNOWN_SHARE)


@cache
def _stop_word_table() -> tuple[pa.Array, Bools]:
    """The stop words of all languages, and a row for each language flagging its own."""
    words = sorted(frozenset().union(*map(stop_words, LANGUAGES)))
    members = [[word in own for word in words] for own in map(stop_words, LANGUAGES)]
    return pa.array(words, pa.large_string()), np.array(members)


def _foreign_words(corpus: Corpus, word_counts: Ints, language: str) -> Ints:
    """The counts of the words that have a letter which a language does not use."""
    pattern = rf"[^\PLa-z{_ACCENTS[language]}]"
    foreign = np.asarray(pc.match_substring_regex(corpus.word_array, pattern))
    counts: Ints = word_counts[foreign & (word_counts > 0)]
    return counts
