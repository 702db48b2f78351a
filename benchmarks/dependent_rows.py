"""Seeded simulations on real text: findings in tables whose rows are not independent.

``python -m benchmarks.dependent_rows 100`` runs each one 100 times.
"""

import sys
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.harness import heading, load
from termlens import Corpus, Vectorizer, compare_groups, select_terms

PLANTED = 5
LOG_ODDS = np.log(2.5)
OPENING_WORDS = 12


class Scene(NamedTuple):
    """``shared`` names rows with the same luck; ``times`` is how often a row is entered."""

    name: str
    data: str
    rows: int
    times: tuple[int, ...] = (1,)
    shared: str | None = None


SCENES = [
    Scene("Short answers, each row twice", "happy_moments", 4000, (2,)),
    Scene("Each row three times", "happy_moments", 4000, (3,)),
    Scene("Each row one to five times", "happy_moments", 4000, (1, 2, 3, 4, 5)),
    Scene("Complaints where a template shares its outcome", "complaints", 5000, shared="opening"),
    Scene(
        "Reviews whose rate varies by product, with unit=", "clothing_reviews", 5000, shared="unit"
    ),
    Scene(
        "Reviews whose product sets the outcome, with unit=", "clothing_reviews", 5000, shared="all"
    ),
]


def simulate(scene, runs, planted):
    """For each run: planted and other terms found by Drivers, the same by Compare, and the AUC."""
    table = load(scene.data).dropna(subset="text")
    whole, vectorizer = Corpus(table["text"]), Vectorizer(max_terms=500, weighting="binary")
    results = []
    for seed in range(runs):
        rng = np.random.default_rng([seed, planted])
        rows = rng.choice(len(whole), scene.rows, replace=False)
        matrix = vectorizer.fit_transform(whole.take(rows))
        shares = vectorizer.terms_["documents"].to_numpy() / scene.rows
        chosen = rng.choice(np.flatnonzero((shares >= 0.04) & (shares <= 0.3)), planted, False)
        signal = matrix[:, chosen] @ np.resize([LOG_ODDS, -LOG_ODDS], planted)
        luck, unit = _luck(scene, table.iloc[rows], rng)
        entered = np.repeat(np.arange(scene.rows), rng.choice(scene.times, scene.rows))
        corpus, outcome = whole.take(rows[entered]), (luck < signal - signal.mean())[entered]
        drivers = select_terms(corpus, outcome, unit=unit)
        marked = compare_groups(corpus, outcome, unit=unit).marked
        real = set(vectorizer.get_feature_names_out()[chosen])
        found = [set(each["term"]) for each in (drivers.drivers, marked)]
        counts = [len(part) for each in found for part in (each & real, each - real)]
        results.append([*counts, drivers.held_out.score if seed < 3 and not planted else np.nan])
    return np.array(results)


def _luck(scene, table, rng):
    """Each row's logistic noise, and its unit if the analyst would name one."""
    own = rng.logistic(size=len(table))
    if scene.shared in ("unit", "all"):
        products = pd.factorize(table["clothing_id"])[0]
        shared = rng.normal(size=len(table))[products]
        return (own + shared if scene.shared == "unit" else own[products]), products
    if scene.shared == "opening":  # templates are defined here without termlens's own method
        words = table["text"].str.lower().str.replace(r"x{2,}|[^a-z ]", " ", regex=True).str.split()
        return own[pd.factorize(words.str[:OPENING_WORDS].str.join(" "))[0]], None
    return own, None


def run(runs=20):
    heading(f"Dependent rows in simulation, {runs} runs each")
    print(f"{'':50} any finding: Drivers Compare | held-out AUC | planted found: Drivers Compare")
    for scene in SCENES:
        null, planted = simulate(scene, runs, 0), simulate(scene, runs, PLANTED)
        invented, found = (null[:, [1, 3]] > 0).mean(0), planted[:, [0, 2]].mean(0) / PLANTED
        missed = "  MISSED" * bool(invented.max() > 0.1 or found[0] < 0.85)
        print(
            f"{scene.name:50} {invented[0]:20.0%} {invented[1]:7.0%} | "
            f"{np.nanmean(null[:, 4]):12.2f} | {found[0]:22.0%} {found[1]:7.0%}{missed}",
            flush=True,
        )


if __name__ == "__main__":
    run(*map(int, sys.argv[1:]))
