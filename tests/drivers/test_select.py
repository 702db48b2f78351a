import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from termlens import TermClassifier, TermRegressor, Vectorizer, elastic_net_path, select_terms
from termlens.core.progress import Cancelled, listening


def by_term(selection):
    return selection.terms.set_index("term")


@pytest.mark.parametrize("method", ["elastic_net", "adaptive", "lasso", "ridge", "stepwise"])
@pytest.mark.parametrize("tuning", ["aicc", "bic", "cv", "cv_1se", "holdout"])
@pytest.mark.parametrize("numeric", [False, True])
def test_every_method_keeps_the_planted_terms(planted, method, tuning, numeric):
    texts, _, chosen, amount = planted
    found = select_terms(texts, amount if numeric else chosen, method=method, tuning=tuning)
    terms = by_term(found)
    assert terms.loc["bola", "coefficient"] > 0 > terms.loc["bino", "coefficient"]
    assert set(terms.index[:2]) == {"bola", "bino"}
    assert found.path["chosen"].sum() == 1
    assert found.path.query("chosen")["terms"].item() == terms["selected"].sum()
    np.testing.assert_allclose(found.predict(texts), found.documents["prediction"])
    if method in ("ridge", "stepwise"):
        assert terms["selected"].sum() == {"ridge": 40, "stepwise": 2}[method]


def test_coefficients_are_those_of_the_path_at_the_lowest_aicc(planted):
    texts, has, chosen, _ = planted
    found = select_terms(texts, chosen)
    assert found.summary["aicc"] == found.path["aicc"].min()
    path = elastic_net_path(has, chosen, lambdas=[found.summary["lambda"]])
    np.testing.assert_allclose(
        by_term(found)["coefficient"][has.columns], path.coefficients[0], atol=1e-4
    )
    p, k = found.documents["prediction"], found.summary["selected"] + 1
    deviance = -2 * np.log(p.where(chosen, 1 - p)).sum()
    assert found.summary["aicc"] == pytest.approx(
        deviance + 2 * k + 2 * k * (k + 1) / (1500 - k - 1)
    )


