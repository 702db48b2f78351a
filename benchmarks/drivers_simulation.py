"""Seeded simulations on real text: how often drivers are invented, found and covered.

``python -m benchmarks.drivers_simulation 200`` runs each one 200 times.
"""

import sys
from typing import NamedTuple

import numpy as np

from benchmarks.harness import heading, load
from termlens import Corpus, Vectorizer, select_terms

PLANTED = 10
LOG_ODDS = np.log(2.5)
NUMERIC_EFFECT = 0.35  # in standard deviations of the noise; about as hard to find


class Scene(NamedTuple):
    name: str
    data: str = "wine"
    rows: int = 4000
    terms: int = 500
    outcome: str = "yes/no"
    rate: float = 0.3
    weighted: bool = False


SCENES = [
    Scene("4,000 wine notes, 500 terms"),
    Scene("4,000 complaints, 500 terms, form letters", "complaints"),
    Scene("More terms than rows: 1,000 by 2,000", rows=1000, terms=2000),
    Scene("More terms than rows: 300 by 1,500", rows=300, terms=1500),
    Scene("Survey weights", weighted=True),
    Scene("Rare outcome, 3%", rate=0.03, terms=2000),
    Scene("Numeric outcome", outcome="normal"),
    Scene("Skewed numeric outcome, 1,000 by 2,000", rows=1000, terms=2000, outcome="skewed"),
    Scene("Numeric outcome, survey weights", outcome="normal", weighted=True),
]


def simulate(scene, runs, planted, table=None):
    """For each run: terms found, false ones, and the coverage of planted terms and of all."""
    table = load(scene.data) if table is None else table
    whole = Corpus(table["text"])
    vectorizer = Vectorizer(max_terms=scene.terms, weighting="binary")
    results = []
    for seed in range(runs):
        rng = np.random.default_rng([seed, planted])
        corpus = whole.take(rng.choice(len(whole), scene.rows, replace=False))
        matrix = vectorizer.fit_transform(corpus)
        shares = vectorizer.terms_["documents"].to_numpy() / scene.rows
        chosen = rng.choice(np.flatnonzero((shares >= 0.05) & (shares <= 0.3)), planted, False)
        truth = np.zeros(len(shares))
        size = LOG_ODDS if scene.outcome == "yes/no" else NUMERIC_EFFECT
        truth[chosen] = size * np.resize([1, -1], planted)
        outcome = _draw(scene, matrix @ truth, rng)
        weights = rng.lognormal(0, 0.8, scene.rows) if scene.weighted else None
        terms = select_terms(corpus, outcome, vectorizer=vectorizer, weights=weights).terms
        terms = terms.set_index("term").loc[vectorizer.get_feature_names_out()]
        called, real = terms["q_value"].to_numpy() < 0.05, truth != 0
        covers = ((terms["low"] <= truth) & (truth <= terms["high"])).to_numpy()
        covered = covers[real].mean() if planted else np.nan
        results.append(((called & real).sum(), (called & ~real).sum(), covered, covers.mean()))
    return np.array(results)


def _draw(scene, signal, rng):
    if scene.outcome == "yes/no":
        log_odds = signal - signal.mean() + np.log(scene.rate / (1 - scene.rate))
        return rng.logistic(size=len(signal)) < log_odds
    noise = rng.normal(size=len(signal))
    return signal + (noise if scene.outcome == "normal" else np.exp(noise) / 2.16)


def run(runs=20):
    heading(f"Drivers in simulation, {runs} runs each")
    print(f"{'':44} random outcome: any driver | planted: found, false, covered; all covered")
    for scene in SCENES:
        invented = (simulate(scene, runs, 0)[:, 1] > 0).mean()
        found, false, covered, all_covered = simulate(scene, runs, PLANTED).T
        false_share = (false / np.maximum(found + false, 1)).mean()
        print(
            f"{scene.name:44} {invented:26.1%} | {found.mean() / PLANTED:14.1%} {false_share:6.1%} "
            f"{covered.mean():8.1%} {all_covered.mean():12.1%}",
            flush=True,
        )


if __name__ == "__main__":
    run(*map(int, sys.argv[1:]))
