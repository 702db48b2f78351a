from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeRegressor

from termlens import Corpus, fit_coder
from termlens.coding import learners
from termlens.coding.forests import Forest
from termlens.coding.variables import TextOptions, counted, fit_variables
from termlens.core.progress import Cancelled, listening
from termlens.text.counts import count_terms
from tests.coding.planted import CUES, FILLER, survey


@pytest.fixture(scope="module")
def noisy():
    return fit_coder(*survey(1_600, noise=0.3))


@pytest.fixture(scope="module")
def task():
    texts, codes = survey(150, noise=0.2)
    given = codes.str.get_dummies().to_numpy(bool)
    answers = counted(count_terms(Corpus(texts), TextOptions().rules("en")), True)
    variables, answers = fit_variables(answers, np.arange(150), given)
    return learners.Task(variables.design(answers), given, False, 0, lambda: None)


def multiplied_out(design):
    return sparse.hstack([design.direct, design.words @ design.spelling]).toarray().astype(float)


def test_linear_is_ridge_regression(task):
    x = multiplied_out(task.design)
    expected = Ridge(learners.RIDGE, fit_intercept=False).fit(x, task.given).predict(x)
    np.testing.assert_allclose(
        learners.fit_linear(task).scorer.scores(task.design), expected, atol=0.02
    )


def test_many_codes_are_fitted_in_blocks_as_if_alone(task):
    x, given = multiplied_out(task.design), np.random.default_rng(0).random((150, 70)) < 0.1
    given[:, 3] = False
    expected = Ridge(learners.RIDGE, fit_intercept=False).fit(x, given).predict(x)
    scores = learners.fit_linear(task._replace(given=given)).scorer.scores(task.design)
    np.testing.assert_allclose(scores, expected, atol=0.02)


def test_svm_is_a_support_vector_machine(task):
    x = multiplied_out(task.design)
    peer = LinearSVC(C=0.5 / learners.SVM_RIDGE, fit_intercept=False).fit(
        x, task.given.argmax(axis=1)
    )
    scores = learners.fit_svm(task).scorer.scores(task.design)
    np.testing.assert_allclose(scores, peer.decision_function(x), atol=0.05)


@pytest.mark.parametrize("dense", [False, True])
def test_trees_are_those_of_scikit_learn(task, dense):
    rng, x = np.random.default_rng(0), task.design.direct.toarray()
    targets = (task.given + dense * rng.normal(size=task.given.shape)).astype(np.float32)
    forest, expected, gains = Forest(task.design, 3, 0), 0, 0
    weights = rng.integers(4, size=len(x))
    for leaves in (2, 5, 9):
        tree = forest.grow(sparse.csr_array(targets), weights, leaves, x.shape[1])
        forest.add(tree, tree.means)
        peer = DecisionTreeRegressor(max_leaf_nodes=leaves, random_state=0).fit(x, targets, weights)
        expected += peer.predict(x)
        gains += weights @ (peer.predict(x) - np.average(targets, 0, weights)) ** 2
    trees = forest.trees(votes=False)
    seen = weights > 0  # variables that tie on these may differ on the rest
    np.testing.assert_allclose(trees.scores(task.design)[seen], expected[seen], atol=3e-4)
    np.testing.assert_allclose(forest.gains.sum(axis=0), gains, rtol=1e-5)
    with pytest.raises(ValueError, match="damaged"):
        replace(trees, left=np.zeros_like(trees.left))


@pytest.mark.parametrize("several", [False, True])
@pytest.mark.parametrize("model", ["linear", "svm", "boosting", "forest", "knn", "blend"])
def test_every_model_learns_the_cues(model, several):
    coder = fit_coder(*survey(200, several=several), model=model)
    texts, codes = survey(200, 1, several)
    assert (coder.predict(texts)["code"] == codes).mean() > 0.85
    right = coder.by_code["recall"] * coder.by_code["answers"]
    np.testing.assert_allclose(np.diag(coder.confusion)[:3], right)
    for code, terms in coder.influence.groupby("code"):
        assert terms["influence"].sum() == pytest.approx(100)
        assert set(terms[terms["direction"] > 0]["term"][:3]) == set(CUES[code])


def test_confidence_is_calibrated_and_the_accuracy_asked_for_is_kept(noisy):
    texts, codes = survey(3_000, 1, noise=0.3)
    table = noisy.triage(texts, 0.95)
    right = table["code"] == codes
    assert table["confidence"].mean() == pytest.approx(right.mean(), abs=0.05)
    assert right[table["accepted"]].mean() > 0.93
    assert table["accepted"].mean() > 0.6
    assert table["queue"].isna().equals(table["accepted"])
    assert noisy.threshold(1.0) == np.inf


def test_auto_compares_every_model_and_option(noisy):
    table = noisy.comparison
    assert set(table["model"]) == set(learners.LEARNERS)
    assert table[["stop_words", "stemming", "ngrams"]].nunique().tolist() == [2, 2, 3]
    assert table[table["chosen"]]["model"].tolist() == [noisy.model]
    assert noisy.confusion.to_numpy().sum() == noisy.n_answers == 1_600
    assert noisy.accuracy_curve.iloc[-1][["share", "accuracy"]].tolist() == [1, noisy.accuracy]


