"""Seeded simulations on real text: findings where another column, or length, sets the outcome.

``python -m benchmarks.stand_ins 100`` runs each one 100 times.
"""

import sys
import time

import numpy as np
import pandas as pd

from benchmarks.dependent_rows import LOG_ODDS, PLANTED
from benchmarks.harness import heading, load
from termlens import Corpus, Vectorizer, changing_terms, compare_groups, select_terms

ROWS = 5000
COLUMNS = ["product", "sub_product", "issue", "date", "company", "state", "timely"]
SCENES = {"company": "company", "year": "date"}


def simulate(cause, runs, planted):
    """For each run: planted and other terms found by Drivers, and the same by Compare."""
    table = load("complaints").dropna(subset="text")
    whole, vectorizer = Corpus(table["text"]), Vectorizer(max_terms=500, weighting="binary")
    levels = pd.factorize(table["date"].dt.year if cause == "date" else table[cause])[0]
    results = []
    for seed in range(runs):
        rng = np.random.default_rng([seed, planted])
        rows = rng.choice(len(whole), ROWS, replace=False)
        corpus = whole.take(rows)
        matrix = vectorizer.fit_transform(corpus)
        shares = vectorizer.terms_["documents"].to_numpy() / ROWS
        chosen = rng.choice(np.flatnonzero((shares >= 0.04) & (shares <= 0.3)), planted, False)
        signal = matrix[:, chosen] @ np.resize([LOG_ODDS, -LOG_ODDS], planted)
        signal += rng.normal(size=len(table))[levels[rows]]
        outcome = rng.logistic(size=ROWS) < signal - signal.mean()
        others = table[COLUMNS].iloc[rows].assign(restated=np.where(outcome, "Paid", "Closed"))
        drivers = select_terms(corpus, outcome, check_against=others).drivers
        marked = compare_groups(corpus, outcome, check_against=others).marked
        real = set(vectorizer.get_feature_names_out()[chosen])
        found = [set(each["term"]) for each in (drivers, marked)]
        results.append([len(part) for each in found for part in (each & real, each - real)])
    return np.array(results)


def shifted_mix(runs, planted):
    """The share of runs with a false change, and of planted ones found, as airlines come and go."""
    table = load("airline_tweets")
    whole, vectorizer = Corpus(table["text"]), Vectorizer(max_terms=500, weighting="binary")
    matrix, airlines = vectorizer.fit_transform(whole), pd.factorize(table["airline"])[0]
    shares = vectorizer.terms_["documents"].to_numpy() / len(whole)
    results = []
    for seed in range(runs):
        rng = np.random.default_rng([seed, planted])
        chosen = rng.choice(np.flatnonzero((shares >= 0.04) & (shares <= 0.3)), planted, False)
        signal = matrix[:, chosen] @ np.resize([LOG_ODDS, -LOG_ODDS], planted)
        late = rng.logistic(size=len(whole)) < signal + rng.normal(size=len(whole))[airlines]
        terms = changing_terms(whole, np.where(late, "2024", "2023"), by=airlines)
        found = set(terms["term"][terms["direction"] != "steady"])
        real = set(vectorizer.get_feature_names_out()[chosen])
        results.append([bool(found - real), len(found & real) / max(planted, 1)])
    return np.mean(results, axis=0)


def cost(function, table, by):
    """CPU time from the texts to the result with the other columns, as a multiple of without."""

    def seconds(**arguments):
        start = time.process_time()
        function(table["text"], table[by], **arguments)
        return time.process_time() - start

    times = [[seconds(check_against=table[COLUMNS]), seconds()] for _ in range(3)]
    return np.divide(*np.min(times, axis=0))


def run(runs=20):
    heading(f"Stand-ins in simulation, {runs} runs each")
    print(f"{'':45} any finding: Drivers Compare | planted found: Drivers Compare")
    for name, cause in SCENES.items():
        null, planted = simulate(cause, runs, 0), simulate(cause, runs, PLANTED)
        invented, found = (null[:, [1, 3]] > 0).mean(0), planted[:, [0, 2]].mean(0) / PLANTED
        missed = "  MISSED" * bool(invented.max() > 0.1 or found[0] < 0.85)
        print(
            f"{'Complaints where the rate varies by ' + name:45} {invented[0]:20.0%} "
            f"{invented[1]:7.0%} | {found[0]:22.0%} {found[1]:7.0%}{missed}",
            flush=True,
        )
    invented, found = shifted_mix(runs, 0)[0], shifted_mix(runs, PLANTED)[1]
    print(f"Changes under a shift in mix: any finding {invented:.0%}, planted found {found:.0%}")
    table = load("complaints").dropna(subset="relief")
    for function in (select_terms, compare_groups):
        print(f"{function.__name__}: {cost(function, table, 'relief'):.2f}x the CPU time")


if __name__ == "__main__":
    run(*map(int, sys.argv[1:]))
