"""Passages that a person marked as examples of a code, or as not that code.

A mark is the hash of the answer's text and the passage's place in it, so it holds no words.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.coding.answers import AnswerKeys
from termlens.coding.codeframe import Book, Codeframe, Example
from termlens.core.arrays import Bools, Ints
from termlens.text.meaning.passages import passages_of


class Marks(NamedTuple):
    """For each example found among some answers: its passage, its code's place, and its verdict."""

    passages: Ints
    codes: Ints
    applies: Bools


def with_example(
    codebook: Book, keys: AnswerKeys, name: str, passage: int, applies: bool | None
) -> Book:
    """Mark one of ``passages_of(keys.corpus)`` as an example or not, or with None unmark it."""
    code, passages = codebook.code(name), passages_of(keys.corpus)
    row = int(passages.rows[passage])
    where = keys.hashes[row].as_py(), int(passage - passages.offsets[row])
    examples = [each for each in code.examples if (each.answer, each.passage) != where]
    examples += [] if applies is None else [Example(*where, applies)]
    marked = replace(code, examples=tuple(examples))
    codes = tuple(marked if each is code else each for each in codebook.codes)
    return replace(codebook, codes=codes)


def find_marks(codebook: Codeframe, keys: AnswerKeys) -> Marks:
    """Where answers share a text, the first one stands for all."""
    every = [(at, each) for at, code in enumerate(codebook.codes) for each in code.examples]
    if not every:
        return Marks(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0, bool))
    answers = pa.array([each.answer for _, each in every], pa.large_string())
    candidates = np.flatnonzero(pc.is_in(keys.hashes, answers))
    found = pc.index_in(answers, keys.hashes.take(candidates)).fill_null(-1).to_numpy()
    rows, offsets = np.append(candidates, -1)[found], passages_of(keys.corpus).offsets
    codes, places, applies = np.array([(at, e.passage, e.applies) for at, e in every], np.int64).T
    kept = (rows >= 0) & (places < offsets[rows + 1] - offsets[rows])
    return Marks((offsets[rows] + places)[kept], codes[kept], applies[kept] > 0)
