import pickle
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from termlens import Code, Codebook, Corpus, answer_keys, fit_coder, propose_codebook
from termlens.coding import learning, mixing
from termlens.coding.answers import AnswerKeys
from termlens.coding.by_meaning import passage_odds
from termlens.coding.centres import statement
from termlens.coding.learned import Learned
from termlens.coding.space import Block, Space
from termlens.project import codec
from termlens.text.meaning import reading as readings
from termlens.text.meaning.models import ModelUnavailable
from termlens.text.meaning.reading import read_meaning
from tests.coding.planted import fine_messages, survey

REVIEW = (
    "We waited over an hour before anyone brought our main course to the table. "
    "The bill was far too expensive for such tiny portions. "
    "At least it was easy to park the car right outside the front door of the building."
)
DINING = [
    Code("Slow service", description="a long wait for food"),
    "High prices",
    "Parking",
    "Loud music",
]


@pytest.fixture(scope="module")
def messages(english_model):
    return fine_messages()


@pytest.fixture(scope="module")
def book(messages):
    return Codebook(sorted(messages["code"].dropna().unique()))


def hand_coded(table, n, seed=0):
    return table["code"].where(table.index.isin(table.dropna().sample(n, random_state=seed).index))


def accuracy(scores, codes):
    return (scores.idxmax(axis=1) == codes)[codes.notna()].mean()


def through_a_file(value, kind):
    stored = msgspec.json.decode(b"".join(codec.Writer().sections({"it": value})))
    return codec.convert(stored["it"], kind)


def test_many_names_alone_code_what_is_on_topic(messages, book):
    scores = book.scores(messages["text"], meaning=True)
    on_topic, right = messages["code"].notna(), accuracy(scores, messages["code"])
    assert len(book.codes) > 60
    assert right > 0.77
    assert scores.max(axis=1)[on_topic].mean() == pytest.approx(right, abs=0.07)
    coded = book.apply(messages["text"], meaning=True).any(axis=1)
    assert coded[on_topic].mean() > 0.85
    assert coded[~on_topic].mean() < 0.25
    learned = book.learn(messages["text"])
    assert learned.accuracy is None
    assert "unmeasured" in learned.note


def test_three_codes_leave_the_rest_uncoded(messages):
    names = ["lost_luggage", "weather", "payday"]
    coded = Codebook(names).apply(messages["text"], meaning=True).any(axis=1)
    on_topic = messages["code"].isin(names)
    assert coded[on_topic].mean() > 0.85
    assert coded[~on_topic].mean() < 0.25


@pytest.mark.parametrize("n", [3, 30, 200])
def test_hand_codes_do_no_harm_and_win(messages, book, n):
    texts, gains = Corpus(messages["text"]), []
    alone = book.scores(texts, meaning=True)
    for seed in range(3):
        by_hand = hand_coded(messages, n, seed)
        rest = messages["code"].where(by_hand.isna())
        scores = book.with_decisions(texts, by_hand).scores(texts, meaning=True)
        gains.append(accuracy(scores, rest) - accuracy(alone, rest))
        assert accuracy(scores, by_hand) == 1
    assert np.mean(gains) > -0.015


def test_hand_codes_of_one_kind_do_not_take_over(messages, book):
    texts, codes = messages["text"], messages["code"]
    taught = book.with_decisions(texts, codes.where(codes.isin(["weather", "alarm"])))
    assert accuracy(taught.scores(texts, meaning=True), codes) > 0.77
    assert taught.learn(texts).accuracy is None


def test_a_code_added_after_hand_coding_applies_at_once(messages, book):
    texts, codes = messages["text"], messages["code"]
    by_hand = hand_coded(messages, 150).where(codes != "weather")
    grown = book.without("weather").with_decisions(texts, by_hand).with_code("Weather")
    assert grown.apply(texts, meaning=True)["Weather"][codes == "weather"].mean() > 0.7


def test_a_rule_stands_alone_until_its_code_is_described(messages):
    texts, luggage = messages["text"], messages["code"] == "lost_luggage"
    ruled = Codebook({"Bags": "suitcase", "Other": ""})
    assert ruled.apply(texts, meaning=True).equals(ruled.apply(texts))
    described = ruled.with_code("Bags", description="the airline lost my luggage")
    assert described.apply(texts, meaning=True)["Bags"][luggage].mean() > 0.8


@pytest.mark.parametrize("multiple", [True, False])
def test_a_refusal_wins(messages, book, multiple):
    text = "the airline lost my bag"
    refused = replace(book, multiple=multiple).decide(answer_keys([text]), {"lost_luggage": False})
    texts = pd.concat([messages["text"], pd.Series([text, None])], ignore_index=True)
    given = refused.apply(texts, meaning=True)
    assert not given["lost_luggage"][texts == text].any()
    assert not refused.scores(texts, meaning=True)["lost_luggage"][texts == text].any()
    assert not given.iloc[-1].any()
    assert multiple or given.sum(axis=1).max() == 1


