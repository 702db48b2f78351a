import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from termlens import Vectorizer, truncated_svd
from termlens.core.progress import Cancelled, listening
from termlens.topics import svd


def dense_form(X, center=False, scale=False):
    A = X.toarray().astype(float) if sparse.issparse(X) else np.array(X, float)
    deviations = A.std(axis=0, ddof=1) if len(A) > 1 else np.zeros(A.shape[1])
    if center:
        A = A - A.mean(axis=0)
    return A / np.where(deviations > 1e-12, deviations, np.inf) if scale else A


def assert_exact(X, k, **options):
    A = dense_form(X, **options)
    expected = np.linalg.svd(A, compute_uv=False)[:k]
    u, s, vt = truncated_svd(X, k, **options)
    size = max(expected[0], 1)
    np.testing.assert_allclose(s, expected, rtol=1e-6, atol=1e-7 * size)
    np.testing.assert_allclose(u.T @ u, np.eye(k), atol=1e-6)
    np.testing.assert_allclose(vt @ vt.T, np.eye(k), atol=1e-6)
    np.testing.assert_allclose(A @ vt.T, u * s, atol=1e-4 * size)
    assert (np.diff(s) <= 0).all()


def counts(rows, columns, seed=0):
    rates = 3 / np.arange(1, columns + 1) ** 0.8
    return sparse.csr_array(np.random.default_rng(seed).poisson(rates, (rows, columns)))


def test_worked_example(worked_examples):
    case = worked_examples["svd"]
    u, s, _ = truncated_svd(case["documents_by_terms"], 10)
    np.testing.assert_allclose(s, case["singular_values"], atol=1e-6)
    for scores, expected in zip((u * s).T, case["document_scores"], strict=False):
        np.testing.assert_allclose(scores * np.sign(scores @ expected), expected, atol=1e-4)


@pytest.mark.parametrize("shape", [(900, 500), (500, 900)])
@pytest.mark.parametrize("center", [False, True])
@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("k", [5, 100])
def test_matches_lapack(shape, center, scale, k):
    assert_exact(counts(*shape), k, center=center, scale=scale)


@given(st.integers(1, 12), st.integers(1, 12), st.booleans(), st.booleans(), st.integers(0, 99))
def test_every_dimension_of_a_small_matrix(rows, columns, center, scale, seed):
    assert_exact(counts(rows, columns, seed), min(rows, columns), center=center, scale=scale)


def test_a_hundred_dimensions_of_real_text(data):
    X = Vectorizer(max_terms=2000, weighting="tfidf").fit_transform(data("wine").text[:2500])
    expected = np.linalg.svd(X.toarray(), compute_uv=False)[:100]
    np.testing.assert_allclose(truncated_svd(X, 100)[1], expected, rtol=1e-8)


@pytest.mark.parametrize(
    "X",
    [
        sparse.csr_array((500, 400)),
        sparse.eye_array(500),
        sparse.block_diag([counts(30, 20)] * 25),
        sparse.vstack([counts(7, 400)] * 80),
        sparse.hstack([counts(600, 400), np.arange(600.0)[:, None] * 100]),
        sparse.diags_array(np.r_[np.full(20, 5.0), np.linspace(4.99, 1, 600)]),
    ],
    ids=["zero", "identity", "repeated blocks", "low rank", "one huge column", "repeated value"],
)
@pytest.mark.parametrize("center", [False, True])
def test_awkward_spectra(X, center):
    assert_exact(X, 30, center=center)


@pytest.mark.parametrize(("factor", "offset"), [(1e200, 0), (1e-200, 0), (1, 1e9)])
def test_extreme_entries(factor, offset):
    A = counts(500, 300).toarray()
    expected = np.linalg.svd(dense_form(A, center=True), compute_uv=False)[:4]
    found = truncated_svd(A * factor + offset, 4, center=True)[1]
    np.testing.assert_allclose(found / factor, expected)


def test_threads_share_the_rows(monkeypatch):
    monkeypatch.setattr(svd, "THREADS", 3)
    monkeypatch.setattr(svd, "THREAD_SHARE", 1000)
    assert_exact(counts(900, 500), 50, center=True)


def test_never_densifies():
    X = sparse.random_array((200_000, 50_000), density=2e-5, rng=0, format="csr")
    X.data[:3] = 50, 40, 30
    assert truncated_svd(X, 1, center=True)[1][0] >= 49.9


def test_signs_are_fixed_and_runs_agree():
    X = counts(700, 400)
    first, again = truncated_svd(X, 12), truncated_svd(X, 12)
    assert all(np.array_equal(a, b) for a, b in zip(first, again, strict=True))
    assert (first[2].max(axis=1) == np.abs(first[2]).max(axis=1)).all()
    np.testing.assert_allclose(truncated_svd(X[::-1], 12)[2], first[2], atol=1e-4)


@pytest.mark.parametrize("form", [sparse.csc_matrix, sparse.coo_array, pd.DataFrame, np.float32])
def test_takes_any_matrix(form):
    A = counts(20, 9).toarray()
    np.testing.assert_allclose(truncated_svd(form(A), 3)[1], np.linalg.svd(A)[1][:3])


def test_sums_duplicate_entries_and_leaves_the_input_alone():
    X = sparse.csr_array(([1.0, 2, 4, 1], [1, 1, 0, 0], [0, 3, 4, 4]), (3, 2))
    assert_exact(X, 2, center=True, scale=True)
    assert X.data.tolist() == [1, 2, 4, 1]


def test_too_many_dimensions_gives_all_and_says_so():
    with pytest.warns(UserWarning, match="only 4 dimensions"):
        assert len(truncated_svd(counts(9, 4), 50)[1]) == 4


@pytest.mark.parametrize(
    ("X", "k", "message"),
    [
        ([[1, np.nan]], 1, "missing or infinite"),
        (np.empty((0, 3)), 1, "at least one row"),
        (["some", "texts"], 1, "matrix of numbers"),
        ([[1, 2]], 0, "k is 0"),
        ([[1, 2]], 1.5, "k is 1.5"),
        (sparse.eye_array(9000), 5000, "2,000"),
    ],
)
def test_bad_input(X, k, message):
    with pytest.raises((ValueError, TypeError), match=message):
        truncated_svd(X, k)


def test_can_be_cancelled():
    def stop(message, fraction):
        raise Cancelled

    with listening(stop), pytest.raises(Cancelled):
        truncated_svd(counts(700, 400), 5)
