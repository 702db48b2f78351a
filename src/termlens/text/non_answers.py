"""Answers that say only that there is no answer, such as "None" and "No comment, thanks".

A language's file has its non-answers, an empty line, and the fillers that may stand around them.
"""

from functools import cache, lru_cache
from importlib import resources
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Ints, offsets_of, ranges
from termlens.text.languages import LANGUAGES
from termlens.text.rules import check_strings
from termlens.text.tokens import words_of

NonAnswers: TypeAlias = Literal["default"] | tuple[str, ...]
Phrases: TypeAlias = frozenset[tuple[str, ...]]

LONGEST_ANSWER = 12  # words, unless an entry has more
MOST_ENTRIES = 10_000


def check_non_answers(given: object) -> NonAnswers:
    if isinstance(given, str) and given == "default":
        return "default"
    entries = check_strings("non_answers", given)
    if len(entries) > MOST_ENTRIES:
        raise ValueError(f"non_answers has over {MOST_ENTRIES:,} entries, the limit. Shorten it.")
    return entries


def listed(entries: NonAnswers, language: str) -> tuple[str, ...]:
    """The entries, with "default" spelled out."""
    return _built_in(language)[0] if entries == "default" else entries


def find_non_answers(
    entries: NonAnswers, language: str, words: pa.Array, fold: Ints, ids: Ints, offsets: Ints
) -> Bools:
    """Whether each document of a stream is made wholly of entries, with or without fillers."""
    found = np.zeros(len(offsets) - 1, bool)
    answers = _parsed(listed(entries, language), language)
    fillers = _parsed(_built_in(language)[1], language)
    if not answers:
        return found
    used = pa.array({word for phrase in answers | fillers for word in phrase}, pa.large_string())
    is_used = np.asarray(pc.is_in(words, used))
    lengths = np.diff(offsets)
    rows = np.flatnonzero((lengths > 0) & (lengths <= max(LONGEST_ANSWER, *map(len, answers))))
    rows = rows[is_used[fold[ids[offsets[rows]]]] & is_used[fold[ids[offsets[rows + 1] - 1]]]]
    held, bounds = fold[ids[ranges(offsets[rows], lengths[rows])]], offsets_of(lengths[rows])
    possible = np.diff(offsets_of(is_used[held])[bounds]) == lengths[rows]
    rows, held = rows[possible], held[np.repeat(possible, lengths[rows])]
    if not len(rows):
        return found
    phrases = pa.LargeListArray.from_arrays(offsets_of(lengths[rows]), words.take(held))
    distinct = pc.dictionary_encode(pc.binary_join(phrases, pa.scalar(" ", pa.large_string())))
    verdicts = [
        _is_made_of(tuple(text.split(" ")), answers, fillers)
        for text in distinct.dictionary.to_pylist()
    ]
    found[rows] = np.array(verdicts, bool)[distinct.indices.to_numpy()]
    return found


def _is_made_of(words: tuple[str, ...], answers: Phrases, fillers: Phrases) -> bool:
    answered = {0: False}  # for each place that phrases reach, whether one can be an answer
    for end in range(1, len(words) + 1):
        ways = [
            so_far or words[start:end] in answers
            for start, so_far in answered.items()
            if words[start:end] in answers or words[start:end] in fillers
        ]
        if ways:
            answered[end] = any(ways)
    return answered.get(len(words), False)


@cache
def _built_in(language: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    if language not in LANGUAGES:
        return (), ()
    path = resources.files("termlens.text") / "non_answer_lists" / f"{language}.txt"
    answers, fillers = path.read_text(encoding="utf-8").split("\n\n")
    return tuple(answers.splitlines()), tuple(fillers.splitlines())


@lru_cache(maxsize=32)
def _parsed(entries: tuple[str, ...], language: str) -> Phrases:
    return frozenset(words_of(entry, language) for entry in entries) - {()}