def test_a_review_has_a_passage_and_words_for_each_code(english_model):
    table = Codebook(DINING).explain([REVIEW, None]).set_index("code")
    assert table["passage"].to_dict() == {"Slow service": 0, "High prices": 1, "Parking": 2}
    assert table["text"]["High prices"] == "The bill was far too expensive for such tiny portions"
    assert table["words"].str.split(", ").str[0].tolist() == ["waited", "expensive", "park"]


def test_not_this_takes_a_code_off_one_passage(english_model):
    book = Codebook(DINING).with_example("Parking", REVIEW, False, passage=2)
    assert book.apply([REVIEW], meaning=True).iloc[0].tolist() == [1, 1, 0, 0]
    assert book.with_example("Parking", REVIEW, None, passage=2) == Codebook(DINING)
    with pytest.raises(ValueError, match="passage"):
        book.with_example("Parking", REVIEW, passage=3)


def test_examples_move_a_code_toward_and_away(messages):
    texts, codes = messages["text"], messages["code"]
    vague = Codebook(["Wheels", "Weather"])
    shown = vague.with_example("Wheels", "is my car due an oil change")
    before, after = (each.assign(texts, meaning=True) for each in (vague, shown))
    oil = codes == "oil_change"
    assert after.indicators["Wheels"][oil].sum() > before.indicators["Wheels"][oil].sum() + 3
    assert after.documents["source"][texts == "is my car due an oil change"].item() == "person"

    wide = Codebook(["Vacation days", "Weather"])
    narrow = wide.with_example("Vacation days", "when do I get paid", False)
    before, after = (each.apply(texts, meaning=True)["Vacation days"] for each in (wide, narrow))
    assert after[codes == "payday"].sum() <= before[codes == "payday"].sum() - 5
    assert after[codes == "leave_balance"].mean() > 0.8


def test_examples_are_saved_merged_and_combined_without_their_words(tmp_path):
    base = Codebook(DINING).with_example("Parking", "no spaces")
    ours = base.with_example("Parking", REVIEW, passage=2)
    theirs = base.with_example("Parking", "no spaces", None).with_example(
        "Parking", "lovely", False
    )
    merged = ours.merged(theirs, base=base)
    assert [each.applies for each in merged.code("Parking").examples] == [True, False]
    assert len(merged.combine(["Parking", "Loud music"], "Place").code("Place").examples) == 2
    merged.write(tmp_path / "codes.json")
    assert Codebook.read(tmp_path / "codes.json") == merged
    assert "lovely" not in Path(tmp_path / "codes.json").read_text(encoding="utf-8")
    with pytest.raises(ValueError, match="keep everything"):
        merged.write(tmp_path / "codes.csv")


@pytest.mark.parametrize(("n", "mapped"), [(0, False), (100, False), (100, True)])
def test_what_was_learned_codes_each_row_on_its_own(messages, book, monkeypatch, n, mapped):
    texts = pd.concat([messages["text"], pd.Series([REVIEW, None, "@you"])], ignore_index=True)
    book = book.with_decisions(messages["text"], hand_coded(messages, n)) if n else book
    if mapped:
        monkeypatch.setattr(readings, "MOST_MODEL_PASSAGES", 100)
    learned = through_a_file(book.learn(texts), Learned)
    assert (learned.frame.word_map is not None) == mapped
    whole = book.scores(texts, meaning=True)
    chunks = [
        book.scores(texts[at : at + 250], learned=learned) for at in range(0, len(texts), 250)
    ]
    np.testing.assert_allclose(pd.concat(chunks), whole, atol=2e-3)
    assert book.apply(texts[-3:], learned=learned).equals(book.apply(texts, meaning=True)[-3:])
    assert book.apply([], learned=learned).empty
    with pytest.raises(ValueError, match="not for these codes"):
        book.with_code("New").apply(texts, learned=learned)


def test_one_codeframe_serves_mixed_languages(multilingual_model):
    texts = ["Der Koffer ist nie angekommen", "Mi vuelo salió con tres horas de retraso"]
    texts += ["Le repas était froid et sans goût", "They lost my bag", "Der Flug hatte Verspätung"]
    book = Codebook(["Lost luggage", "Late flight", "Bad food"])
    assert book.scores(texts, meaning=True).to_numpy().argmax(axis=1).tolist() == [0, 1, 2, 0, 1]
    with pytest.raises(ValueError, match="Give the same model"):
        book.apply(texts, learned=book.learn(texts), meaning=Letters())


def test_proposed_codes_keep_their_themes(messages):
    proposed = propose_codebook(messages["text"], 12, meaning=True)
    reading = read_meaning(messages["text"])
    expected = passage_odds(proposed.codes, reading, np.arange(len(messages))) > 0
    assert (proposed.apply(messages["text"], meaning=True) == expected).all(axis=None)