@pytest.mark.parametrize("numeric", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
def test_effects_and_intervals_match_an_unpenalised_fit(planted, numeric, weighted):
    texts, has, chosen, amount = planted
    y = amount if numeric else chosen.astype(float)
    weights = np.random.default_rng(3).lognormal(0, 0.6, len(y)) if weighted else np.ones(len(y))
    family = sm.families.Gaussian() if numeric else sm.families.Binomial()
    oracle = sm.GLM(y, sm.add_constant(has), family, var_weights=weights).fit()
    x = sm.add_constant(has).to_numpy()
    bread = np.linalg.inv(x.T @ (x * (weights * family.variance(oracle.mu))[:, None]))
    scores = x * (weights * (y - oracle.mu)).to_numpy()[:, None]
    errors = np.sqrt(np.diag(bread @ scores.T @ scores @ bread))[1:]
    terms = by_term(select_terms(texts, y, weights=weights)).loc[has.columns]
    assert (abs(terms["effect"] - oracle.params[1:]) < 0.45 * errors).all()
    ratios = (terms["high"] - terms["low"]) / (2 * 1.96 * errors)
    assert ratios.between(0.88, 1.25).all()
    assert ratios.median() == pytest.approx(1, abs=0.08)


def test_one_standard_error_rule_takes_the_simplest_model_within_it(planted):
    texts, _, chosen, _ = planted
    path = select_terms(texts, chosen, tuning="cv_1se").path
    best = path.loc[path["criterion"].idxmin()]
    within = path["criterion"] <= best["criterion"] + best["error"]
    assert path["chosen"].idxmax() == within.idxmax() < best.name


def test_a_control_removes_a_confounded_term_and_flags_a_reversed_one(notes):
    texts, has, rng = notes(rows=6000, words=10)
    shop = pd.Series(rng.random(6000) < 0.1 + 0.4 * has["bola"] + 0.45 * has["bino"])
    outcome = rng.logistic(size=6000) < 1 - 3 * shop + 0.6 * has["bola"]
    assert by_term(select_terms(texts, outcome)).loc["bino", "q_value"] < 1e-6
    covariates = pd.DataFrame({"channel": shop.map({True: "shop", False: "web"})})
    found = select_terms(texts, outcome, covariates=covariates)
    assert list(found.drivers["term"]) == ["bola"]
    assert by_term(found).loc["bola", "reversed"]
    assert "adjusted for channel and 9 other terms" in found.describe("bola")
    assert "opposite directions" in found.describe("bola")
    with pytest.raises(ValueError, match="covariates lacks 'channel'"):
        found.predict(texts)


def test_missing_covariates_get_an_indicator_and_new_levels_the_baseline(planted):
    texts, _, _, amount = planted
    rng = np.random.default_rng(1)
    price = pd.Series(rng.normal(1e6, 1e3, 1500)).mask(rng.random(1500) < 0.2)
    region = pd.Series(rng.choice(["north", "north", "south", None], 1500))
    y = amount + (price.fillna(price.mean()) - 1e6) / 500 + 3 * price.isna() - 4 * region.isna()
    found = select_terms(texts, y, covariates={"price": price, "region": region})
    formula = found.formula.set_index("term")["coefficient"]
    assert formula["price"] == pytest.approx(1 / 500, rel=0.1)
    assert formula["price (missing)"] == pytest.approx(3, abs=0.4)
    assert formula["region = (missing)"] == pytest.approx(-4, abs=0.4)
    new = found.predict(
        ["bola"] * 2, pd.DataFrame({"price": [1e6] * 2, "region": ["east", "north"]})
    )
    assert new[0] == new[1]


def test_length_control_removes_terms_that_only_mark_long_texts(notes):
    texts, _, rng = notes(rows=3000, words=10)
    padding = rng.integers(0, 60, 3000)
    stops = [
        " the",
        " of",
        " and",
        " to",
        " in",
        " it",
        " is",
        " was",
        " that",
        " for",
        " on",
        " as",
    ]
    # One stop word over and over would be a passage that the texts share, and so a template.
    texts += [
        "".join(rng.choice(stops, n)) + " lengthy" * int(rng.random() < n / 60) for n in padding
    ]
    outcome = np.log1p(texts.str.count(" ") + 1) + rng.normal(size=3000)
    assert "lengthy" in set(select_terms(texts, outcome).drivers["term"])
    assert by_term(select_terms(texts, outcome, length=True)).loc["lengthy", "q_value"] > 0.05


def test_predictors_compete_with_words_or_stand_alone(planted):
    texts, _, _, amount = planted
    extra = pd.DataFrame(np.random.default_rng(2).normal(size=(1500, 2)), columns=["mood", "noise"])
    y = amount + 3 * extra["mood"]
    alone = select_terms(texts, y, predictors=extra, words=False)
    assert list(alone.terms["term"]) == ["mood", "noise"]
    assert alone.terms["effect"][0] == pytest.approx(3, abs=0.2)
    both = select_terms(texts, y, predictors=extra)
    assert {"mood", "bola", "bino"} <= set(both.drivers["term"])
    np.testing.assert_allclose(both.predict(texts, predictors=extra), both.documents["prediction"])


def test_contributions_add_up_to_the_prediction_and_the_formula(planted):
    texts, _, chosen, _ = planted
    found = select_terms(texts, chosen)
    documents, formula = found.documents, found.formula["coefficient"].to_numpy()
    log_odds = np.log(documents["prediction"] / (1 - documents["prediction"]))
    np.testing.assert_allclose(
        documents[["baseline", "positive", "negative"]].sum(axis=1), log_odds
    )
    np.testing.assert_allclose(formula[0] + found.matrix @ formula[1:], log_odds)
    assert found.contributions["total"].sum() == pytest.approx((log_odds - formula[0]).sum())


def test_scores_match_scikit_learn(planted):
    texts, _, chosen, amount = planted
    weights = np.arange(1500) % 3 + 1
    for y, measure in ((chosen, roc_auc_score), (amount, r2_score)):
        held = select_terms(texts, y, weights=weights).held_out
        assert held.score == pytest.approx(measure(y, held.predicted, sample_weight=weights))


def test_held_out_rows_reach_nothing_that_is_fitted(planted):
    texts, _, _, amount = planted
    held = pd.Series(np.arange(1500) % 4 == 0)
    options = {"tuning": "holdout", "holdout": held.map({True: "Validation", False: "Training"})}
    seen = []

    def predictors(training):
        seen.append(training)
        return pd.DataFrame(index=texts.index)

    first = select_terms(texts, amount, predictors=predictors, **options).held_out
    second = select_terms(texts.mask(held, texts + " novel"), amount.mask(held, -amount), **options)
    np.testing.assert_array_equal(first.rows, np.flatnonzero(held))
    np.testing.assert_allclose(first.predicted, second.held_out.predicted)
    np.testing.assert_array_equal(seen[-1], ~held)


def test_rating_predictions_stay_in_scale_and_become_a_lexicon(planted):
    texts, has, _, _ = planted
    stars = (3 + 2 * has["bola"] + 2 * has["bumo"] - 2 * has["bino"]).clip(1, 5)
    texts = texts.mask(texts.index % 3 == 0, texts.str.replace("bola", "bolas"))
    found = select_terms(
        texts, stars, vectorizer=Vectorizer(stemming="combine", weighting="binary")
    )
    assert found.predict(["bola bumo", "bino"]).tolist() == [5, pytest.approx(1.2, abs=0.2)]
    scores = found.to_lexicon().sentiment
    assert scores["bola"] == scores["bolas"] > 50
    assert scores["bino"] < -50


def test_same_seed_gives_the_same_result(planted):
    texts, _, chosen, _ = planted
    first, again, other = (select_terms(texts, chosen, tuning="cv", seed=s) for s in (1, 1, 2))
    pd.testing.assert_frame_equal(first.terms, again.terms, check_exact=True)
    assert first.path["criterion"][5] == again.path["criterion"][5] != other.path["criterion"][5]


def test_a_fit_can_be_cancelled(planted):
    def cancel(message, fraction):
        if message.startswith("Fitting"):
            raise Cancelled

    with listening(cancel), pytest.raises(Cancelled):
        select_terms(planted[0], planted[2])


def test_estimators_work_in_pipelines(planted):
    texts, has, chosen, amount = planted
    assert (
        cross_val_score(make_pipeline(TermClassifier()), texts, chosen, scoring="roc_auc").mean()
        > 0.6
    )
    table = pd.DataFrame({"note": texts, "size": np.arange(1500) % 7})
    assert cross_val_score(TermRegressor(text="note"), table, amount + table["size"]).mean() > 0.5
    labels = np.select([has["bola"] > 0, has["bino"] > 0], ["a", "b"], "c")
    fitted = pickle.loads(pickle.dumps(TermClassifier().fit(list(texts), labels)))
    assert list(fitted.predict(["bola", "bino", "cola"])) == ["a", "b", "c"]
    np.testing.assert_allclose(fitted.predict_proba(texts).sum(axis=1), 1)


def test_a_covariate_may_share_the_name_of_a_built_in_control(planted):
    texts, _, _, amount = planted
    control = amount + np.random.default_rng(0).normal(size=len(amount))
    plain, clashing = (
        select_terms(texts, amount, covariates={name: control}, length=True)
        for name in ("size", "document length")
    )
    np.testing.assert_allclose(clashing.terms["effect"], plain.terms["effect"])
    assert clashing.model.covariate_names == ["document length"]
    np.testing.assert_allclose(
        clashing.predict(texts, {"document length": control}), plain.documents["prediction"]
    )


def test_the_lexicon_scores_merged_words_as_they_are_written(planted):
    texts, has, _, _ = planted
    texts = texts.mask(texts.index % 3 == 0, texts.str.replace("bola", "top notch"))
    vectorizer = Vectorizer(recodes={"bola": "praise", "top notch": "praise"})
    scores = select_terms(texts, 1 + 4 * has["bola"], vectorizer=vectorizer).to_lexicon().sentiment
    assert scores["bola"] == scores["top notch"] > 50
