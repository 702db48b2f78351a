import re
import zlib
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from termlens import Corpus, Lexicon, explorer, score_sentiment
from termlens.analyses.sentiment.arithmetic import by_document, score_steps
from termlens.core.progress import Cancelled, listening
from termlens.sentiment.tone import reading, training
from termlens.text.meaning.encoders import OwnEncoder, model_encoder
from termlens.text.meaning.models import ENGLISH

GERMAN = "Die Lieferung kam leider viel zu spät und niemand hat uns geholfen."
TEXTS = [
    "The lid came off in my hand on day two. I have asked for my money back.",
    "Lovely soup, but the service was really slow. We sat by the window. I would go again!",
    "The parcel was posted on Tuesday.",
    "My daughter has not put it down since her birthday.",
    "The zorpy strap is terrible.",
    "A zorpy little bag, and great value.",
    "It is zorpy.",
    "https://example.com/a @someone",
    "",
    None,
]


class Hashing:
    """A model of the user's own: a bag of hashed words."""

    def __init__(self):
        self.read = []

    def encode(self, texts):
        self.read += texts
        vectors = np.zeros((len(texts), 256))
        for row, text in enumerate(texts):
            for word in re.findall(r"\w+", text.lower()):
                vectors[row, zlib.crc32(word.encode()) % 256] += 1
        return vectors


def test_the_model_reads_what_the_lexicon_misses(english_model):
    texts = ["The wheels fell off after one trip.", "She sings like an angel.", TEXTS[2]]
    scores = score_sentiment(texts, Lexicon({"zorpy": 10}), meaning=True).scores
    assert np.sign(scores).tolist() == [-1, 1, 0]


def test_a_row_with_nothing_to_read_has_no_score(english_model):
    assert np.isnan(score_sentiment(TEXTS, meaning=True).scores).tolist() == [0] * 7 + [1] * 3
    assert np.isnan(score_sentiment(["", None], meaning=True).scores).all()
    assert score_sentiment([], meaning=True).suggestions().empty


@pytest.mark.parametrize(
    ("language", "good", "bad"),
    [
        ("ar", "الفندق ممتاز والموظفون لطفاء", "الطعام بارد والغرفة قذرة"),
        ("fi", "Aivan ihana paikka, kiitos!", "Tuote oli rikki ja palvelu surkeaa."),
        ("uk", "Дуже смачно, дякую!", "Жахлива якість, все зламалося."),
        ("ko", "정말 맛있고 친절해요", "서비스가 끔찍했어요"),
    ],
)
def test_a_language_with_no_lexicon_is_scored(multilingual_model, language, good, bad):
    scores = score_sentiment(Corpus([good, bad], language), meaning=True).scores
    assert scores[0] > 30 and scores[1] < -30


def test_a_stray_foreign_row_does_not_change_the_model(english_model, monkeypatch):
    loaded, load = [], reading.encoder_for
    monkeypatch.setattr(
        reading, "encoder_for", lambda *given: loaded.append(given[0]) or load(*given)
    )
    texts = [*TEXTS * 3, GERMAN]
    scores = score_sentiment(texts, meaning=True)
    assert loaded == [ENGLISH]
    alone = [score_sentiment([text], "general", meaning=True).scores[0] for text in TEXTS]
    np.testing.assert_array_equal(scores.scores[: len(TEXTS)], alone)
    assert scores.scores[-1] == score_sentiment(texts).scores[-1] < 0


@pytest.mark.parametrize("foreign", [1, 8])
def test_the_function_reads_with_the_explorers_model(english_model, multilingual_model, foreign):
    table = pd.DataFrame({"text": TEXTS * 3 + [GERMAN] * foreign})
    scores, ex = score_sentiment(table["text"], meaning=True), explorer(table, "text", meaning=True)
    np.testing.assert_array_equal(scores.scores, ex.sentiment.scores)
    ex.close()
    assert np.isnan(scores.tones.means[-1]) == (foreign == 1) and scores.scores[-1] < 0


def test_a_large_table_scores_as_its_parts_do():
    words = np.array(
        ["great", "awful", "late", "soup", "the", "bag", "never", "came", "love", "it"]
    )
    drawn = np.random.default_rng(0).choice(words, (60_000, 6))
    texts = pd.Series(map(" ".join, drawn))
    whole = score_sentiment(texts, "general", meaning=Hashing()).scores
    part = score_sentiment(texts[::600], "general", meaning=Hashing()).scores
    np.testing.assert_array_equal(whole[::600], part)


@pytest.mark.parametrize("aggregate", ["mean", "minmax"])
@pytest.mark.parametrize("score", [-95, 95])
def test_an_edit_moves_each_document_as_it_moves_the_words(english_model, aggregate, score):
    corpus, edited = Corpus(TEXTS), Lexicon.builtin().with_sentiment({"zorpy": score})

    def moves(meaning):
        before, after = (
            score_sentiment(corpus, each, aggregate=aggregate, meaning=meaning).scores
            for each in (None, edited)
        )
        return np.nan_to_num(after) - np.nan_to_num(before)

    np.testing.assert_allclose(moves(True), moves(None) * reading.WORDS_SHARE, atol=1e-8)
    assert np.sign(moves(True)).tolist() == [0] * 4 + [np.sign(score)] * 3 + [0] * 3


