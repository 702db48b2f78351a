"""Features, suggestions, the editor and non-answers in French and Italian."""

import numpy as np
import pandas as pd
import pytest

from termlens import Corpus, explorer, score_sentiment
from tests.panels import ask

REVIEWS = {
    "fr": [
        "La chambre est magnifique mais le repas était décevant.",
        "Des chambres propres, et un repas fade.",
        "Nous avons aimé la chambre. Le repas n'était pas bon.",
    ],
    "it": [
        "La camera è magnifica ma la cena era deludente.",
        "Le camere pulite, e una cena insipida.",
        "Abbiamo apprezzato la camera. La cena non era buona.",
    ],
}


@pytest.mark.parametrize(
    ("language", "liked", "disliked"), [("fr", "chambre", "repas"), ("it", "camera", "cena")]
)
def test_features_are_found_and_take_their_own_verdicts(language, liked, disliked):
    features = score_sentiment(Corpus(REVIEWS[language] * 5, language)).features()
    features = features.set_index("feature")
    assert set(features.index) == {liked, disliked}
    assert features["mentions"].tolist() == [15, 15]
    assert features.loc[liked, "mean"] > 40
    assert features.loc[disliked, "mean"] < -40


@pytest.mark.parametrize(
    ("language", "word", "uses"),
    [
        ("fr", "cartonneux", ["Le pain est très {}.", "Un gâteau fade et {}."]),
        ("it", "cartonato", ["Il pane è molto {}.", "Un impasto insipido e {}."]),
    ],
)
def test_an_unlisted_adjective_is_suggested(language, word, uses):
    texts = REVIEWS[language] * 30 + [use.format(word) for use in uses] * 5
    first = score_sentiment(Corpus(texts, language)).suggestions().iloc[0]
    assert (first["term"], np.sign(first["score"])) == (word, -1)


@pytest.mark.parametrize(
    ("language", "word", "uses"),
    [
        ("fr", "épicé", ["Le plat est épicé.", "Le plat est epice.", "Il n'est pas épicé."]),
        ("it", "piccante", ["Il sugo è piccante.", "È piccantissimo.", "Non è piccante."]),
    ],
)
def test_an_edit_reaches_other_spellings_and_is_negated(language, word, uses):
    ex = explorer(pd.DataFrame({"text": uses + REVIEWS[language]}), language=language)
    ask(ex.panels.lexicon, "set_entry", term=word, list="sentiment", value=50)
    assert ask(ex.panels.lexicon, "last_effect").endswith("3 documents moved")
    assert np.sign(ex.sentiment.scores[:3]).tolist() == [1, 1, -1]
    ex.close()


@pytest.mark.parametrize(
    ("language", "empty", "complaint"),
    [
        ("fr", ["Rien", "RAS", "Rien de particulier, merci", "Aucune idée"], "Rien ne marche"),
        ("it", ["Niente", "Boh", "Nient'altro, grazie", "Non saprei"], "Non funziona niente"),
    ],
)
def test_non_answers_are_not_scored(language, empty, complaint):
    ex = explorer(
        pd.DataFrame({"text": [*empty, complaint, *REVIEWS[language]]}), language=language
    )
    assert np.isnan(ex.sentiment.scores[:4]).all()
    assert ex.sentiment.scores[4] < 0
    ex.close()
