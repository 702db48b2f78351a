import threading

import numpy as np
import pandas as pd
import pytest

from termlens import select_terms
from termlens.core import concurrency
from termlens.core.progress import Cancelled, listening, report
from termlens.drivers import study, tuning


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(concurrency, "THREADS", 2)


@pytest.mark.parametrize("options", [{"tuning": "cv"}, {"method": "stepwise"}])
def test_levels_fitted_on_threads_equal_separate_fits(options, monkeypatch):
    rng = np.random.default_rng(0)
    words = rng.choice([f"word{a}{b}" for a in "abcd" for b in "abcdefgh"], (400, 6))
    texts = [" ".join(row) for row in words]
    levels = np.where(
        (words == "wordaa").any(axis=1), "red", rng.choice(["red", "tan", "sky"], 400)
    )
    apart = {level: select_terms(texts, levels, target=level, **options) for level in set(levels)}
    for module in (study, tuning):
        monkeypatch.setattr(module, "LARGE", 0)
    together = select_terms(texts, levels, **options).categories
    assert together.keys() == apart.keys()
    for level, found in together.items():
        pd.testing.assert_frame_equal(found.terms, apart[level].terms)
        pd.testing.assert_frame_equal(found.path, apart[level].path)


def test_cancelling_stops_every_job_and_only_the_caller_hears_progress():
    callers, before = set(), set(threading.enumerate())

    def endless(_):
        while True:
            report("Working…", 0.5)

    def cancel(*_):
        callers.add(threading.current_thread())
        raise Cancelled

    with listening(cancel), pytest.raises(Cancelled):
        concurrency.concurrently(endless, range(5), worthwhile=True)
    assert callers == {threading.current_thread()}
    for thread in set(threading.enumerate()) - before:
        thread.join(5)
        assert not thread.is_alive()


def test_a_job_that_fails_raises_in_the_caller():
    with pytest.raises(ZeroDivisionError):
        concurrency.concurrently(lambda number: 1 / number, [1, 0, 2], worthwhile=True)
