"""The stems or lemmas of many words at once, worked out once for each word of a corpus."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Ints, blocks
from termlens.core.progress import report
from termlens.text import porter2
from termlens.text.caching import per_vocabulary
from termlens.text.corpus import Corpus
from termlens.text.languages import LONGEST_WORD, reducer


def stems_of(forms: pa.Array, language: str, lemmas: bool = False) -> pa.Array:
    """What ``languages.reducer`` gives for each of some folded words or phrases."""
    regular = np.zeros(len(forms), bool)
    if language == "en" and not lemmas:
        regular = porter2.is_regular(forms) & (np.asarray(pc.binary_length(forms)) <= LONGEST_WORD)
    reduce, rest = reducer(language, lemmas), forms.filter(~regular)
    reduced: list[str] = []
    for part in blocks(len(rest), 20_000):
        report("Stemming…", part.start / max(len(rest), 1))
        reduced += map(reduce, rest[part].to_pylist())
    stems = pc.replace_with_mask(forms, ~regular, pa.array(reduced, forms.type))
    if not regular.any():
        return stems
    return pc.replace_with_mask(stems, regular, porter2.stems(forms.filter(regular)))


def word_stems(corpus: Corpus, words: Ints, lemmas: bool = False) -> pa.Array:
    """The same for some ids of a corpus's words."""
    known = _known(corpus)
    stems = known.get(lemmas) or pa.nulls(len(corpus.kinds), pa.large_string())
    lacking = np.zeros(len(stems), bool)
    lacking[words] = np.asarray(stems.is_null())[words]
    if lacking.any():
        found = stems_of(corpus.word_array.filter(lacking), corpus.language, lemmas)
        stems = known[lemmas] = pc.replace_with_mask(stems, lacking, found)
    return stems.take(words)


@per_vocabulary
def _known(corpus: Corpus) -> dict[bool, pa.Array]:
    """The stems and the lemmas found so far, with a null for every other word."""
    return {}
