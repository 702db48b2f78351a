import numpy as np
import pandas as pd
import pytest
from scipy import stats

from termlens.core.evidence import logworth, q_values
from termlens.core.inputs import align, check_weights


def test_logworth_does_not_underflow():
    assert logworth(np.sqrt([2000.0]))[0] == pytest.approx(436.04, abs=0.005)


def test_q_values_match_scipy():
    z = np.random.default_rng(0).normal(0, 2, 200)
    expected = stats.false_discovery_control(2 * stats.norm.sf(np.abs(z)))
    np.testing.assert_allclose(q_values(logworth(z)), expected, rtol=1e-9)


def test_a_series_is_paired_by_label_and_a_list_by_position():
    index = pd.Index([5, 3, 9])
    assert align(pd.Series([1, 2, 3], [9, 5, 3]), index, "outcome").tolist() == [2, 3, 1]
    assert align([1, 2, 3], index, "outcome").tolist() == [1, 2, 3]
    with pytest.raises(ValueError, match="index of outcome does not match"):
        align(pd.Series([1, 2, 3], [7, 8, 9]), index, "outcome")
    with pytest.raises(ValueError, match="outcome has 2 rows"):
        align([1, 2], index, "outcome")


@pytest.mark.parametrize("bad, message", [(-1, "negative"), (None, "missing")])
def test_bad_weights_are_named(bad, message):
    with pytest.raises(ValueError, match=f"{message}.* 1 of 2 rows"):
        check_weights([1, bad], pd.RangeIndex(2))
