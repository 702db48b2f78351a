import numpy as np
import pandas as pd
import pytest

WORDS = np.array([a + b for a in "bcdfghklmnprstvz" for b in ("ola", "ino", "umo", "ari", "eko")])


def make_notes(rows=1500, words=40, share=0.15, seed=0):
    """Texts of made-up words, and a table of which word each one has."""
    rng = np.random.default_rng(seed)
    has = pd.DataFrame(rng.random((rows, words)) < share, columns=WORDS[:words])
    texts = pd.Series([" ".join(["the", *WORDS[:words][row]]) for row in has.to_numpy()])
    return texts, has.astype(float), rng


@pytest.fixture(scope="session")
def notes():
    return make_notes


@pytest.fixture(scope="session")
def planted():
    """Texts and their words, with outcomes that *bola* raises and *bino* lowers."""
    texts, has, rng = make_notes()
    signal = 1.2 * has["bola"] - 1.2 * has["bino"]
    chosen = (rng.logistic(size=len(texts)) < signal - 0.5).rename("chosen")
    amount = (50 + 2 * signal + 2 * rng.normal(size=len(texts))).rename("amount")
    return texts, has, chosen, amount
