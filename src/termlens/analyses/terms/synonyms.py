"""Terms and features that mean much the same, for a person to merge."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from termlens.core.progress import report
from termlens.engine.cache import Snapshot, derived
from termlens.engine.meaning import reading
from termlens.text.cleaning import MERGED
from termlens.text.meaning.likeness import synonyms

MOST_COMPARED = 1_000  # the commonest
MOST_GROUPS = 60


class Synonyms(TypedDict):
    """``groups`` is None while meaning is off. The commonest of each comes first."""

    groups: list[list[str]] | None


def suggested_synonyms(now: Snapshot, terms: Sequence[str]) -> Synonyms:
    """``terms`` has the commonest first."""
    return {"groups": _groups(now, tuple(terms[:MOST_COMPARED]))}


@derived
def _groups(now: Snapshot, terms: tuple[str, ...]) -> list[list[str]] | None:
    if (read := reading(now)) is None:
        return None
    report("Looking for synonyms…")
    written = {term: term.replace(MERGED, "") for term in terms}
    # Numbers are all alike to a model, and so are a phrase and its own words.
    kept = [term for term in terms if len(written[term]) > 1 and written[term].isalpha()]
    words = [written[term] for term in kept]
    entries = [now.state.lexicon.entry(word) for word in words]
    signs = np.sign([each[1] or 0 if each and each[0] == "sentiment" else 0 for each in entries])
    groups = synonyms(read.encoder, words, signs)[:MOST_GROUPS]
    return [[kept[at] for at in group] for group in groups]
