"""Columns are paired by label when both sides have labels, and otherwise by position."""

import numpy as np
import pandas as pd
import pytest

import termlens as tl

ROWS = tl.sample_data(200).sample(frac=1, random_state=0)
PLAIN = ROWS.reset_index(drop=True)


def drivers(texts, rows):
    found = tl.select_terms(texts, rows.churned, covariates=rows[["region"]], weights=rows.weight)
    return [*found.terms.logworth, *found.predict(texts, rows[["region"]])]


JOBS = {
    "drivers": drivers,
    "groups": lambda texts, rows: tl.compare_groups(texts, rows.region).terms.share,
    "coder": lambda texts, rows: tl.fit_coder(texts, rows.reason, model="knn").predict(texts).code,
    "rating": lambda texts, rows: [
        tl.rating_agreement(tl.score_sentiment(texts), rows.rating).pearson
    ],
}


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("form", [list, np.array, lambda texts: tl.Corpus(list(texts))])
def test_texts_with_no_index_pair_with_a_shuffled_table_by_position(job, form):
    found, expected = JOBS[job](form(ROWS.text), ROWS), JOBS[job](PLAIN.text, PLAIN)
    pd.testing.assert_series_equal(
        pd.Series(list(found)), pd.Series(list(expected)), check_exact=True
    )


def test_other_lists_pair_with_a_shuffled_column_by_position():
    assert tl.cohen_kappa(list(ROWS.region), ROWS.region).kappa == 1
    pd.testing.assert_frame_equal(
        tl.mean_by_group(list(ROWS.rating), ROWS.region),
        tl.mean_by_group(PLAIN.rating, PLAIN.region),
    )


def test_an_array_of_covariates_pairs_with_shuffled_texts_by_position():
    controls = ROWS[["rating", "weight"]].to_numpy()
    shuffled, plain = (
        tl.select_terms(rows.text, rows.churned, covariates=controls) for rows in (ROWS, PLAIN)
    )
    pd.testing.assert_frame_equal(shuffled.terms, plain.terms)


@pytest.mark.parametrize(
    ("texts", "by"),
    [(list(PLAIN.text[:50]), PLAIN.region), (PLAIN.text[:50], list(PLAIN.region))],
)
def test_a_longer_column_is_refused_unless_labels_pick_its_rows(texts, by):
    with pytest.raises(ValueError, match="by has 200 rows but there are 50 texts"):
        tl.compare_groups(texts, by)
