import pytest
from sklearn.metrics import roc_auc_score

from benchmarks.sentiment_accuracy import RATED, aspect_scores, correlation, part, polar_aspects
from termlens import Lexicon, score_sentiment


@pytest.mark.parametrize(("name", "lexicon", "target"), RATED)
def test_scores_follow_ratings_on_the_development_half(name, lexicon, target, data_path):
    data_path(name)
    table = part(name, held_out=False)
    scores = score_sentiment(table["text"], Lexicon.builtin(lexicon)).scores
    assert correlation(scores, table["rating"]) >= target


def test_features_part_praise_from_blame(data_path):
    data_path("aspects")
    table = polar_aspects(held_out=False)
    assert roc_auc_score(table["good"], aspect_scores(table)) >= 0.93
