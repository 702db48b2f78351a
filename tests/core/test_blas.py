from threadpoolctl import threadpool_info, threadpool_limits

from termlens.core import blas


def threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


def test_overlapping_fits_leave_the_setting_as_they_found_it(monkeypatch):
    monkeypatch.setattr(blas, "THREADS", 2)
    with threadpool_limits(2, "blas"):
        first, second = blas.sparing_cores(), blas.sparing_cores()
        first.__enter__(), second.__enter__()
        first.__exit__(None, None, None)
        assert threads() == {1}
        second.__exit__(None, None, None)
        assert threads() == {2}


def test_a_lower_setting_is_kept(monkeypatch):
    monkeypatch.setattr(blas, "THREADS", 8)
    with threadpool_limits(1, "blas"), blas.sparing_cores():
        assert threads() == {1}
