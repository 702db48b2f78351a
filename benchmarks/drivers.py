"""The elastic net path against glmnet and adelie, and the whole of ``select_terms``."""

from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.drivers_peers import COMMANDS, run_peer, save_problem
from benchmarks.harness import budget, heading, load, ratio, seconds
from termlens import Corpus, Vectorizer, elastic_net_path, select_terms

ALPHA = 0.99


def objectives(matrix, y, family, lambdas, intercepts, coefficients):
    means = matrix.mean(axis=0).A1
    scaled = coefficients * np.sqrt(means - means**2)
    eta = matrix @ coefficients.T + intercepts
    y = y[:, None]
    loss = np.logaddexp(0, eta) - y * eta if family == "binomial" else (y - eta) ** 2 / 2
    penalty = ALPHA * abs(scaled).sum(1) + (1 - ALPHA) / 2 * (scaled**2).sum(1)
    return loss.mean(0) + lambdas[: len(penalty)] * penalty


def race(name, corpus, y, family, terms, target=2):
    matrix = Vectorizer(max_terms=terms, weighting="binary").fit_transform(corpus)
    matrix = matrix.tocsc().astype(float)
    paths = []
    ours = seconds(lambda: paths.append(elastic_net_path(matrix, y, family=family)))
    path = paths[-1]
    with TemporaryDirectory() as folder:
        save_problem(folder, matrix, y, path.lambdas)
        peers = {peer: run_peer(peer, folder, family, terms) for peer in COMMANDS}
    peers = {peer: result for peer, result in peers.items() if result}
    job = f"{family} path, {len(y):,} {name}, {terms:,} terms"
    if not peers:
        budget(job, ours)
        return
    fastest = min(peers, key=lambda peer: peers[peer][0])
    for peer, (theirs, *_) in peers.items():
        ratio(job, ours, peer, theirs, target if peer == "glmnet" else 2)
    reached = objectives(matrix, y, family, path.lambdas, path.intercepts, path.coefficients)
    theirs = [objectives(matrix, y, family, path.lambdas, *found[1:]) for found in peers.values()]
    gaps = {peer: reached[: len(each)] / each - 1 for peer, each in zip(peers, theirs, strict=True)}
    excess = max(gap.max() for gap in gaps.values())
    budget("  our objective above either peer's, at the worst step", 1e6 * excess, 1, "ppm")
    budget(f"  {fastest}'s above ours, at the worst step", -1e6 * gaps[fastest].min(), None, "ppm")


def run():
    heading("Drivers: 100-step paths, with the peers at their default tolerances")
    complaints, wine = load("complaints").dropna(subset="relief"), load("wine")
    corpus, notes = Corpus(complaints["text"]), Corpus(wine["text"])
    points = wine["points"].to_numpy(float)
    for terms in (200, 1000, 3000):
        race(
            "complaints", corpus, (complaints["relief"] == "Yes").to_numpy(float), "binomial", terms
        )
    for terms, target in ((1000, 3), (3000, 2)):
        race("wine notes (90+)", notes, 1.0 * (points >= 90), "binomial", terms, target)
    for terms in (200, 1000, 3000):
        race("wine notes", notes, (points - points.mean()) / points.std(), "gaussian", terms)
    whole = seconds(lambda: select_terms(complaints["text"], complaints["relief"]))
    budget(f"select_terms from text, {len(complaints):,} complaints, 2,000 terms", whole)
