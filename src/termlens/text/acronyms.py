"""Stop words that are names when written in capitals, such as "IT" and "US"."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Ints
from termlens.text.caching import per_corpus
from termlens.text.corpus import Corpus
from termlens.text.matching import positions_of
from termlens.text.strings import matching

# Other words in capitals are nearly always stressed: "it is SO good".
ACRONYMS = {
    "de": "MIT",
    "en": "IT US WHO",
    "es": "ESO",
    "fr": "AI CE SA",
    "it": "AD AI",
    "nl": "OM",
    "pt": "EU OS",
    "ro": "AI SA",
    "ru": "ПО",
}
# These are names only after such words: "in the OR", but not "size up OR down".
_WITH_CUE = "OR AS AM AT BE DO HE IN IS ME ON OF TO UP"
_CUES = ("the", "a", "an", "our", "my", "your", "their")
_SHOUTED = r"^[\p{Lu}'’-]*[AEIOUYÀ-ÞАЕИОУЫЭЮЯ][\p{Lu}'’-]*$"  # with no vowel, it is an acronym too


def acronym_words(language: str) -> list[str]:
    """The folded words that are acronyms wherever they stand in capitals among other text."""
    return ACRONYMS.get(language, "").lower().split()


def acronym_spellings(language: str) -> dict[str, str]:
    """Each folded word that may be such an acronym, with the acronym as it is typed."""
    typed = ACRONYMS.get(language, "").split() + _WITH_CUE.split() * (language == "en")
    return {each.lower(): each for each in typed}


def in_capitals(corpus: Corpus, acronym: str) -> Ints:
    """The tokens that have an acronym in capitals, alone or as in "US-based" and "IT's"."""
    return positions_of(corpus.ids, matching(corpus.spelling_array, rf"(^|\PL){acronym}($|\PL)"))


@per_corpus
def acronyms(corpus: Corpus) -> Ints:
    """The tokens that are such acronyms. One beside a word in capitals is being shouted."""
    listed = _spelled(corpus, ACRONYMS.get(corpus.language, ""))
    with_cue = _spelled(corpus, _WITH_CUE if corpus.language == "en" else "")
    at = (
        positions_of(corpus.ids, listed | with_cue) if (listed | with_cue).any() else corpus.ids[:0]
    )

    def is_shouted(beside: Ints, gap: Ints) -> Bools:
        spellings = corpus.spelling_array.take(corpus.ids[beside])
        shouted: Bools = ~listed[corpus.ids[beside]] & (corpus.marks[gap] == 0)
        shouted &= np.asarray(pc.utf8_is_upper(spellings))
        shouted &= np.asarray(pc.utf8_length(spellings)) > 1
        shouted[shouted] = matching(spellings.filter(shouted), _SHOUTED)
        return shouted

    cues = [corpus.word_id(word) for word in _CUES]
    is_cued = np.isin(corpus.words_at(at - 1), cues) & (corpus.marks[at - 1] == 0)
    at = at[listed[corpus.ids[at]] | is_cued]
    beside = np.append(at - 1, np.minimum(at + 1, len(corpus.ids) - 1))
    found: Ints = at[~is_shouted(beside, np.append(at - 1, at)).reshape(2, -1).any(axis=0)]
    return found


def _spelled(corpus: Corpus, spellings: str) -> Bools:
    wanted = pa.array(spellings.split(), pa.large_string())
    return np.asarray(pc.is_in(corpus.spelling_array, wanted))
