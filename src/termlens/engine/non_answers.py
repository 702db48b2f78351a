"""The explorer's non-answers: which rows they are, and what those rows say."""

from dataclasses import dataclass

import pyarrow.compute as pc

from termlens.core.arrays import Bools
from termlens.engine.basics import corpus
from termlens.engine.cache import Snapshot, derived
from termlens.engine.filters import Filter

SHOWN_WORDINGS, LONGEST_WORDING = 100, 80


@dataclass(frozen=True)
class IsNonAnswer(Filter):
    LABEL = "non-answers"
    LISTS_NON_ANSWERS = True

    def mask(self, now: Snapshot) -> Bools:
        return corpus(now).is_non_answer


@derived
def wordings(now: Snapshot) -> list[tuple[str, int]]:
    """The commonest non-answers, whatever their case or last punctuation, and their counts."""
    texts = corpus(now)
    written = pc.utf8_lower(pc.utf8_trim(texts.texts.filter(texts.is_non_answer), " \t\r\n.!"))
    counts = pc.utf8_slice_codeunits(written, 0, LONGEST_WORDING).to_pandas().value_counts()
    return [(text, int(count)) for text, count in counts.head(SHOWN_WORDINGS).items()]


def non_answer_notes(now: Snapshot) -> list[str]:
    """A sentence for the reader, if there are any."""
    apart = corpus(now).is_non_answer.sum()
    return [f"Non-answers, such as “No comment”, are counted apart: {apart:,}."] if apart else []
