"""What the rules need to know about each token that no edit of the lexicon can change.

It is worked out once for a corpus and a built-in, so that rescoring a sentence looks nothing up.
"""

import numpy as np
from numpy.typing import NDArray

from termlens.core.arrays import Bools, Ints, flagged, in_parallel, offsets_of, ranges, row_blocks
from termlens.sentiment.digests import number_rows
from termlens.sentiment.forms import TermIndex
from termlens.sentiment.word_types import word_types_of
from termlens.sentiment.wordlists import cue_bits
from termlens.text.caching import per_corpus
from termlens.text.corpus import Corpus
from termlens.text.trie import Matches

# Cue lists that are searched for together.
FAMILIES = (
    "and contrast concession clause_opener",
    "too wish would would_have modal than while if hope earlier topic not_only enough more "
    "gone denies_good denies_bad outdone request thanks unresolved concord",
    "more_is_good more_is_bad price big_is_good big_is_bad owed",
)
FINDABLE = " ".join(FAMILIES)
# The low bits of a class say that no punctuation parts the token from the next, or the previous.
RUNS_ON, CARRIES_ON, JOINS = 1, 2, 4
# For each join, whether each value of the low bits has it: four flags in one number.
_HAVING_JOIN = [(np.arange(JOINS) & join == join).view(np.uint32)[0] for join in range(JOINS)]
INDEXES_KEPT = 2  # for each corpus


class TokenClasses:
    """A class for each token, which those with the same cues, shape and ``JOINS`` share.

    A token has the cues of its word and of any expression that it is in. ``blank`` is the class
    of a block's padding. ``expressions`` are the built-in's terms of several words, in order and
    perhaps overlapping, with ``which`` as the entry. No class before ``first_findable`` is in any
    of the ``FAMILIES``. Each sentence's expressions lie between ``expression_offsets``.
    """

    def __init__(self, corpus: Corpus, index: TermIndex) -> None:
        types = word_types_of(corpus)
        numbers, examples = number_rows([types.cues, types.neighbours, types.shape])
        is_findable = types.cues[examples] & cue_bits(FINDABLE) != 0
        order = np.argsort(is_findable, kind="stable")
        numbers, examples = np.argsort(order).take(numbers), examples[order]
        self.first_findable = int(np.count_nonzero(~is_findable)) * JOINS
        of_spelling = (numbers * JOINS).astype(_class_type(len(examples)))
        classes, words = np.empty(len(corpus.ids), of_spelling.dtype), types.numbers(index)

        def read(sentences: slice) -> tuple[Matches, Ints, Ints, NDArray[np.uint64]]:
            bounds = corpus.sentences[sentences.start : sentences.stop + 1]
            start, stop = bounds[0], bounds[-1]
            ids, marks = corpus.ids[start:stop].astype(np.intp), corpus.marks[start:stop]
            own = of_spelling.take(ids, out=classes[start:stop], mode="wrap")
            unmarked = (marks == 0).view(np.uint8)
            own += unmarked
            own[1:] += unmarked[:-1] * np.uint8(CARRIES_ON)
            found = index.find(words.take(ids), marks)
            found = found._replace(starts=found.starts + start)
            terms = _terms(found, index)
            return terms, np.diff(terms.starts.searchsorted(bounds)), *_cued_tokens(found, index)

        parts = in_parallel(read, row_blocks(corpus.sentences))
        terms, counts, at, cues = zip(*parts, strict=True)
        self.expression_offsets = offsets_of(np.concatenate(counts)).astype(np.int32)
        self.expressions, self.blank = Matches.join(list(terms)), int(of_spelling[-1])
        tokens, added = np.concatenate(at), np.concatenate(cues)
        plain, joins = np.divmod(classes.take(tokens), JOINS)
        numbers, cued = number_rows([plain, added])
        self.of_token = classes.astype(_class_type(len(examples) + len(cued)), copy=False)
        self.of_token[tokens] = (numbers + len(examples)) * JOINS + joins
        spelling = np.append(examples, examples.take(plain.take(cued)))
        self._cues, self._neighbours = types.cues[spelling], types.neighbours[spelling]
        self._cues[len(examples) :] |= added.take(cued)
        self.shape: NDArray[np.uint8] = types.shape[spelling].repeat(JOINS)
        self._listed: dict[tuple[str, int], Bools] = {}
        self._answers: dict[object, NDArray[np.uint8]] = {}

    def answers_of(self, search: object) -> NDArray[np.uint8]:
        """A number for each sentence, at first 0, where a search among the classes is recorded."""
        if search not in self._answers:
            self._answers.setdefault(search, np.zeros(len(self.expression_offsets), np.uint8))
        return self._answers[search]

    def listed(self, lists: str, join: int = 0) -> Bools:
        """Whether each class is in some cue lists, and has any ``join`` that is given."""
        if (found := self._listed.get((lists, join))) is None:
            flags = self._cues & cue_bits(lists) | self._neighbours & cue_bits(lists, "neighbours")
            found = ((flags != 0) * _HAVING_JOIN[join]).view(bool)
            self._listed[lists, join] = found
        return found


def _class_type(size: int) -> np.dtype[np.unsignedinteger]:
    return np.promote_types(np.min_scalar_type(size * JOINS), np.uint16)


def _terms(found: Matches, index: TermIndex) -> Matches:
    found = index.terms_among(found)
    found = found.take(np.argsort(found.starts, kind="stable"))
    return Matches._make(column.astype(np.int32) for column in found)


def _cued_tokens(found: Matches, index: TermIndex) -> tuple[Ints, NDArray[np.uint64]]:
    """The tokens in cues of several words, and the flags of the lists that have those."""
    found = found.take(flagged(index.cues.take(found.which) != 0))
    tokens = ranges(found.starts, found.lengths)
    order = np.argsort(tokens, kind="stable")
    tokens, cues = tokens.take(order), index.cues.take(found.which).repeat(found.lengths)
    firsts = flagged(np.diff(tokens, prepend=-1) != 0)
    return tokens.take(firsts), np.bitwise_or.reduceat(cues.take(order), firsts)


@per_corpus
def _recent(corpus: Corpus) -> list[tuple[TermIndex, TokenClasses]]:
    return []


def token_classes_of(corpus: Corpus, index: TermIndex) -> TokenClasses:
    recent = _recent(corpus)
    classes = next((each for own, each in recent if own is index), None)
    if classes is None:
        classes = TokenClasses(corpus, index)
        recent[:] = [(index, classes), *recent][:INDEXES_KEPT]
    return classes
