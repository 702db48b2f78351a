"""Documents as passages: a short one whole, and a long one a sentence or so at a time."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Ints, offsets_of, ranges
from termlens.text import tokens
from termlens.text.caching import per_corpus
from termlens.text.corpus import Corpus

WHOLE_WORDS = 32  # a document no longer than this is one passage
LEAST_WORDS = 5  # a shorter sentence joins its neighbour
MOST_WORDS = 60  # a longer one is cut into equal parts

_PUNCTUATION = {tokens.CLAUSE: ",", tokens.SENTENCE: ".", tokens.EXCLAIM: "!", tokens.QUESTION: "?"}


@dataclass(frozen=True, eq=False)
class Passages:
    """Passage ``p`` is tokens ``bounds[p]:bounds[p + 1]`` of the corpus, in document ``rows[p]``.

    Document ``d`` has passages ``offsets[d]:offsets[d + 1]``, and none if it has no tokens.
    """

    bounds: Ints
    offsets: Ints
    rows: Ints

    def __len__(self) -> int:
        return len(self.rows)

    def lengths(self, at: Ints) -> Ints:
        lengths: Ints = self.bounds[at + 1] - self.bounds[at]
        return lengths

    def of(self, rows: Ints) -> Ints:
        """The passages of some documents, in the order of those."""
        return ranges(self.offsets[rows], self.offsets[rows + 1] - self.offsets[rows])


@per_corpus
def passages_of(corpus: Corpus) -> Passages:
    """A document is cut in the same way whatever other documents there are."""
    starts, lengths = corpus.sentences[:-1].astype(np.int64), np.diff(corpus.sentences)
    rows = np.searchsorted(corpus.offsets, starts, "right") - 1
    before, after = starts - corpus.offsets[rows], corpus.offsets[rows + 1] - starts
    # A run of short sentences is still cut now and then.
    follows_enough = (np.roll(lengths, 1) >= LEAST_WORDS) | (
        before // WHOLE_WORDS > np.roll(before, 1) // WHOLE_WORDS
    )
    opens = (before + after > WHOLE_WORDS) & follows_enough & (after >= LEAST_WORDS)
    starts = starts[opens | (before == 0)]
    lengths = np.diff(starts, append=len(corpus.ids))
    parts = -(-lengths // MOST_WORDS)
    steps = ranges(np.zeros_like(parts), parts) * np.repeat(lengths, parts)
    starts = np.repeat(starts, parts) + steps // np.repeat(parts, parts)
    offsets = np.searchsorted(starts, corpus.offsets)
    rows = np.repeat(np.arange(len(corpus)), np.diff(offsets))
    return Passages(np.append(starts, len(corpus.ids)), offsets, rows)


@per_corpus
def subject_words(corpus: Corpus) -> Bools:
    """Which of the corpus's words the model reads: all but links, handles and private details."""
    handles = np.asarray(pc.starts_with(corpus.word_array, "@"))
    read: Bools = ~handles & ~np.isin(corpus.kinds, [tokens.LINK, tokens.PRIVATE])
    return read


def passage_texts(corpus: Corpus, at: Ints, without: Ints | None = None) -> pa.Array:
    """Some passages written out from their tokens, so with nothing that the corpus leaves out.

    ``without`` has the ids of further words to leave out.
    """
    passages = passages_of(corpus)
    return span_texts(corpus, passages.bounds[at], passages.lengths(at), without)


def span_texts(
    corpus: Corpus, starts: Ints, lengths: Ints, without: Ints | None = None
) -> pa.Array:
    """As ``passage_texts``, for any runs of tokens."""
    positions = ranges(starts, lengths)
    ids = corpus.words_at(positions)
    kept = subject_words(corpus)[ids] & ~np.isin(ids, [] if without is None else without)
    positions, offsets = positions[kept], offsets_of(kept)[offsets_of(lengths)]
    endings = np.full(256, "", object)
    for flag, ending in _PUNCTUATION.items():
        endings[np.arange(256) & flag != 0] = ending
    nothing, space = (pa.scalar(text, pa.large_string()) for text in ("", " "))
    words = pc.binary_join_element_wise(
        corpus.spelling_array.take(corpus.ids[positions]),
        pa.array(endings, pa.large_string()).take(corpus.marks[positions]),
        nothing,
    )
    return pc.binary_join(pa.LargeListArray.from_arrays(offsets, words), space)
