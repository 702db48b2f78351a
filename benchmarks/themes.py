"""Proposed themes beside people's codes, and beside BERTopic and sentence-transformers.

Those two need PyTorch, so they run in a Python of their own, which TERMLENS_PEER_PYTHON names.
Without it they are left out. Each time starts from an empty cache of vectors and, as the peers'
do, with the libraries and the model loaded. One part runs alone by its name:

    python -m benchmarks.themes against_bertopic
"""

import os
import resource
import subprocess
import sys
import tempfile
from dataclasses import astuple
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

import termlens
from benchmarks.harness import budget, distinct_texts, heading, load, ratio, seconds
from termlens.text.meaning.models import ENGLISH

# For each set: its column of codes, the size of a sample, and the target.
SETS = {
    "happy_moments": ("code", 5_000, 0.62),
    "airline_tweets": ("negativereason", 5_000, 0.44),
    "complaints": ("product", 3_000, 0.50),
}
SEEDS = range(3)
PEER = os.environ.get("TERMLENS_PEER_PYTHON")


def messages():
    """Model-written messages under 40 codes, and some with a blank code that are about none."""
    text = (Path(__file__).parents[1] / "tests/cases/messages.txt").read_text("utf-8")
    lines = [line.split(": ", 1) for line in text.splitlines()[1:]]
    rows = [(each, code) for code, texts in lines for each in texts.split(" | ")]
    return pd.DataFrame(rows, columns=["text", "code"])


def best_f1(columns, codes):
    """Each true code's best F1 among some 0/1 columns, weighted by the codes' sizes."""
    found, true = np.asarray(columns, float), pd.get_dummies(np.asarray(codes)).to_numpy(float)
    f1 = 2 * (true.T @ found) / (true.sum(axis=0)[:, None] + found.sum(axis=0))
    return float(np.average(f1.max(axis=1), weights=true.sum(axis=0)))


def sample(name, seed):
    """Distinct texts that have one code each."""
    column, size, _ = SETS[name]
    table = load(name).dropna(subset=["text", column]).drop_duplicates("text")
    table = table[~table[column].str.contains("|", regex=False)].sample(size, random_state=seed)
    return table["text"], table[column]


def themed(texts, n, meaning=True):
    return termlens.propose_codebook(texts, n, meaning=meaning).apply(texts, meaning=meaning)


def peer(job, texts, n=0):
    """The peer's result and its time in seconds."""
    with tempfile.TemporaryDirectory() as folder:
        pd.Series(texts).to_json(f"{folder}/texts.json", orient="values")
        script = Path(__file__).with_name("themes_peers.py")
        subprocess.run([PEER, script, job, folder, *astuple(ENGLISH), str(n)], check=True)
        with np.load(f"{folder}/result.npz") as saved:
            return saved["result"], float(saved["seconds"])


def quality():
    heading("Proposals: best F1 for each human code, asking for as many codes, on three samples")
    for name, (_, _, target) in SETS.items():
        scores = {}
        for texts, codes in (sample(name, seed) for seed in SEEDS):
            n = codes.nunique()
            found = {
                "meaning": themed(texts, n),
                "meaning, n=10": themed(texts, 10),
                "meaning, n=None": themed(texts, None),
                "words": themed(texts, n, None),
                "topics": pd.get_dummies(termlens.find_topics(texts, n).main_topic),
            }
            if PEER:
                topics = peer("topics", texts, n)[0]
                found["BERTopic"] = pd.get_dummies(topics).drop(columns=-1, errors="ignore")
            for way, columns in found.items():
                scores.setdefault(way, []).append(best_f1(columns, codes))
        for way, each in scores.items():
            verdict = f"  (target {target}{', MISSED' * bool(np.mean(each) < target)})"
            line = f"{name:16} {way:16} {np.mean(each):.3f}  {min(each):.3f} to {max(each):.3f}"
            print(line + verdict * (way == "meaning"), flush=True)
    table = messages()
    on = table["code"] != ""
    codebook = termlens.propose_codebook(table["text"][on], 40, meaning=True)
    columns = codebook.apply(table["text"], meaning=True)
    coded = columns.any(axis=1)
    print(
        f"model-written messages, 40 codes  {best_f1(columns[on], table['code'][on]):.3f}  "
        f"coded: {coded[on].mean():.0%} on topic, {coded[~on].mean():.0%} off topic"
    )


def answers():
    return load("happy_moments")["text"].drop_duplicates()[:20_000]


def from_nothing(work):
    """The seconds that some work takes on texts that have never been read."""
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        with patch.dict(os.environ, TERMLENS_CACHE=first):
            themed(messages()["text"], 5)
        with patch.dict(os.environ, TERMLENS_CACHE=second):
            return seconds(work, 1)


def against_bertopic():
    texts = answers()
    ours = from_nothing(lambda: themed(texts, 15))
    theirs = peer("topics", texts)[1] if PEER else None
    _line("20,000 answers to applied themes", ours, "BERTopic", theirs, 5)
    return theirs


def speed():
    heading("Speed of meaning")
    theirs = against_bertopic()
    reviews = load("clothing_reviews")["text"].dropna()[:2_000]
    for kind, texts in (("5,000 answers", answers()[:5_000]), ("2,000 reviews", reviews)):
        time = from_nothing(lambda texts=texts: termlens.embed(texts))
        other = peer("embed", texts)[1] if PEER else None
        _line(f"embed {kind}", time, "sentence-transformers", other, 4)
    million = distinct_texts("answers", 1_000_000)["text"]
    ours = from_nothing(lambda: themed(million, 15))
    _line(
        "a million answers to applied themes",
        ours,
        "at BERTopic's rate",
        theirs and 50 * theirs,
        30,
    )
    budget("peak memory", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6, 4, "GB")


def _line(job, ours, name, theirs, target):
    if theirs:
        ratio(job, ours, name, theirs, target)
    else:
        budget(job, ours)


def run():
    quality()
    speed()


if __name__ == "__main__":
    {part.__name__: part for part in (quality, speed, against_bertopic)}[sys.argv[1]]()