@pytest.mark.parametrize("aggregate", ["mean", "minmax"])
def test_the_hover_has_a_line_a_sentence_and_adds_up(english_model, aggregate):
    scores = score_sentiment(TEXTS[:7], aggregate=aggregate, meaning=True)
    rows = np.arange(7)
    for row, phrases in enumerate(by_document(scores.phrases_in(rows), rows)):
        steps = score_steps(scores, row, phrases)
        tones = [int(step.rpartition(": ")[2]) for step in steps if step.startswith("Meaning of")]
        assert len(tones) == len(re.findall(r"[.!]", TEXTS[row]))
        a, words, b, meaning, total = map(Decimal, re.findall(r"[-+]?[\d.]+", steps[-1]))
        assert float(meaning) == pytest.approx(np.mean(tones), abs=0.05)
        assert not phrases or any(step.endswith(f"= {words:+f}") for step in steps[:-1])
        assert abs(a * words + b * meaning - total) <= Decimal("0.5")
        assert float(total) == pytest.approx(scores.scores[row], abs=0.5)


def test_tables_account_for_the_model(english_model):
    scores = score_sentiment(TEXTS, meaning=True)
    points = scores.contributions.groupby("document")["points"].sum()
    np.testing.assert_allclose(points, scores.scores[points.index], atol=1e-8)
    documents, sentences = scores.documents, scores.sentences
    np.testing.assert_array_equal(documents["lexicon_score"], score_sentiment(TEXTS).scores)
    means = sentences.groupby("document")["score"].mean()
    np.testing.assert_allclose(means, documents["meaning_score"].dropna())
    assert TEXTS[1][sentences["start"][3] : sentences["end"][3]] == "We sat by the window"


def test_scores_about_a_feature_are_the_lexicons(english_model):
    scores = score_sentiment(TEXTS, feature="soup", meaning=True)
    np.testing.assert_array_equal(scores.scores, score_sentiment(TEXTS, feature="soup").scores)
    overall = score_sentiment(TEXTS, meaning=True).scores
    np.testing.assert_array_equal(scores.about(None).scores, overall)


def test_a_long_document_is_read_from_end_to_end_at_even_steps():
    text = " ".join(f"This is sentence number {number}." for number in range(200))
    sentences = score_sentiment([text], meaning=Hashing()).sentences
    assert len(sentences) == reading.MOST_SENTENCES
    assert (sentences["start"].iloc[0], sentences["end"].iloc[-1]) == (0, len(text) - 1)


def test_another_model_is_fitted_once_on_the_shipped_sentences():
    first, second = Hashing(), Hashing()
    head = score_sentiment(["Good soup"], meaning=first).tones.head
    np.testing.assert_array_equal(head.coefficients, training.fit_head(OwnEncoder(Hashing())))
    score_sentiment(["Good soup"], meaning=second)
    assert second.read == [*reading.PROBES, "Good soup."]


def test_a_cancelled_reading_goes_on_from_where_it_stopped(monkeypatch):
    monkeypatch.setattr(reading, "TEXTS_AT_ONCE", 2)
    model, texts = Hashing(), [f"Good order {number}" for number in range(10)]
    expected = score_sentiment(texts, meaning=Hashing()).tones.scores
    reader = reading.ToneReader(Corpus(texts), model)

    def cancel(_, fraction):
        if fraction and fraction > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled), listening(cancel):
        reader.read()
    np.testing.assert_array_equal(reader.read().scores, expected)
    assert sum(text.startswith("Good order") for text in model.read) == len(texts)


def test_the_head_is_a_ridge_regression():
    encoder = OwnEncoder(Hashing())
    parts = list(training.labelled_sentences(True)), training.labelled_terms("en")
    vectors = [encoder.encode([text for text, _ in part]).astype(float) for part in parts]
    centred = np.vstack([each - each.mean(axis=0) for each in vectors])
    weights = np.repeat([1, training.TERM_WEIGHT], [*map(len, parts)])
    penalty = training.PENALTY * (weights @ centred**2).mean()
    labels = [score for part in parts for _, score in part]
    slopes = Ridge(penalty).fit(centred, labels, weights).coef_
    head = training.fit_head(encoder, english_only=True)[:-1]
    np.testing.assert_allclose(
        head / np.linalg.norm(head), slopes / np.linalg.norm(slopes), atol=1e-6
    )


def test_the_shipped_head_is_what_the_script_gives(english_model):
    head = training.fit_head(model_encoder(english_model), english_only=True)
    assert np.corrcoef(head, np.loadtxt(training.head_file(english_model)))[0, 1] > 0.98


def test_no_sentence_is_labelled_twice():
    sentences = pd.Series([text for text, _ in training.labelled_sentences()])
    assert sentences[sentences.duplicated()].tolist() == []


def test_disputed_words_are_suggested(english_model):
    things = ["room", "meal", "view", "trip", "show", "garden", "stay", "concert"]
    texts = [f"The {thing} was {word}." for thing in things for word in ("wonderful", "horrible")]
    lexicon = Lexicon({"zorpy": 10})
    found = score_sentiment(texts, lexicon, meaning=True).suggestions().set_index("term")
    assert np.sign(found["score"]).to_dict() == {"wonderful": 1, "horrible": -1}
    assert set(found["source"]) == {"meaning"}
    decided = lexicon.with_sentiment({"wonderful": -20, "horrible": 0})
    assert score_sentiment(texts, decided, meaning=True).suggestions().empty


def test_a_built_in_score_that_the_model_disputes_is_suggested(english_model):
    texts = [f"The {thing} was horrible." for thing in ("room", "meal", "trip", "show", "stay")]
    mistaken = Lexicon.builtin().with_sentiment({"horrible": 40}).as_built_in()
    [found] = score_sentiment(texts, mistaken, meaning=True).suggestions().itertuples()
    assert (found.term, found.listed) == ("horrible", 40) and found.score < 0