def test_a_coder_learns_from_names_and_uncoded_answers(messages):
    table = messages[messages["code"].isin(messages["code"].unique()[:15])]
    by_hand = hand_coded(table, 45)
    rest = table[by_hand.isna() & table["code"].isin(by_hand)]
    words, both = (
        fit_coder(table["text"], by_hand, model="linear", meaning=m) for m in (None, True)
    )
    guesses = through_a_file(both, type(both)).predict(rest["text"])
    right = (guesses["code"] == rest["code"]).mean()
    assert right > (words.predict(rest["text"])["code"] == rest["code"]).mean() + 0.2
    assert guesses["confidence"].mean() == pytest.approx(right, abs=0.15)
    assert both.predict([None, "where is my card"])["code"].isna().tolist() == [True, False]


class Letters:
    def encode(self, texts):
        return [
            [text.count(letter) + 0.1 for letter in "abcdefghiklmnoprstuvwxy"] for text in texts
        ]


@pytest.mark.parametrize("several", [False, True])
def test_names_and_a_model_that_say_little_leave_it_to_the_words(several):
    (texts, codes), (new, truth) = survey(200, several=several), survey(200, 1, several)
    coder = pickle.loads(pickle.dumps(fit_coder(texts, codes, model="linear", meaning=Letters())))
    assert (coder.predict(new)["code"] == truth).mean() > 0.85


def test_a_stored_model_name_starts_no_download():
    book, texts = Codebook(["Price", "Staff"]), survey(20)[0]
    stored = through_a_file(book.learn(texts, meaning=Letters()), Learned)
    with pytest.raises(ModelUnavailable, match="not on this machine"):
        book.apply(texts, learned=stored)
    expected = book.apply(texts, meaning=Letters())
    assert book.apply(texts, learned=stored, meaning=Letters()).equals(expected)


def test_scores_learn_from_words_with_no_model():
    texts, codes = survey(200)
    book = Codebook().with_decisions(texts, codes.where(codes.index < 60))
    assert accuracy(book.scores(texts)[60:], codes[60:]) > 0.85
    assert book.apply(texts).any(axis=1).sum() < 100


@pytest.mark.parametrize("texts", [[], [None], ["@you"], ["too dear"], ["too dear"] * 30])
@pytest.mark.parametrize("names", [[], ["Other"], ["Price", "Staff"]])
def test_next_to_nothing_is_coded_without_error(texts, names):
    book = Codebook(names)
    scores = book.scores(texts, meaning=Letters())
    assert scores.shape == (len(texts), len(names))
    assert ((scores >= 0) & (scores <= 1)).all(axis=None)
    assert (
        len(book.explain(texts, meaning=Letters()))
        == book.apply(texts, meaning=Letters()).sum().sum()
    )


def test_an_edit_to_a_code_does_not_train_on_the_hand_codes_again(monkeypatch):
    texts, codes = survey(100)
    corpus, book = Corpus(texts), Codebook().with_decisions(texts, codes.where(codes.index < 40))
    learner = learning.Learner(AnswerKeys(corpus), read_meaning(corpus, Letters()))
    learner.learn(book.assign(corpus))
    edited = book.renamed("price", "cost").with_code("New", description="something else")
    expected = edited.scores(corpus, meaning=Letters())
    monkeypatch.delattr(learning, "train_coder")
    assignment = edited.assign(corpus)
    found = learner.chances(assignment, learner.learn(assignment))
    np.testing.assert_allclose(found, expected, atol=1e-3)


@pytest.mark.parametrize("most", [5, 10_000])
def test_blocks_multiply_as_the_vectors_do(monkeypatch, most):
    monkeypatch.setattr(readings, "MOST_MODEL_PASSAGES", most)
    reading = read_meaning([REVIEW, "the bill", REVIEW + " Too loud.", *survey(30)[0]], Letters())
    rows, directions = np.arange(10), np.random.default_rng(0).normal(size=(3, 23))
    block = Block(reading, rows)
    products = block.products(Space(reading).weights(directions))
    found = block.in_context(products, 0.8) * block.lengths[:, None]
    np.testing.assert_allclose(found, reading.in_context(block.at, 0.8) @ directions.T, atol=1e-4)
    np.testing.assert_allclose(block.document_vectors(), reading.document_vectors(rows), atol=1e-5)
    np.testing.assert_allclose(block.best(found), np.maximum.reduceat(found, block.offsets[:-1]))


def test_the_regression_is_ridge():
    rng = np.random.default_rng(0)
    vectors, given = rng.normal(size=(30, 8)).astype(np.float32), rng.random((30, 3)) < 0.4
    slopes, intercepts = mixing._ridge(vectors, given)
    expected = mixing.RIDGE_SLOPE * Ridge(mixing.RIDGE).fit(vectors, given).predict(vectors)
    np.testing.assert_allclose(vectors @ slopes.T + intercepts, expected, atol=1e-3)


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (Code("card_arrival"), "card arrival"),
        (Code("cardArrival", description="cardArrival"), "card Arrival"),
        (Code("Other"), ""),
        (Code("12", description="too dear"), "too dear"),
    ],
)
def test_names_are_read_as_words(code, said):
    assert statement(code.name, code.description) == said
