"""The language of a whole column, from an even sample of its rows."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Ints
from termlens.text.columns import TextColumn
from termlens.text.corpus import Corpus, Texts, read_texts
from termlens.text.detection import foreign_rows, other_language, running_words
from termlens.text.languages import OTHER

SAMPLE_ROWS, SAMPLE_CHARACTERS = 300, 400
LEAST_SHARE = 0.1  # of the rows, for a language to be one of the column's
POOLED_WORDS = 120  # read as one text, where the answers are too short to be told one by one


def column_languages(*columns: "Texts | TextColumn") -> list[str]:
    """The languages in which a fair share is written, commonest first; English if none shows."""
    sample = Corpus(pa.concat_arrays([*map(_sample, columns)]), "en", by_row=False)
    return _languages_of(sample, foreign_rows(sample))


def _languages_of(sample: Corpus, foreign: dict[str, Ints]) -> list[str]:
    counts = Counter({code: len(rows) for code, rows in foreign.items()})
    rest = np.diff(sample.offsets) > 0
    least = LEAST_SHARE * np.count_nonzero(rest)
    for rows in foreign.values():
        rest[rows] = False
    texts: list[str] = running_words(sample, np.flatnonzero(rest)).to_pylist()
    # What is left is English only where it could not pass for the leading other language.
    rival = next(iter(foreign), None) or _pooled(texts)
    if rival is None:
        return ["en"]
    untold = [text for text in texts if other_language(text, rival) != "en"]
    counts["en"] = len(texts) - len(untold)
    if pooled := _pooled(untold):
        counts[pooled] += len(untold)
    elif counts[rival] < max(least, 2 * counts["en"]):
        counts["en"] += len(untold)
    return [code for code, count in counts.most_common() if count >= least] or ["en"]


def in_found_language(texts: Texts) -> Corpus:
    column = read_texts(texts)
    sizes = pc.binary_length(column.strings).to_numpy()
    if len(sizes) <= SAMPLE_ROWS and (sizes <= SAMPLE_CHARACTERS).all():  # it is its own sample
        whole = Corpus(column)
        if not whole.parts and _languages_of(whole, {})[0] == "en":
            return whole
    return Corpus(column, column_languages(column)[0])


def _sample(column: "Texts | TextColumn") -> pa.Array:
    texts = read_texts(column).strings
    filled = np.flatnonzero(pc.binary_length(texts))
    # Steps of the golden ratio, since rows in several languages may take turns.
    steps = np.arange(SAMPLE_ROWS) * 0.6180339887 % 1 * len(filled)
    rows = filled if len(filled) <= SAMPLE_ROWS else filled[np.unique(steps.astype(int))]
    return pc.utf8_slice_codeunits(texts.take(rows), 0, SAMPLE_CHARACTERS)


def _pooled(texts: list[str]) -> str | None:
    """The language other than English that some short answers are in when they are read as one."""
    unnamed = (text for text in texts if " " not in text or not text.istitle())
    words: dict[str, None] = {}
    for text in unnamed:
        words |= dict.fromkeys(text.lower().split())
        if len(words) >= POOLED_WORDS:
            break
    found = other_language(" ".join([*words][:POOLED_WORDS]), "en") if len(words) > 2 else None
    return None if found == OTHER else found
