import itertools
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from termlens import fit_network
from termlens.core.progress import Cancelled, listening
from tests.coding.planted import BLANKET, planted_blanket

CODES, OUTCOME = planted_blanket(0)


@pytest.fixture(scope="module")
def network():
    return fit_network(CODES, OUTCOME)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_planted_blanket_is_recovered(seed):
    assert set(fit_network(*planted_blanket(seed)).blanket) == BLANKET


def test_roles_directions_and_index(network):
    table = network.influence.set_index("code")
    assert table["influence"].mean() == pytest.approx(100)
    assert table.loc[["helps", "hurts", "child"], "direction"].tolist() == [1, -1, 1]
    assert table.loc[["helps", "child", "spouse"], "role"].tolist() == [
        "parent",
        "child",
        "other parent",
    ]
    assert network.towards("No").influence["direction"].equals(-network.influence["direction"])
    assert ["spouse", "child"] in network.edges.to_numpy().tolist()


def test_the_table_counts_every_row_once(network):
    assert network.confusion.sum(axis=1).to_dict() == OUTCOME.value_counts().to_dict()
    assert network.baseline == pytest.approx(OUTCOME.value_counts(normalize=True).max())
    codes, outcome = planted_blanket(9)
    assert (network.predict(codes) == outcome).mean() == pytest.approx(network.accuracy, abs=0.02)


def test_what_if_matches_enumeration_and_the_data(network):
    every = pd.DataFrame(itertools.product([False, True], repeat=5), columns=network.blanket)
    joint = network.graph.joint(every[every["helps"] & ~every["child"]].to_numpy()).sum(axis=0)
    chances = network.what_if({"helps": True, "child": False})
    np.testing.assert_allclose(chances, joint / joint.sum(), rtol=1e-5)
    seen = OUTCOME[(CODES["helps"] == 1) & (CODES["child"] == 0)]
    assert chances["Yes"] == pytest.approx((seen == "Yes").mean(), abs=0.03)
    with pytest.raises(ValueError, match="proxy"):
        network.what_if({"proxy": True})


@pytest.mark.parametrize("weighted", [False, True])
def test_an_unrelated_outcome_has_an_empty_blanket(weighted):
    rng = np.random.default_rng(1)
    outcome = rng.choice(["a", "b", "c"], len(CODES), p=[0.9, 0.08, 0.02])
    network = fit_network(
        CODES, outcome, weights=rng.lognormal(size=len(CODES)) if weighted else None
    )
    assert network.blanket == []
    assert network.edges.empty and network.influence.empty
    assert network.accuracy == pytest.approx(network.baseline)
    assert "beyond chance" in network.notes[0]
    assert set(network.predict(CODES)) == {"a"}
    assert network.what_if()["a"] == pytest.approx(0.9, abs=0.02)


def test_weights_move_the_chances_and_their_scale_does_not(network):
    weights = np.where(OUTCOME == "Yes", 3.0, 1.0)
    weighted = fit_network(CODES, OUTCOME, weights=1_000 * weights)
    assert set(weighted.blanket) == BLANKET
    assert weighted.what_if()["Yes"] == pytest.approx(
        np.average(OUTCOME == "Yes", weights=weights), abs=0.02
    )


def test_codes_that_exclude_each_other_get_the_right_directions():
    rng = np.random.default_rng(0)
    code = pd.Series(rng.choice(["up", "down", "x", "y", "z"], 4_000))
    outcome = rng.random(4_000) < code.map({"up": 0.7, "down": 0.1}).fillna(0.35)
    table = fit_network(pd.get_dummies(code), outcome).influence
    assert dict(zip(table["code"], table["direction"], strict=True)) == {"up": 1, "down": -1}


def test_constant_columns_gaps_and_odd_names():
    codes = CODES[["helps", "hurts"]].set_axis(["a->b;[3]", 7], axis=1).assign(always=1)
    network = fit_network(codes, OUTCOME.where(OUTCOME.index >= 10))
    assert network.blanket == ["a->b;[3]", 7]
    assert network.notes[-2:] == (
        "10 rows are left out, for a missing value or a weight of 0.",
        "The same in every row, so left out: always.",
    )


@pytest.mark.parametrize(
    ("codes", "outcome", "says"),
    [
        (CODES * 2, OUTCOME, "holds 2"),
        (CODES, ["Yes"] * len(CODES), "'Yes' in every row"),
        (CODES, np.arange(len(CODES)), "6,000 different values"),
        (CODES[:5], OUTCOME[:5], "Only 5 rows"),
        (CODES[[]], OUTCOME, "0 columns"),
        (CODES.to_numpy(), OUTCOME, "give a DataFrame"),
    ],
)
def test_bad_input_is_explained(codes, outcome, says):
    with pytest.raises((ValueError, TypeError), match=says):
        fit_network(codes, outcome)


def test_it_can_be_cancelled():
    def listener(message, fraction):
        if fraction > 0.5:
            raise Cancelled

    with listening(listener), pytest.raises(Cancelled):
        fit_network(CODES, OUTCOME)


def test_a_fit_survives_where_warnings_are_errors():
    fit = "termlens.fit_network(pandas.DataFrame({'a': [0, 1] * 50}), [0, 1] * 50)"
    command = [sys.executable, "-W", "error", "-c", f"import pandas, termlens; {fit}"]
    assert subprocess.run(command, check=False).returncode == 0
