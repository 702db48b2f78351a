"""Short phrases from the answers that could name a theme, such as "gate agent"."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from termlens.coding.drafting import is_subject
from termlens.coding.proposals.sample import Sample
from termlens.coding.prototypes import LEAST_ANSWERS
from termlens.core.arrays import Bools, Floats, Ints, offsets_of, ranges
from termlens.text.corpus import Corpus
from termlens.text.counts import TermCounts
from termlens.text.tokens import CLAUSE

# With no tagger, a noun is a word that often comes soon after one of these and ends a run of terms.
_DETERMINERS = {
    "en": "a an the my our your their his her its this these those any some no another",
    "de": "der die das den dem des ein eine einen einem einer mein meine meinen kein keine",
    "es": "el la los las un una mi mis su sus del al este esta",
    "fr": "le la les l' un une des du mon ma mes son sa ses ce cette",
    "it": "il lo la i gli le l' un uno una del della mio mia",
    "nl": "de het een mijn deze geen",
    "pt": "o a os as um uma do da meu minha",
}
NOUN_SHARE = 0.25  # of a word's uses


@dataclass(frozen=True, eq=False)
class Phrases:
    """``present`` is pieces by phrases. ``nouns`` says how surely each names a thing, 0 to 1."""

    texts: list[str]
    present: sparse.csr_array
    nouns: Floats
    lengths: Ints


def find_phrases(counts: TermCounts, sample: Sample) -> Phrases:
    """Runs of one to three subject words that several answers use, as most often written."""
    corpus, lengths = counts.corpus, sample.stops - sample.starts
    positions = ranges(sample.starts, lengths)
    pieces = np.repeat(np.arange(len(sample)), lengths)
    words = corpus.words_at(positions)
    subject = _subject_tokens(counts, positions)
    runs_on = corpus.marks[positions] & CLAUSE == 0
    runs_on[offsets_of(lengths)[1:] - 1] = False
    joins = runs_on & subject & np.roll(subject, -1)
    determiner = determiners(corpus)[words] & runs_on
    # A bare answer, such as "price", names a thing too.
    led = np.roll(determiner, 1) | (lengths[pieces] <= 2) | (corpus.language not in _DETERMINERS)
    led |= np.roll(led & joins, 1)
    noun = np.bincount(words, led & ~joins) / np.bincount(words).clip(min=1)
    cased = ~np.roll(runs_on, 1)  # a capital here says nothing
    texts: list[str] = []
    columns, nouns, sizes = [], [], []
    starts = subject
    for size in (1, 2, 3):
        at = np.flatnonzero(starts)
        keys = np.zeros(len(at), np.int64)
        for step in range(size):
            keys = np.unique(keys * len(corpus.kinds) + words[at + step], return_inverse=True)[1]
        width = keys.max(initial=-1) + 1
        present = sparse.csc_array((np.ones(len(at)), (pieces[at], keys)), (len(sample), width)) > 0
        # Several words must be in different answers, or they would quote one.
        varied = (size == 1) | (present.sum(axis=0) >= LEAST_ANSWERS - 1)
        common = np.flatnonzero((sample.weights @ present >= LEAST_ANSWERS) & varied)
        example = at[np.unique(keys, return_index=True)[1]][common]
        whole = np.bincount(keys, ~joins[at + size - 1], width) / np.bincount(keys, None, width)
        columns.append(present[:, common])
        nouns.append(np.minimum(noun[words[example + size - 1]] / NOUN_SHARE, 1))
        nouns[-1] *= np.minimum(2 * whole[common], 1)
        sizes.append(np.full(len(common), size))
        spelled = _usual_spellings(counts, positions[~cased], words[example[:, None] + range(size)])
        texts += map(" ".join, spelled)
        starts = starts & np.roll(joins, 1 - size)
    present = sparse.hstack(columns, format="csr", dtype=np.float32)
    return Phrases(texts, present, np.concatenate(nouns), np.concatenate(sizes))


def determiners(corpus: Corpus) -> Bools:
    """Which of the corpus's words are articles, possessives and the like."""
    listed = pa.array(_DETERMINERS.get(corpus.language, "").split(), pa.large_string())
    return np.asarray(pc.is_in(corpus.word_array, listed))


def _subject_tokens(counts: TermCounts, positions: Ints) -> Bools:
    """Which tokens are part of a term that names a subject, under the user's word lists."""
    found = counts.cleaned
    if not len(found.ids):
        return np.zeros(len(positions), bool)
    at = np.searchsorted(found.first, positions, "right") - 1
    inside = (at >= 0) & (positions <= found.last[at])
    subject: Bools = inside & np.append(is_subject(counts), False)[found.ids[at]]
    return subject


def _usual_spellings(counts: TermCounts, positions: Ints, words: Ints) -> list[list[str]]:
    """Words in lower case, but for those that nearly always have capitals at some tokens."""
    corpus = counts.corpus
    used, times = np.unique(corpus.ids[positions], return_counts=True)
    totals = np.bincount(corpus.fold[used], times, len(corpus.kinds))
    usual = used[times > 0.7 * totals[corpus.fold[used]]]
    spellings = corpus.words.copy()
    spellings[corpus.fold[usual]] = corpus.spellings[usual]
    spelled: list[list[str]] = spellings[words].tolist()
    return spelled
