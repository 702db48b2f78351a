"""What every benchmark shares: data, timing and the printed line."""

import gc
import os
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

DATA = Path(os.environ.get("TERMLENS_DATA", Path(__file__).parents[2] / "shared" / "data"))
SIZES = [int(size) for size in os.environ.get("TERMLENS_SIZES", "1000,100000,1000000").split(",")]

# For each kind of text: its data set, and the columns that serve as outcome, group and code.
KINDS = {
    "answers": ("happy_moments", "social", "gender", "agency"),
    "reviews": ("clothing_reviews", "recommended", "department", "division"),
    "complaints": ("complaints", "relief", "state", "company_response"),
}
CHOSEN_KINDS = os.environ.get("TERMLENS_KINDS", ",".join(KINDS)).split(",")


def load(name):
    return pd.read_parquet(DATA / f"{name}.parquet")


def resample(name, rows, seed=0):
    """``rows`` rows of a data set, drawn with replacement, with a vocabulary to match."""
    rng = np.random.default_rng(seed)
    table = load(name).dropna(subset="text").sample(rows, replace=True, random_state=rng)
    return table.reset_index(drop=True).assign(text=with_new_words(table["text"].array, rng))


def distinct_texts(kind, rows):
    """A table of ``text``, ``outcome``, ``group``, ``code`` and ``date``.

    Each text is the first half of one real text and the second half of another, since whole
    copies would count as one form letter. Its other columns go with the first half.
    """
    name, *roles = KINDS[kind]
    rng, source = np.random.default_rng(0), load(name).dropna(subset=["text", *roles])
    words = source["text"].str.split(" ")
    heads = words.map(lambda own: " ".join(own[: len(own) // 2]) + " ").astype("string[pyarrow]")
    tails = words.map(lambda own: " ".join(own[len(own) // 2 :])).astype("string[pyarrow]")
    first, second = rng.integers(len(source), size=(2, rows))
    table = source[roles].iloc[first].set_axis(["outcome", "group", "code"], axis=1)
    return table.reset_index(drop=True).assign(
        text=with_new_words(heads.array[first] + tails.array[second], rng),
        date=rng.integers(18_000, 19_000, rows).astype("M8[D]"),
    )


def with_new_words(texts, rng):
    """The texts with some words mistyped or replaced, so that the vocabulary grows as a real one.

    100,000 reviews, or six million words, then have about 110,000 distinct words. Beyond that
    the number of new words follows Heaps' law, with an exponent of 0.6.
    """
    split = pc.split_pattern(pa.array(np.asarray(texts, object), pa.large_string()), " ")
    words = split.values
    count = int(len(words) / 52 * min(1, (6e6 / len(words)) ** 0.4))
    plain = np.flatnonzero(pc.match_substring_regex(words, "^[a-z]{5,}$"))
    places = np.sort(rng.choice(plain, count, replace=False))
    old, others = words.take(places).to_pylist(), words.take(rng.choice(plain, count)).to_pylist()
    new = []
    for word, other, (kind, where, letter) in zip(old, others, rng.random((count, 3)), strict=True):
        at, letter = 1 + int(where * (len(word) - 1)), chr(ord("a") + int(letter * 26))
        ending = word[at + 1 :] if kind < 0.4 else other[2:]  # a slip of the finger, or a new name
        new.append(word[:at] + letter + ending)
    changed = np.zeros(len(words), bool)
    changed[places] = True
    words = pc.replace_with_mask(words, changed, pa.array(new, words.type))
    lists = pa.LargeListArray.from_arrays(split.offsets.cast("int64"), words)
    return pd.array(pc.binary_join(lists, pa.scalar(" ", words.type)), "string[pyarrow]")


def seconds(work, repeats=3):
    """The best wall time of some runs; work that takes over 3 s runs once."""
    best = float("inf")
    for _ in range(repeats):
        gc.collect()
        start = time.perf_counter()
        work()
        best = min(best, time.perf_counter() - start)
        if best > 3:
            break
    return best


def heading(title):
    print(f"\n## {title}", flush=True)


def ratio(job, ours, peer, theirs, target=None):
    """Print how many times faster than ``peer`` we were, given both times in seconds."""
    verdict = "" if target is None else f"  (target {target:g}x{_missed(theirs / ours < target)})"
    print(
        f"{job:58} {ours:7.3f} s  {peer} {theirs:.3f} s  {theirs / ours:.1f}x{verdict}", flush=True
    )


def budget(job, value, limit=None, unit="s"):
    """Print a figure that has no peer, beside the limit that it should stay under."""
    verdict = "" if limit is None else f"  (limit {limit:g} {unit}{_missed(value > limit)})"
    print(f"{job:58} {value:7.3f} {unit}{verdict}", flush=True)


def _missed(missed):
    return ", MISSED" if missed else ""
