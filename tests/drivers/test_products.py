import numpy as np
import pytest
from scipy import sparse

from termlens.drivers.collinearity import collinear_groups
from termlens.drivers.sparse_design import Columns


def matrix(rng, columns, density, binary):
    present = rng.random((200, columns)) < density
    return present * (1.0 if binary else rng.normal(size=present.shape))


@pytest.mark.parametrize("binary", [True, False])
@pytest.mark.parametrize("density", [0.05, 0.6])
def test_products_match_dense_algebra(density, binary):
    rng = np.random.default_rng(0)
    x, y = matrix(rng, 150, density, binary), matrix(rng, 7, 0.3, False)
    weights, factors = rng.random(200), rng.normal(size=(150, 7))
    ours, other = Columns(sparse.csc_array(x)), Columns(sparse.csc_array(y))
    means = np.average(x, axis=0, weights=weights)
    for found, expected in [
        (ours.gram(weights), x.T * weights @ x),
        (ours.gram(weights, means), (x - means).T * weights @ (x - means)),
        (ours.cross(other, weights), x.T * weights @ y),
        (ours.sampled(other, factors), (factors @ y.T)[x.T != 0]),
    ]:
        np.testing.assert_allclose(found, expected, atol=1e-10)


def test_groups_are_numbered_commonest_first_and_keep_their_first_column_positive():
    rare, middling, common = (np.arange(100) % every == 0 for every in (20, 7, 3))
    x = np.column_stack([rare, middling, common, ~middling, rare]).astype(float)
    groups, signs = collinear_groups(Columns(sparse.csc_array(x)), np.ones(100))
    assert groups.tolist() == [2, 0, 1, 0, 2]
    assert signs.tolist() == [1, 1, 1, -1, 1]
