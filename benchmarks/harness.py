"""What every benchmark shares: data, timing and the printed line."""

import gc
import os
import time
from pathlib import Path

import numpy as np
import pandas as pd

DATA = Path(os.environ.get("TERMLENS_DATA", Path(__file__).parents[2] / "shared" / "data"))


def load(name):
    return pd.read_parquet(DATA / f"{name}.parquet")


def resample(name, rows, seed=0):
    """``rows`` rows of a data set, drawn with replacement.

    One text in four gains a made-up word, so that the vocabulary grows with the size as a
    real one does.
    """
    rng = np.random.default_rng(seed)
    table = load(name).dropna(subset="text").sample(rows, replace=True, random_state=rng)
    letters = rng.integers(ord("a"), ord("z") + 1, (rows, 7), dtype=np.uint8)
    coined = np.where(
        rng.random(rows) < 0.25, np.char.add(" ", letters.view("S7")[:, 0].astype(str)), ""
    )
    table = table.reset_index(drop=True)
    return table.assign(text=table["text"] + pd.Series(coined, dtype=table["text"].dtype))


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
