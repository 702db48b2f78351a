import pytest
from pandas.testing import assert_frame_equal

from termlens import compare_groups, sample_data, select_terms


@pytest.fixture(scope="module")
def sample():
    return sample_data()


def says(sample, pattern):
    return sample["text"].str.contains(pattern, case=False, na=False)


def test_it_is_repeatable_and_says_that_it_is_synthetic(sample):
    assert_frame_equal(sample, sample_data(2000))
    assert "Synthetic" in sample.attrs["note"]
    assert len(sample_data(1)) == 1


def test_it_is_varied_and_has_gaps(sample):
    assert sample["id"].is_unique
    assert sample["text"].nunique() > 0.9 * len(sample)
    assert 0.01 < sample["text"].isna().mean() < 0.05
    assert 0.3 < sample["reason"].notna().mean() < 0.5
    assert set(sample["rating"]) == set(range(11))
    assert not sample["text"].str.contains("[{}|]|ITEM").any()
    assert says(sample, "recieved").any()


def test_planted_patterns_show(sample):
    crashes = says(sample, "crash")
    spring = sample["date"].between("2025-03-10", "2025-05-20")
    assert crashes[spring].mean() > 3 * crashes[~spring].mean()
    held = says(sample, "on hold").groupby(sample["channel"]).mean()
    assert held.idxmax() == "Phone"
    terms = select_terms(sample["text"], sample["churned"], target="Yes").terms
    assert ((terms["q_value"] < 0.05) & (terms["effect"] > 0)).sum() >= 3


@pytest.mark.parametrize("weight", [None, "weight"])
def test_three_regions_have_terms_of_their_own(sample, weight):
    marked = compare_groups(sample["text"], sample["region"], weights=sample.get(weight)).marked
    for region, term in {"North": "courier", "West": "price", "East": "refund"}.items():
        terms = set(marked["term"][marked["group"] == region])
        assert term in terms
        assert len(terms) >= 5


@pytest.mark.parametrize("rows", [0, 2.5, "10", 10**9])
def test_bad_row_counts(rows):
    with pytest.raises((TypeError, ValueError), match="rows is"):
        sample_data(rows)
