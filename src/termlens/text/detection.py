"""The language of each row, which depends only on its own words and on the column's language.

Stop words settle most rows at once. The others go to the ELD detector, and keep the column's
language unless it is sure of another.
"""

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from numpy.typing import NDArray

from termlens.core.arrays import Bools, Ints, offsets_of, ranges
from termlens.text.languages import LANGUAGES, NAMES, OTHER, any_stop_words, stop_words
from termlens.text.rough_detection import NOT_LATIN, rough_language
from termlens.text.strings import matching
from termlens.text.tokens import WORD

if TYPE_CHECKING:
    from termlens.text.corpus import Corpus

ROUNDS = (6, 6, 8, 12, 28)  # words read at a time, after which the settled rows are set aside
WORDS_READ = sum(ROUNDS)  # of each row
SETTLED, LIKELY = 4, 2  # votes for the column's language: at any point, and at the end of the row

# The detector scores each language from 0 to 1. By the number of words in a row: the least score
# for another language, and its least lead over the column's.
EVIDENCE = {2: (0.83, 0.22), 3: (0.78, 0.15), 4: (0.74, 0.13), 6: (0.66, 0.1), 10: (0.6, 0.07)}
SHORTEST = 8  # characters
NAME_SCORE = 0.92  # the least for a row whose longer words all have capitals, as names do
RARER = 0.04  # taken off a language with no built-in word lists, such as Catalan beside Spanish
ENGLISH_BONUS = 0.06  # the detector scores English lower, since all languages borrow from it
SCRIPT_SCORE = 0.5  # enough where the row is in another script than the column
UNKNOWN_WORDS, UNKNOWN_SCORE = 12, 0.3  # so many words that score so little are not the column's

_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}]")
_KANA = regex.compile(r"\p{Hiragana}")


@cache
def _detector() -> Any:
    """None on the platforms for which it has no wheel."""
    try:
        import eldc
    except ImportError:
        return None
    eldc.init()
    detector = eldc.instance()
    detector.set_scores(20)
    return detector


def other_language(text: str, usual: str) -> str | None:
    """The language that some words are plainly in, if that is not the ``usual`` one."""
    detector, usual = _detector(), "ms" if usual == "id" else usual  # it does not part these two
    if detector is None:
        return rough_language(text, usual)
    if detector.detect(text) == usual:
        return None
    if usual == "zh" and len(_KANA.findall(text)) > 1:
        return "ja"
    scores: dict[str, float] = detector.detect_details(text).scores
    is_latin, words = text.isascii() or not _OTHER_SCRIPT.search(text), text.split()
    rivals = {
        code: score + ENGLISH_BONUS * (code == "en") - RARER * (code not in LANGUAGES)
        for code, score in scores.items()
        if code != usual and not (is_latin and code in NOT_LATIN)
    }
    if not rivals:
        return None
    best = max(rivals, key=rivals.__getitem__)
    score, own = rivals[best], scores.get(usual, 0)
    is_other_script = (best in NOT_LATIN) != (usual in NOT_LATIN)
    is_long = len(words) > 1 and len(text) >= SHORTEST
    if is_other_script and (is_long or not is_latin) and score >= max(SCRIPT_SCORE, 2 * own):
        return best
    if not is_long:
        return None
    least, lead = EVIDENCE[max(size for size in EVIDENCE if size <= len(words))]
    lower = [word for word in words if word.islower()]
    is_name = len(words) - len(lower) > 1 and all(len(word) <= 3 for word in lower)
    if is_name and best != "de" and not text.isupper():  # German nouns all have capitals
        least = NAME_SCORE
    if score >= least and score - own >= lead:
        return best
    is_prose = len(words) >= UNKNOWN_WORDS and 2 * len(lower) > len(words)
    return OTHER if is_prose and own < min(UNKNOWN_SCORE, score - lead) else None


