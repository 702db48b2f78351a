"""Remember what was worked out from a corpus for as long as the corpus lives."""

from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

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
