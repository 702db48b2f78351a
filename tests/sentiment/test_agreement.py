import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr

from termlens import rating_agreement, score_sentiment

SCORES = pd.Series([80, 60, -70, np.nan, 75, -40, 10], index=list("abcdefg"))
STARS = [5, 4, 1, 3, 1, 2, None]


@pytest.mark.parametrize(
    "rating",
    [
        STARS,
        pd.Series(STARS, index=SCORES.index)[::-1],
        [stars and f"{stars} stars" for stars in STARS],
        pd.Categorical.from_codes([4, 3, 0, 2, 0, 1, -1], list("EDCBA"), ordered=True),
    ],
)
def test_agreement_uses_the_documents_that_have_both(rating):
    agreement = rating_agreement(SCORES, rating)
    assert agreement.pearson == pytest.approx(pearsonr([80, 60, -70, 75, -40], [5, 4, 1, 1, 2])[0])
    assert (agreement.documents, agreement.unscored) == (5, 1)
    assert agreement.levels["mean"].tolist() == [2.5, -40, 60, 80]
    assert agreement.queue().tolist() == [4]


def test_labels_are_ratings():
    scores = score_sentiment(["awful", "fine", "wonderful"])
    levels = rating_agreement(scores, ["Negative", "neutral", "positive"]).levels
    assert levels["rating"].tolist() == ["Negative", "neutral", "positive"]


def test_a_fine_scale_is_banded():
    levels = rating_agreement(pd.Series(np.arange(100.0)), np.arange(100)).levels
    assert levels["rating"][0] == "0 to 9"
    assert levels["documents"].tolist() == [10] * 10


@pytest.mark.parametrize("rating", [[3] * 7, list("abcdefg"), [None] * 7])
def test_what_is_no_rating_is_refused(rating):
    with pytest.raises(ValueError, match=r"rating .* Choose"):
        rating_agreement(SCORES, rating)


def test_weights_count_like_repeated_rows():
    weights = [3, 1, 2, 1, 1, 0, 1]
    weighted = rating_agreement(SCORES, STARS, weights)
    repeated = rating_agreement(SCORES.repeat(weights), pd.Series(STARS).repeat(weights).tolist())
    assert weighted.pearson == pytest.approx(repeated.pearson)
    assert weighted.levels["mean"].dropna().tolist() == pytest.approx(
        repeated.levels["mean"].tolist()
    )
