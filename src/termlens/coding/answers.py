"""Keys that tie a person's decision to an answer, wherever its row moves."""

from collections.abc import Sequence
from functools import cached_property
from hashlib import blake2b
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.coding.codeframe import Decision
from termlens.core.arrays import Ints, blocks
from termlens.core.inputs import align
from termlens.text.corpus import Corpus, Texts, as_corpus, as_strings

DIGEST_BYTES = 8
HASHED_AT_ONCE = 10_000


class AnswerKeys:
    """Each answer's key: ``id:hash``, or the hash of its text alone where it has no id.

    So answers with the same text and no id share their decisions. Hashing waits until needed.
    """

    def __init__(self, corpus: Corpus, ids: Any = None) -> None:
        self.corpus = corpus
        self.ids = None if ids is None else align(ids, corpus.pairing, "ids")

    @cached_property
    def hashes(self) -> pa.Array:
        digests: list[str] = []
        for part in blocks(len(self.corpus), HASHED_AT_ONCE):
            texts = pc.utf8_trim_whitespace(self.corpus.texts[part]).cast(pa.large_binary())
            digests += [
                blake2b(text, digest_size=DIGEST_BYTES).hexdigest() for text in np.asarray(texts)
            ]
        return pa.array(digests, pa.large_string())

    @cached_property
    def keys(self) -> pa.Array:
        if self.ids is None:
            return self.hashes
        ids = as_strings(self.ids.astype("string") if self.ids.dtype.kind in "iu" else self.ids)
        joined = pc.binary_join_element_wise(ids, self.hashes, pa.scalar(":", pa.large_string()))
        return pc.if_else(pc.equal(ids, ""), self.hashes, joined)

    def of(self, rows: Ints | Sequence[int]) -> list[str]:
        keys: list[str] = self.keys.take(np.asarray(rows, np.intp)).to_pylist()
        return keys

    def deciding(self, row: int, decisions: Sequence[Decision]) -> list[str]:
        """The keys to edit for a row: its own, or those it inherits a decision from in ``find``."""
        own, digest = self.keys[row].as_py(), self.hashes[row].as_py()
        alike = [key for way in decisions for key in way.answers if key.endswith(digest)]
        if not alike or own in alike or self.find(decisions)[row] < 0:
            return [own]
        return alike if self.ids is None else [digest]

    def find(self, decisions: Sequence[Decision]) -> Ints:
        """Which of ``decisions`` each answer falls under, or -1.

        A decision made before an id column was chosen still holds by its text. One made with an
        id holds by its text while no id column is chosen, unless that text was decided two ways.
        """
        if not decisions:
            return np.full(len(self.corpus), -1)
        known = {key: number for number, way in enumerate(decisions) for key in way.answers}
        if self.ids is None:
            by_text: dict[str, int] = {}
            for key, number in known.items():
                digest = key[-2 * DIGEST_BYTES :]
                by_text[digest] = number if by_text.get(digest, number) == number else -1
            known = by_text | known
        listed = pa.array(list(known), pa.large_string())
        at = pc.index_in(self.keys, listed)
        if self.ids is not None:
            at = pc.coalesce(at, pc.index_in(self.hashes, listed))
        found: Ints = np.array([*known.values(), -1])[at.fill_null(-1).to_numpy()]
        return found


def answer_keys(texts: Texts, ids: Any = None) -> list[str]:
    """The key of each answer, as ``Codebook.decide`` takes them."""
    keys: list[str] = AnswerKeys(as_corpus(texts), ids).keys.to_pylist()
    return keys
