"""Remember what was worked out from a corpus for as long as the corpus lives."""

from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary, finalize

from termlens.text.corpus import Corpus

Result = TypeVar("Result")


def per_corpus(work: Callable[[Corpus], Result]) -> Callable[[Corpus], Result]:
    """``work``, done once for each corpus. Its result must not refer to the corpus."""
    known: WeakKeyDictionary[Corpus, Result] = WeakKeyDictionary()

    def remembered(corpus: Corpus) -> Result:
        if corpus not in known:
            known[corpus] = work(corpus)
        return known[corpus]

    return remembered


def per_vocabulary(work: Callable[[Corpus], Result]) -> Callable[[Corpus], Result]:
    """As ``per_corpus``, for work that reads only the words, which parts of a corpus share."""
    known: dict[int, Result] = {}

    def remembered(corpus: Corpus) -> Result:
        if (key := id(corpus.kinds)) not in known:
            known[key] = work(corpus)
            finalize(corpus.kinds, known.pop, key, None)
        return known[key]

    return remembered
