"""A simple random sample of the answers, for people to code."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from termlens.analyses.codes.results import answer_keys, without_model
from termlens.analyses.codes.settings import SAMPLE, RandomSample
from termlens.core.arrays import Bools, Ints
from termlens.engine.basics import has_text
from termlens.engine.cache import Snapshot, derived
from termlens.engine.digest import digest_of

QUICK_CHECK = 30  # answers


@dataclass(frozen=True, eq=False)
class _Population:
    """The answers with text, each under its text's hash and its number among that text's copies."""

    rows: Ints
    answers: "pd.MultiIndex"
    digest: str


@derived
def _population(now: Snapshot) -> _Population:
    rows = np.flatnonzero(has_text(now))
    hashes = answer_keys(now).hashes.take(rows).to_pandas()
    answers = pd.MultiIndex.from_arrays([hashes, hashes.groupby(hashes).cumcount()])
    in_any_order = int(pd.util.hash_array(hashes.to_numpy(object)).sum())
    return _Population(rows, answers, digest_of(len(rows), in_any_order))


def _places(now: Snapshot) -> Ints:
    sample = SAMPLE.of(now)
    if not sample.answers or sample.population != _population(now).digest:
        return np.empty(0, np.intp)
    drawn = pd.MultiIndex.from_arrays([sample.answers, sample.copies])
    places: Ints = _population(now).answers.get_indexer(drawn)
    return places[places >= 0]


@derived
def sampled_rows(now: Snapshot) -> Ints:
    """In the order drawn, so that any head is a random sample too. Other answers have none."""
    places = _places(now)
    return _population(now).rows[places] if len(places) else places


def checked(now: Snapshot) -> Bools:
    """Which of ``sampled_rows`` a person has given a code, or said that none applies."""
    rows, coded = sampled_rows(now), without_model(now)
    verdicts = coded.verdicts(rows)
    is_coded = (verdicts > 0).any(axis=1) | (verdicts < 0).all(axis=1)
    done: Bools = is_coded & (coded.decided[rows] >= 0)
    return done


def enlarged(now: Snapshot, more: int) -> RandomSample:
    """Every answer not yet drawn has the same chance, whether or not it is coded."""
    population, drawn = _population(now), _places(now)
    order = np.random.default_rng(int(population.digest, 16)).permutation(len(population.rows))
    answers = population.answers[np.append(drawn, order[~np.isin(order, drawn)][:more])]
    hashes, copies = (tuple(answers.get_level_values(level).tolist()) for level in (0, 1))
    return RandomSample(population.digest, hashes, copies)
