import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.drivers_simulation import SCENES, simulate
from termlens import Corpus, Vectorizer, select_terms
from termlens.text.repeats import form_letters

LETTER = (
    "I am writing on 3 May to demand that you remove the entries listed under account XXXX "
    "from my file at once, as the statute requires of you"
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def sound(selection):
    """The terms by name, once every figure is seen to be finite and in order."""
    terms = selection.terms
    numbers = terms.select_dtypes("number").drop(columns=[] if selection.target else "odds_ratio")
    assert np.isfinite(numbers).all(axis=None)
    assert ((terms["low"] <= terms["effect"]) & (terms["effect"] <= terms["high"])).all()
    assert terms["logworth"].is_monotonic_decreasing
    assert (selection.drivers["low"] * selection.drivers["high"] > 0).all()
    assert np.isfinite(selection.documents["prediction"]).all()
    assert selection.summary.notna().all()
    return terms.set_index("term")


@pytest.mark.parametrize("rows", [40, 2000])
def test_perfect_separation_is_finite_and_warned_of(notes, rows):
    texts, has, _ = notes(rows=rows, share=0.4)
    found = select_terms(texts, has["bola"])
    assert 10 < sound(found).loc["bola", "odds_ratio"] < 1e7
    assert list(found.drivers["term"]) == ["bola"]
    assert "“bola” all but gives away" in found.notes[0]


def test_terms_that_always_occur_together_share_their_evidence(planted):
    texts, _, chosen, _ = planted
    # By row, some of these made-up words pass for Malay, in which "dari" is a stop word.
    alone = sound(select_terms(Corpus(texts, by_row=False), chosen)).loc["bola"]
    renamed = Corpus(texts.str.replace("bola", "wells fargo"), by_row=False)
    terms = sound(select_terms(renamed, chosen))
    assert terms.loc[["wells", "fargo"], "together_with"].tolist() == ["fargo", "wells"]
    np.testing.assert_allclose(terms.loc[["wells", "fargo"], "effect"], alone["effect"], rtol=1e-3)
    np.testing.assert_allclose(
        terms.loc[["wells", "fargo"], "coefficient"], alone["coefficient"] / 2, rtol=1e-3
    )


def test_near_twins_and_opposites_do_not_hide_each_other(planted):
    texts, has, chosen, _ = planted
    texts = texts + np.where(has["bino"], "", " without")
    texts[5:] = texts[5:].str.replace("bola", "bola twin")
    texts[:2] += " twin"
    terms = sound(
        select_terms(texts, chosen, vectorizer=Vectorizer(stop_words=["the"], weighting="binary"))
    )
    assert set(terms.index[:4]) == {"bola", "twin", "bino", "without"}
    assert terms.loc["without", "effect"] == -terms.loc["bino", "effect"] > 0.8
    assert terms.loc["without", "together_with"] == "no bino"


def test_one_of_several_exclusive_terms_is_found():
    rng = np.random.default_rng(0)
    colour = rng.choice(["red", "green", "blue", "pink"], 2000)
    terms = sound(select_terms(colour, rng.logistic(size=2000) < (colour == "red")))
    assert list(terms.query("q_value < 0.05").index) == ["red"]
    assert terms.loc["red", "low"] < 1 < terms.loc["red", "high"]


def test_a_term_that_is_its_control_is_no_driver(planted):
    texts, has, chosen, _ = planted
    row = sound(select_terms(texts, chosen, covariates=has["bola"])).loc["bola"]
    assert row["low"] < -1 < 1 < row["high"]


@pytest.mark.parametrize("other", ["", "the", None])
def test_one_term_gives_the_two_by_two_odds_ratio(other):
    texts = ["refund"] * 200 + [other] * 400
    outcome = [1] * 120 + [0] * 80 + [1] * 100 + [0] * 300
    row = sound(select_terms(texts, outcome)).loc["refund"]
    assert row["odds_ratio"] == pytest.approx(4.5, rel=0.02)
    assert (row["mean_with"], row["mean_without"]) == pytest.approx((0.6, 0.25))


def test_rows_without_text_do_not_make_every_term_a_driver(notes):
    texts, _, rng = notes(rows=4000)
    silent = rng.random(4000) < 0.5
    assert select_terms(texts.mask(silent), rng.normal(size=4000) + 3 * silent).drivers.empty


@pytest.mark.parametrize("cases", [1, 2, 8])
def test_a_rare_class_finds_nothing_and_says_why(notes, cases):
    found = select_terms(notes()[0], np.arange(1500) < cases)
    assert sound(found)["odds_ratio"].max() < 1000
    assert found.notes[0].startswith("No drivers")
    assert f"Only {cases} of 1,500" in found.notes[1]


def test_missing_outcomes_are_left_out_and_keep_their_rows(planted):
    texts, _, chosen, _ = planted
    known = np.arange(1500) % 5 > 0
    found = select_terms(texts, chosen.where(known))
    pd.testing.assert_frame_equal(found.terms, select_terms(texts[known], chosen[known]).terms)
    assert found.summary["missing_outcomes"] == found.documents["actual"].isna().sum() == 300


def test_series_are_paired_by_label(planted):
    texts, has, chosen, amount = planted
    inputs = {"outcome": chosen, "weights": amount, "covariates": has[["cola"]]}
    shuffled = {name: each.sample(frac=1, random_state=0) for name, each in inputs.items()}
    pd.testing.assert_frame_equal(
        select_terms(texts, **inputs).terms, select_terms(texts, **shuffled).terms
    )


def test_form_letters_match_whatever_their_case_digits_and_masks():
    changed = LETTER.upper().replace("3", "17").replace("XXXX", "XX/XX/2020 XXXX").replace(",", "!")
    groups = form_letters(Corpus([LETTER, "price", changed, "price", LETTER + " today", ""]))
    assert list(groups) == [0, 1, 0, 2, 0, 3]


def test_a_form_letter_is_one_piece_of_evidence_and_a_short_answer_many(notes):
    texts, _, rng = notes(rows=1000)
    outcome = [*(rng.random(1000) < 0.3), *[True] * 300]
    letters = select_terms([*texts, *[LETTER] * 300], outcome)
    assert sound(letters)["q_value"].min() > 0.05
    assert letters.held_out.predicted[1000:].max() < 0.5
    assert select_terms([*texts, *["price"] * 300], outcome).drivers["term"][0] == "price"


@given(
    rows=st.lists(
        st.tuples(
            st.lists(st.sampled_from("pqrs"), max_size=4), st.integers(0, 3), st.integers(0, 3)
        ),
        min_size=2,
        max_size=12,
    ),
    numeric=st.booleans(),
    method=st.sampled_from(["elastic_net", "adaptive", "ridge", "stepwise"]),
    tuning=st.sampled_from(["aicc", "cv", "holdout"]),
)
def test_any_tiny_table_gives_sound_figures_or_a_message(rows, numeric, method, tuning):
    words, values, weights = zip(*rows, strict=True)
    texts = [" ".join(letter * 2 + "o" for letter in each) for each in words]
    outcome = values if numeric else np.array(values) > 1
    try:
        found = select_terms(texts, outcome, weights=weights, method=method, tuning=tuning)
    except ValueError as error:
        assert any(name in str(error) for name in ("outcome", "terms", "weights", "holdout"))
    else:
        sound(found)


def test_planted_terms_in_real_text_are_found_and_covered(data):
    found, false, covered, _ = simulate(SCENES[0], 6, 10, data("wine")).sum(axis=0)
    assert found >= 48
    assert false <= 6
    assert covered / 6 >= 0.88


@pytest.mark.parametrize("scene", [SCENES[3], SCENES[4], SCENES[7]], ids=lambda scene: scene.name)
def test_random_outcomes_in_real_text_seldom_yield_a_driver(data, scene):
    assert np.count_nonzero(simulate(scene, 10, 0, data("wine"))[:, 1]) <= 1


def test_a_control_that_gives_the_outcome_away_is_warned_of(planted):
    texts, _, chosen, _ = planted
    found = select_terms(texts, chosen, covariates=chosen.map({True: "paid", False: "refused"}))
    assert sound(found)["q_value"].min() > 0.05
    assert "The controls all but give away chosen" in found.notes[1]


def test_an_outlier_makes_no_driver_of_its_own_words(planted):
    texts, _, _, amount = planted
    texts, amount = texts.mask(texts.index == 0, "unique"), amount.mask(amount.index == 0, 500)
    row = sound(select_terms(texts, amount, vectorizer=Vectorizer())).loc["unique"]
    assert row["q_value"] > 0.05
    assert row["high"] < 2000


def test_a_rare_level_with_one_outcome_stays_put_along_the_path(notes):
    texts, has, rng = notes(rows=30_000, words=80)
    outcome = rng.logistic(size=len(texts)) < 1.5 + has @ rng.normal(0, 0.4, 80)
    rare = outcome & (outcome.cumsum() < 5)
    found = select_terms(texts, outcome, covariates=rare.rename("rare"))
    chances = found.documents["prediction"][rare]
    # At the optimum the pull of its rows balances that of the prior, whose variance is 100.
    level = found.formula["coefficient"].iloc[-1]
    assert (1 - chances).sum() == pytest.approx(level / 100, rel=0.3)
