import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import sparse, stats

from termlens import Corpus, Vectorizer, changing_terms, compare_groups
from termlens.compare.contrasts import contrast, fisher_z, tally


@pytest.fixture(scope="module")
def answers():
    rng = np.random.default_rng(0)
    words = np.array([a + b + "x" for a in "bcdfghjk" for b in "aeiou"])
    region = rng.choice(["north", "south", "west"], 900)
    refund = rng.random(900) < np.where(region == "north", 0.4, 0.1)
    texts = [" ".join(rng.choice(words, 5)) + " refund refund" * int(has) for has in refund]
    columns = {"text": texts, "region": region, "refund": refund}
    return pd.DataFrame(columns | {"weight": rng.lognormal(0, 0.6, 900)})


def test_the_planted_term_alone_is_marked_with_its_weighted_shares(answers):
    found = compare_groups(answers.text, answers.region, weights=answers.weight)
    assert found.marked[["group", "term"]].to_numpy().tolist() == [["north", "refund"]]
    share, elsewhere = (
        np.average(rows.refund, weights=rows.weight)
        for rows in (answers.query("region == 'north'"), answers.query("region != 'north'"))
    )
    top = found.terms.iloc[0]
    np.testing.assert_allclose(
        [top.share, top.share_elsewhere, top.log_ratio],
        [share, elsewhere, np.log2(share / elsewhere)],
    )
    assert top.documents == (answers.refund & (answers.region == "north")).sum()


def test_tails_match_fishers_exact_test():
    rng = np.random.default_rng(1)
    n1, n2 = np.geomspace(5, 5000, 2000).astype(int), rng.integers(20, 20000, 2000)
    rate = rng.choice([0.002, 0.02, 0.3, 0.9], 2000)
    a, c = rng.binomial(n1, rate ** rng.uniform(0.4, 1.5, 2000)), rng.binomial(n2, rate)
    z = fisher_z(*(x.astype(float) for x in (a, n1, c, n2)))
    exact = stats.hypergeom(n1 + n2, a + c, n1)
    tail = np.minimum(exact.sf(a - 1), exact.cdf(a))
    clear = (tail < 0.1) & (tail > 1e-250)
    assert clear.sum() > 500
    np.testing.assert_allclose(stats.norm.logsf(np.abs(z[clear])), np.log(tail[clear]), atol=0.2)
    assert (np.abs(z[tail >= 0.1]) < 1.4).all()


def test_q_values_are_over_every_group_and_term(answers):
    terms = compare_groups(answers.text, answers.region).terms
    np.testing.assert_allclose(terms.q_value, stats.false_discovery_control(10**-terms.logworth))


def test_the_weighted_test_agrees_with_a_sandwich_estimate_on_large_counts():
    rng = np.random.default_rng(2)
    group = rng.integers(0, 2, 20000)
    weights = rng.lognormal(group, 0.7)
    has = rng.random(20000) < 0.25 + 0.04 * group + 0.1 * (weights > 3)
    found = contrast(*tally(sparse.csr_array(has[:, None]), group, 2, weights))
    fit = sm.WLS(has * 1.0, sm.add_constant(group), weights).fit(cov_type="HC0")
    assert found.z[1, 0] == pytest.approx(fit.tvalues[1], rel=0.06)


@pytest.mark.parametrize("spread", [0, 0.7, 1.5])
@pytest.mark.parametrize("sizes", [[0.5, 0.5], [0.02, 0.08, 0.3, 0.6]])
def test_random_groups_seldom_mark_a_term(spread, sizes):
    rng = np.random.default_rng(3)
    matrix = sparse.csr_array(rng.random((1500, 300)) < np.geomspace(0.002, 0.6, 300))
    alarms = 0
    for _ in range(150):
        groups = rng.choice(len(sizes), 1500, p=sizes)
        found = contrast(*tally(matrix, groups, len(sizes), rng.lognormal(0, spread, 1500)))
        alarms += found.q_value.min() < 0.05
    assert alarms <= 11  # 7.5 are allowed on average


def test_a_difference_that_the_weights_remove_is_not_marked():
    """Young people say "app", and are oversampled in one group only."""
    young = np.r_[np.arange(2000) < 1600, np.arange(2000) < 1000]
    group = np.repeat(["a", "b"], 2000)
    texts = np.where(young & (np.arange(4000) % 2 == 0), "phone app", "phone")
    weights = np.where(group == "b", 1, np.where(young, 0.625, 2.5))
    assert compare_groups(texts, group).marked.term.tolist() == ["app"]
    assert compare_groups(texts, group, weights=weights).marked.empty


@pytest.mark.parametrize("factor", [1e-6, 1000])
def test_scaling_the_weights_changes_nothing(answers, factor):
    def terms(weights):
        found = compare_groups(answers.text, answers.region, weights=weights).terms
        return found.sort_values(["group", "term"], ignore_index=True)

    pd.testing.assert_frame_equal(terms(answers.weight), terms(answers.weight * factor))
    pd.testing.assert_frame_equal(terms(None), terms(np.full(900, factor)))


def test_rows_without_text_or_weight_are_left_out():
    found = compare_groups(
        ["tea", None, "tea", "milk", "milk", "tea"],
        [1, 1, None, 2, 1, 3],
        weights=[1, 1, 1, 1, 0, 0],
    )
    assert found.n_dropped == 3 and found.groups.documents.tolist() == [1, 1, 1]
    assert found.groups.group.tolist() == [1, 2, "(blank)"]
    assert found.terms.share.tolist() == [1, 0] * 3 and np.isfinite(found.terms.log_ratio).all()


def test_an_absent_term_never_has_a_positive_log_ratio():
    terms = compare_groups(["tea"] * 92 + ["milk"], [0, 0] + [1] * 91).terms
    assert (np.sign(terms.log_ratio) == np.sign(terms.share - terms.share_elsewhere)).all()


def test_series_are_paired_by_label_and_a_vectorizer_is_obeyed(answers):
    shuffled = answers.region.sample(frac=1, random_state=0)
    found = compare_groups(Corpus(answers.text), shuffled, vectorizer=Vectorizer(ngrams=2))
    assert set(found.marked.term[:2]) == {"refund", "refund refund"}


@pytest.mark.parametrize(
    "by, error, message",
    [
        (["a", "a"], ValueError, "only one group"),
        ([None, None], ValueError, "no groups"),
        (["a"], ValueError, "by has 1 rows"),
        ("region", TypeError, "by is a str"),
    ],
)
def test_bad_groups_are_explained(by, error, message):
    with pytest.raises(error, match=message):
        compare_groups(["tea", "milk"], by)


def test_an_identifier_is_refused_as_groups():
    with pytest.raises(ValueError, match="limit is 2,000 groups"):
        compare_groups(["tea"] * 3000, range(3000))


def test_grape_varieties_are_marked_by_their_flavours(data):
    wine = data("wine")
    marked = compare_groups(wine.text, wine.variety).marked
    assert "cherry" in marked.query("group == 'Pinot Noir'").term.head(10).tolist()


def test_past_the_limit_on_tests_the_commonest_terms_are_compared(monkeypatch):
    monkeypatch.setattr("termlens.compare.groups.MAX_TESTS", 4)
    texts = ["fee late", "fee late rude", "fee slow", "fee late"]
    table = changing_terms(texts, ["2020", "2020", "2021", "2021"])
    assert sorted(table["term"]) == ["fee", "late"]
