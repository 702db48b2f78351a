"""Features, edits, superlatives and suggestions in Spanish and Portuguese."""

import pytest

from termlens import Corpus, score_sentiment


def score(text, language, lexicon=None):
    return score_sentiment(Corpus([text], language), lexicon).scores[0]


@pytest.mark.parametrize(
    ("language", "texts", "liked", "disliked"),
    [
        (
            "es",
            ["La habitación es preciosa, pero el hotel es caro.", "Las habitaciones son cómodas."],
            "habitación",
            "hotel",
        ),
        (
            "pt",
            ["A refeição é ótima, mas o hotel é caro.", "As refeições são saborosas."],
            "refeição",
            "hotel",
        ),
    ],
)
def test_a_feature_takes_its_plural_and_its_own_clause(language, texts, liked, disliked):
    features = score_sentiment(Corpus(texts * 5, language)).features().set_index("feature")
    assert features["mentions"].to_dict() == {liked: 10, disliked: 5}
    assert features.loc[liked, "mean"] > 0 > features.loc[disliked, "mean"]


@pytest.mark.parametrize(
    ("language", "word", "plain", "negated"),
    [
        ("es", "pintón", "Es pintón", "No es nada pintón"),
        ("pt", "catita", "É catita", "Não é nada catita"),
    ],
)
def test_a_users_word_is_negated_once(language, word, plain, negated):
    lexicon = score_sentiment([plain], language).lexicon.with_sentiment({word: 50})
    assert score(plain, language, lexicon) == 50
    assert score(negated, language, lexicon) == -45


@pytest.mark.parametrize(
    ("language", "plain", "superlative"),
    [
        ("es", "rico", "riquísimas"),
        ("es", "amable", "amabilisimo"),
        ("es", "sucio", "sucísimo"),
        ("pt", "agradável", "agradabilíssima"),
        ("pt", "lento", "lentissimo"),
    ],
)
def test_a_superlative_is_stronger_than_its_word(language, plain, superlative):
    assert score(superlative, language) == pytest.approx(1.3 * score(plain, language))


@pytest.mark.parametrize(
    ("language", "word", "texts"),
    [
        (
            "es",
            "pintón",
            ["Bonito y pintón.", "Muy pintón, me gusta.", "La caja trae un cable feo."],
        ),
        (
            "pt",
            "catita",
            ["Bonito e catita.", "Muito catita, adoro.", "A caixa traz um cabo feio."],
        ),
    ],
)
def test_a_word_listed_with_praise_is_suggested(language, word, texts):
    suggested = score_sentiment(Corpus(texts * 10, language)).suggestions().set_index("term")
    assert suggested.loc[word, "score"] > 0