def test_an_answer_is_coded_alike_in_any_company(noisy):
    texts = pd.Series(["so expensive", None, "zzz", "", "waiters were rude"], index=[5, 5, 3, 2, 1])
    together = noisy.predict(texts)
    assert together.index.equals(texts.index)
    assert together["code"].isna().tolist() == [False, True, False, True, False]
    for row in range(len(texts)):
        alone = noisy.predict(texts[row : row + 1])["confidence"]
        np.testing.assert_allclose(alone, together["confidence"][row : row + 1], rtol=1e-5)
    assert noisy.predict([]).empty


def test_results_repeat_and_codes_keep_their_type():
    texts, codes = survey(60, noise=0.2)
    numbers = codes.map({"price": 1, "staff": 2, "speed": 3}).where(texts.index > 4)
    first, second = (fit_coder(texts, numbers, model="forest").predict(texts) for _ in range(2))
    pd.testing.assert_frame_equal(first, second)
    assert set(first["code"]) == {1, 2, 3}


def test_uncoded_answers_change_nothing_without_meaning():
    texts, codes = survey(120, noise=0.2)
    some, units = codes.where(texts.index % 3 > 0), texts.index // 4
    coders = [fit_coder(each, some, model="blend", unit=units) for each in (texts, Corpus(texts))]
    pd.testing.assert_frame_equal(*(coder.predict(texts) for coder in coders))


def test_lists_text_and_columns_of_codes_are_read_alike():
    texts, codes = survey(60, several=True)
    forms = codes, codes.str.split("|"), codes.str.get_dummies()
    assert len({fit_coder(texts, form, model="linear").calibration.slope for form in forms}) == 1


def test_unrelated_codes_are_never_accepted():
    texts, codes = survey(300)
    coder = fit_coder(texts, codes.sample(frac=1, random_state=0).to_numpy(), model="linear")
    assert "no better" in coder.notes[-1]
    assert not coder.triage(survey(300, 1)[0], 0.8)["accepted"].any()


def test_form_letters_do_not_flatter_the_accuracy():
    rng = np.random.default_rng(0)
    letters = [" ".join(rng.choice(FILLER, 25)) for _ in range(60)]
    assert (
        fit_coder(letters * 4, list(rng.choice(["a", "b"], 60)) * 4, model="linear").accuracy < 0.7
    )


@pytest.mark.parametrize("model", ["auto", "knn", "boosting"])
def test_codes_with_one_example(model):
    coder = fit_coder(["cheap", "cheap price", "price", "rude", "the"], list("aaabc"), model=model)
    assert "seldom given: a, b, c" in coder.notes[0]
    assert coder.predict(["cheap"])["code"].tolist() == ["a"]


def test_unknown_words_get_a_middling_confidence():
    coder = fit_coder(["😀", "😡"] * 10, ["glad", "cross"] * 10, model="linear")
    known, unknown = coder.predict(["😡", "price"])["confidence"]
    assert known > 0.9
    assert 0.2 < unknown < 0.7


def test_auto_copes_with_stop_words_alone_and_with_any_language():
    assert fit_coder(["the", "it"] * 10, ["a", "b"] * 10).predict(["it"])["code"][0] == "b"
    coder = fit_coder(["drogo", "wolno"] * 10, ["a", "b"] * 10, language="pl")
    assert coder.predict(["za drogo"])["code"][0] == "a"


@pytest.mark.parametrize(
    ("texts", "codes", "options", "says"),
    [
        (["a b"] * 6, [None] * 6, {}, "no coded rows"),
        (["a b"] * 6, ["x"] * 6, {}, "'x' in every coded row"),
        (["a", "b"], ["x", "y"], {}, "only 2 coded rows"),
        ([None] * 6, ["x", "y"] * 3, {}, "empty in every coded row"),
        (["a b"] * 6, ["x", "y"], {}, "codes has 2 rows"),
        (["a b"] * 600, list(range(600)), {}, "600 different codes"),
        (["a b"] * 6, ["x", "y"] * 3, {"model": "deep"}, "model is 'deep'"),
    ],
)
def test_bad_input_is_explained(texts, codes, options, says):
    with pytest.raises(ValueError, match=says):
        fit_coder(texts, codes, **options)


def test_training_shows_progress_and_can_be_cancelled():
    fractions = []

    def listener(message, fraction):
        fractions.append(fraction or 0)
        if fractions[-1] > 0.3:
            raise Cancelled

    with listening(listener), pytest.raises(Cancelled):
        fit_coder(*survey(100))
    assert len(fractions) > 20


def test_auto_beats_a_tfidf_svm_on_real_answers(data):
    table = data("airline_tweets").dropna(subset="negativereason").sample(3_500, random_state=1)
    texts, codes = table["text"], table["negativereason"]
    guesses = fit_coder(texts[:500], codes[:500]).predict(texts[500:])
    peer = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LinearSVC()).fit(
        texts[:500], codes[:500]
    )
    accuracy = (guesses["code"] == codes[500:]).mean()
    assert accuracy > peer.score(texts[500:], codes[500:]) + 0.02
    assert guesses["confidence"].mean() == pytest.approx(accuracy, abs=0.05)
