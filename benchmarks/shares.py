"""Shares from 300 random hand codes: corrected, the sample alone, and counted predictions."""

import numpy as np
import pandas as pd

from benchmarks.harness import heading, load
from termlens import Corpus, estimate_shares, fit_coder

SETS = {"airline_tweets": "negativereason", "happy_moments": "code"}
ANSWERS, BY_HAND, RUNS = 5000, 300, 20


def measure(name, meaning, runs):
    table = load(name).dropna(subset=SETS[name]).drop_duplicates("text")
    table = table[~table[SETS[name]].str.contains("|", regex=False)]
    table = table.sample(ANSWERS, random_state=0).reset_index(drop=True)
    corpus, codes = Corpus(table["text"]), table[SETS[name]]
    truth, found = codes.value_counts(normalize=True), []
    for run in range(runs):
        sample = codes.where(np.random.default_rng(run).permutation(ANSWERS) < BY_HAND)
        shares = estimate_shares(corpus, sample, meaning=meaning).set_index("code")
        predicted = fit_coder(corpus, sample, model="blend", meaning=meaning).predict(corpus)[
            "code"
        ]
        estimates = {
            "corrected": shares["share"],
            "sample alone": sample.value_counts(normalize=True),
            "counted": sample.fillna(predicted.astype(object)).value_counts(normalize=True),
        }
        worst = {way: each.sub(truth, fill_value=0).abs().max() for way, each in estimates.items()}
        covered = truth[shares.index].between(shares["low"], shares["high"]).mean()
        found.append(worst | {"covered": covered})
    means = "  ".join(f"{way} {value:.3f}" for way, value in pd.DataFrame(found).mean().items())
    print(f"{name:15} {'meaning' if meaning else 'words':8} worst error: {means}", flush=True)


def run(runs=RUNS) -> None:
    heading("Shares of machine codes")
    for name in SETS:
        for meaning in (None, True):
            measure(name, meaning, runs)


if __name__ == "__main__":
    run()
