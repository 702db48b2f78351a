import numpy as np
import pytest
from scipy import optimize, sparse, special
from sklearn.linear_model import ElasticNet

from termlens import elastic_net_path


def problem(rows, columns, density=0.2, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.poisson(density, (rows, columns)).astype(float)
    x[np.arange(columns) % rows, np.arange(columns)] += 1
    signal = x[:, :5] @ [1.5, -1.5, 1, -1, 0.5]
    return x, signal + rng.logistic(size=rows), rng.lognormal(0, 0.5, rows)


def standardised(x, weights):
    means = np.average(x, axis=0, weights=weights)
    scales = np.sqrt(np.average((x - means) ** 2, axis=0, weights=weights))
    return (x - means) / scales, means, scales


def logistic_oracle(x, y, weights, strength, alpha):
    """L-BFGS-B on the positive and negative parts of each coefficient."""
    z, _, scales = standardised(x, weights)
    shares, p = weights / weights.sum(), x.shape[1]

    def objective(parts):
        beta = parts[1 : p + 1] - parts[p + 1 :]
        eta = parts[0] + z @ beta
        errors = shares * (special.expit(eta) - y)
        slope = z.T @ errors + strength * (1 - alpha) * beta
        penalty = alpha * parts[1:].sum() + (1 - alpha) / 2 * beta @ beta
        value = shares @ (np.logaddexp(0, eta) - y * eta) + strength * penalty
        return value, np.r_[errors.sum(), slope + strength * alpha, strength * alpha - slope]

    found = optimize.minimize(
        objective,
        np.zeros(2 * p + 1),
        jac=True,
        bounds=[(None, None)] + [(0, None)] * 2 * p,
        options={"ftol": 1e-15, "gtol": 1e-10},
    )
    return (found.x[1 : p + 1] - found.x[p + 1 :]) / scales, found.fun


@pytest.mark.parametrize("alpha", [1.0, 0.99, 0.5, 0.0])
@pytest.mark.parametrize("shape", [(300, 20), (60, 100)])
def test_logistic_coefficients_match_a_general_optimiser(alpha, shape):
    x, latent, weights = problem(*shape)
    y = latent > 0
    path = elastic_net_path(
        sparse.csr_array(x), y, alpha=alpha, lambdas=[0.05, 0.01], weights=weights
    )
    for strength, found in zip(path.lambdas, path.coefficients, strict=True):
        expected, _ = logistic_oracle(x, y, weights, strength, alpha)
        np.testing.assert_allclose(found, expected, atol=2e-4)


def test_wide_sparse_path_reaches_the_objective():
    x, latent, _ = problem(700, 600, density=0.02)
    y, weights = latent > 0, np.ones(700)
    path = elastic_net_path(sparse.csr_array(x), y)
    for step in (10, 40, 70):
        beta, strength = path.coefficients[step], path.lambdas[step]
        eta, scaled = path.intercepts[step] + x @ beta, beta * x.std(axis=0)
        penalty = 0.99 * abs(scaled).sum() + 0.005 * scaled @ scaled
        reached = np.mean(np.logaddexp(0, eta) - y * eta) + strength * penalty
        assert reached <= logistic_oracle(x, y, weights, strength, 0.99)[1] * (1 + 1e-5)


@pytest.mark.parametrize("shape", [(300, 20), (60, 100), (200, 400)])
def test_gaussian_path_matches_scikit_learn(shape):
    x, y, weights = problem(*shape, density=0.05)
    x[:, -1] = 2020 + 1e-2 * np.random.default_rng(1).normal(size=len(x))
    z, means, scales = standardised(x, weights)
    path = elastic_net_path(x, y, family="gaussian", alpha=0.8, weights=weights)
    for step in (5, 30):
        oracle = ElasticNet(path.lambdas[step], l1_ratio=0.8, tol=1e-12, max_iter=100_000)
        oracle.fit(z, y, sample_weight=weights)
        np.testing.assert_allclose(path.coefficients[step] * scales, oracle.coef_, atol=2e-4)
        centre = path.intercepts[step] + path.coefficients[step] @ means
        assert centre == pytest.approx(oracle.intercept_, abs=1e-6)


def test_default_path_starts_where_the_first_column_enters():
    x, latent, _ = problem(300, 20)
    path = elastic_net_path(x, latent > 0)
    assert path.coefficients.shape == (100, 20)
    assert not path.coefficients[0].any()
    assert elastic_net_path(x, latent > 0, lambdas=[0.999 * path.lambdas[0]]).coefficients.any()


def test_given_lambdas_are_all_solved_in_their_own_order():
    x, latent, _ = problem(300, 20)
    shuffled = elastic_net_path(x, latent > 0, lambdas=[0.01, 10, 0, 0.05, 0.01])
    falling = elastic_net_path(x, latent > 0, lambdas=[10, 0.05, 0.01, 0])
    np.testing.assert_allclose(
        shuffled.coefficients, falling.coefficients[[2, 0, 3, 1, 2]], atol=1e-5
    )


def test_separation_and_constant_columns_stay_finite_and_input_is_untouched():
    y = np.arange(50) % 2
    x = sparse.csc_array(np.column_stack([3.0 * y, np.full(50, 0.1), np.zeros(50)]))
    before = x.copy()
    path = elastic_net_path(x, y)
    assert np.isfinite(path.coefficients).all()
    assert path.coefficients[-1, 0] > 1
    assert not path.coefficients[:, 1:].any()
    assert (x != before).nnz == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"family": "poisson"}, "family is 'poisson'"),
        ({"alpha": 2}, "alpha is 2"),
        ({"lambdas": [-1]}, "lambdas is"),
        ({"y": [0, 1, 2]}, "y holds 2"),
        ({"y": [1, 1, 1]}, "y is 1 in every row"),
        ({"y": [0, 1]}, "y has 2 rows"),
        ({"X": [[np.nan], [1], [2]]}, "X has 1 missing"),
        ({"X": [1, 2, 3]}, "X has shape"),
        ({"weights": [1, -1, 1]}, "weights is negative"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        elastic_net_path(**({"X": np.eye(3), "y": [0, 1, 1]} | change))
