"""The form of an answer's key: ``id:hash``, or the hash of its text alone."""

from collections.abc import Callable, Sequence
from hashlib import blake2b
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from termlens.coding.codeframe import HASH_LENGTH, Decision
from termlens.core.arrays import Bools, Ints, blocks
from termlens.text.strings import as_strings

HASHED_AT_ONCE = 10_000


def hash_texts(texts: pa.Array) -> pa.Array:
    digests: list[str] = []
    start = blake2b(digest_size=HASH_LENGTH // 2).copy
    for part in blocks(len(texts), HASHED_AT_ONCE):
        for text in np.asarray(pc.utf8_trim_whitespace(texts[part]).cast(pa.large_binary())):
            (hashed := start()).update(text)
            digests.append(hashed.hexdigest())
    return pa.array(digests, pa.large_string())


def with_id(key: str, new_id: Callable[[str], str]) -> str:
    """A key with another id in place of its own, if it has one."""
    old, _, text = key.rpartition(":")
    return f"{new_id(old)}:{text}" if old else key


def id_labels(ids: "pd.Series[Any]") -> pa.Array:
    """Ids as keys have them; "" for a row with none."""
    return as_strings(ids.astype("string") if ids.dtype.kind in "iu" else ids)


def stored_keys(decisions: Sequence[Decision]) -> tuple[pa.Array, Ints]:
    """Every key and the decision that holds it, and then an entry for -1."""
    listed = [*chain.from_iterable(way.answers for way in decisions), None]
    keys = pa.array(listed, pa.large_string())
    sizes = [len(way.answers) for way in decisions]
    ways = np.append(np.repeat(np.arange(len(sizes)), sizes), -1)
    return keys, ways


def with_ids(keys: pa.Array) -> Bools:
    return np.asarray(pc.greater(pc.binary_length(keys), HASH_LENGTH).fill_null(False))


def join_keys(ids: "pd.Series[Any]", hashes: pa.Array) -> pa.Array:
    labels = id_labels(ids)
    joined = pc.binary_join_element_wise(labels, hashes, pa.scalar(":", pa.large_string()))
    return pc.if_else(pc.equal(labels, ""), hashes, joined)


def hashes_in(keys: pa.Array) -> pa.Array:
    return pc.utf8_slice_codeunits(keys, -HASH_LENGTH)


def places_in(values: pa.Array, among: pa.Array) -> Ints:
    """Where each value first stands among some others, or -1."""
    places: Ints = pc.index_in(values, among).fill_null(-1).to_numpy().astype(np.int64)
    return places