def foreign_rows(corpus: "Corpus") -> dict[str, Ints]:
    """The rows of each language other than the corpus's own, the commonest language first."""
    if corpus.language not in NAMES or corpus.language == OTHER:
        return {}  # the detector would take it for its nearest neighbour
    rows = np.flatnonzero(~plainly_usual(corpus) & (np.diff(corpus.offsets) > 0))
    distinct = pc.dictionary_encode(running_words(corpus, rows))
    texts = np.asarray(distinct.dictionary).tolist()
    found = [other_language(text, corpus.language) for text in texts]
    told = pc.dictionary_encode(pa.array(found, pa.string())).take(distinct.indices)
    numbers = told.indices.fill_null(-1).to_numpy()
    groups = {code: rows[numbers == at] for at, code in enumerate(told.dictionary.to_pylist())}
    return dict(sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])))


def plainly_usual(corpus: "Corpus") -> Bools:
    """Whether each row's stop words show it to be in the corpus's language."""
    votes, ids = _votes(corpus)[corpus.fold], corpus.ids
    plain = np.zeros(len(corpus), bool)
    rows = np.flatnonzero(np.diff(corpus.offsets))
    at, ends, total = corpus.offsets[rows], corpus.offsets[rows + 1], np.zeros(len(rows), np.int8)
    for words in ROUNDS:
        highest = total.copy()
        for _ in range(words):
            total += votes.take(ids.take(at, mode="clip")) * (at < ends)
            np.maximum(highest, total, out=highest)
            at += 1
        done = (highest >= SETTLED) | (at >= ends)
        plain[rows[done & ((highest >= SETTLED) | (total >= LIKELY))]] = True
        left = np.flatnonzero(~done)
        if not len(left):
            break
        rows, at, ends, total = rows[left], at[left], ends[left], total[left]
    return plain


def _votes(corpus: "Corpus") -> NDArray[np.int8]:
    """What each word says for the corpus's language, or against it."""
    listed, votes, strange_letter = _stop_word_votes(corpus.language)
    words = corpus.word_array
    found: NDArray[np.int8] = votes[pc.index_in(words, listed).fill_null(-1).to_numpy()]
    unusual = np.flatnonzero(~np.asarray(pc.string_is_ascii(words)) & (corpus.kinds == WORD))
    found[unusual[matching(words.take(unusual), strange_letter)]] = -LIKELY
    return found


@cache
def _stop_word_votes(language: str) -> tuple[pa.Array, NDArray[np.int8], str]:
    """Stop words, their votes with a last one of 0, and RE2 for a letter of another alphabet."""
    own = stop_words(language)
    others = any_stop_words(NAMES.keys() - {language})
    # Very short words are shared with languages that have no list here.
    votes = {word: 1 if len(word) < 3 else LIKELY for word in own - others}
    votes |= dict.fromkeys(others - own, -1)
    letters = "".join(sorted(filter(str.isalpha, set("".join(own)))))
    strange = rf"[^\PLa-z{letters}]" if language not in NOT_LATIN else r"[^\s\S]"
    return pa.array(votes, pa.large_string()), np.array([*votes.values(), 0], np.int8), strange


def running_words(corpus: "Corpus", rows: Ints) -> pa.Array:
    """The first words of some rows as they are written, without links, handles or figures."""
    lengths = np.minimum(np.diff(corpus.offsets)[rows], WORDS_READ)
    ids = corpus.ids[ranges(corpus.offsets[rows], lengths)]
    spellings = corpus.spelling_array
    usable = corpus.kinds[corpus.fold] == WORD
    unusual = usable & ~np.asarray(pc.ascii_is_alpha(spellings))
    usable[unusual] = ~matching(spellings.filter(unusual), r"\d")
    is_word = usable[ids]
    bounds = offsets_of(is_word)[offsets_of(lengths)]
    words = pa.LargeListArray.from_arrays(bounds, spellings.take(ids[is_word]))
    return pc.binary_join(words, pa.scalar(" ", pa.large_string()))
