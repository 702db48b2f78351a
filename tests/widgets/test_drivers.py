import io
import zipfile

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from termlens import Lexicon, explorer, sample_data
from termlens.sentiment.categories import Categories
from tests.panels import Refused, ask, shown

MARKUP = "<b>%{x}</b>"
VIEWS = ["terms", "predictions", "accuracy", "path", "models"]


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    texts = sample_data(900)["text"].fillna("")
    refund, praise = rng.random((2, 900)) < 0.3
    texts += np.where(refund, rng.choice([" zorb", " zorbs"], 900), "")
    texts += np.where(praise, " wonderful", "")
    left = pd.Series(np.where(rng.logistic(size=900) < 2 * refund - 1, "Yes", "No"))
    return pd.DataFrame(
        {
            "text": texts,
            "left": left.mask(rng.random(900) < 0.05),
            "score": (5 + 3 * praise - 2 * refund + rng.normal(0, 2, 900)).round().clip(0, 10),
            "shop": rng.choice([MARKUP, "north", "south"], 900),
            "part": rng.choice(["training", "training", "validation"], 900),
            "same": "Yes",
        }
    ).set_axis(np.arange(900) // 2)


@pytest.fixture
def ex(table):
    opened = explorer(table, "text", outcome="left", by="shop")
    yield opened
    opened.close()


def listed(ex):
    return shown(ex.panels.toolbar)["selected"]


def view(ex, **options):
    content = shown(ex.panels.drivers, **options)
    assert "problem" not in content, content["problem"]
    return content["view"]


def figures(content):
    return [each for each in content.values() if isinstance(each, dict) and "layout" in each]


def test_it_controls_for_by_and_says_so(ex):
    content = shown(ex.panels.drivers)
    assert "controlling for shop" in content["facts"][0]
    assert content["view"]["about"]["term"].startswith("zorb")
    assert "adjusted for shop" in content["view"]["about"]["sentences"][0]
    ask(ex.panels.drivers, "set_recipe", changes={"control_by": False})
    assert "controlling" not in shown(ex.panels.drivers)["facts"][0]


def test_a_click_lists_the_documents_that_the_count_claims(ex):
    ask(ex.panels.drivers, "set_recipe", changes={"predictors": ["sentiment", "topics"]})
    fit = ex.drivers
    for query in ("", "wonderful"):
        ask(ex.panels.toolbar, "search", query=query)
        for search in ("", "phrases", "Topic 1:"):
            ask(ex.panels.drivers, "page_table", name="drivers", paging={"search": search})
            for row in view(ex)["table"]["rows"][:3]:
                ask(ex.panels.drivers, "pick", term=row["term"], kind=row["kind"])
                assert listed(ex) == row["documents"]
                assert view(ex)["about"]["term"] == row["term"]
    assert ex.drivers is fit


def test_any_spelling_chooses_a_term(ex):
    ex.term = "zorbs"
    assert view(ex)["about"]["chosen"]
    ex.term = "nowhere"
    assert view(ex)["about"]["absent"] == "nowhere"


@pytest.mark.parametrize("outcome", ["left", "score", "shop"])
@pytest.mark.parametrize("recipe", [{"tuning": "cv_1se"}, {"method": "stepwise"}])
def test_every_view_draws_valid_charts(ex, outcome, recipe):
    ex.outcome = outcome
    ask(ex.panels.drivers, "set_recipe", changes=recipe)
    if outcome == "shop":
        ask(ex.panels.drivers, "set_target", levels=[MARKUP])
    options = [{"plot": plot} for plot in ("impact", "ranked", "volcano", "forest", "cloud")]
    drawn = [
        f for each in options + [{"view": v} for v in VIEWS] for f in figures(view(ex, **each))
    ]
    assert len(drawn) >= 7
    for each in drawn:
        assert MARKUP not in go.Figure(each).to_json().replace("\\u003c", "<").replace(
            "\\u003e", ">"
        )


def test_a_rating_can_be_banded_and_the_band_stays_with_its_outcome(ex, table):
    ex.outcome = "score"
    assert "0 to 6" in shown(ex.panels.drivers)["target"]["choices"]
    ask(ex.panels.drivers, "set_target", levels=["0 to 6"])
    np.testing.assert_array_equal(ex.drivers.documents["actual"], table["score"] <= 6)
    with pytest.raises(Refused, match="target is 'high'"):
        ask(ex.panels.drivers, "set_target", levels=["high"])
    ex.outcome = "left"
    assert ex.drivers.target == "Yes"


def test_models_are_listed_and_a_click_switches_to_one(ex):
    ask(ex.panels.drivers, "set_recipe", changes={"method": "ridge"})
    ask(ex.panels.drivers, "set_recipe", changes={"words": False})
    assert "nothing to select from" in shown(ex.panels.drivers)["problem"]
    ask(ex.panels.drivers, "use_model", number=1)
    rows = view(ex, view="models")["table"]["rows"]
    assert [row["current"] for row in rows] == [True, False, False]
    assert rows[0]["held_out"] == ex.drivers.summary["held_out_auc"]
    assert rows[1]["selected"] > rows[0]["selected"]
    assert "nothing to select from" in rows[2]["problem"]
    ex.undo()
    ex.undo()
    assert ex.drivers.summary["method"] == "ridge"


def test_calibration_points_lead_to_their_rows(ex, table):
    ask(ex.panels.drivers, "set_recipe", changes={"tuning": "holdout", "validation": "part"})
    group = view(ex, view="accuracy")["table"]["rows"][-1]
    ask(ex.panels.drivers, "pick_bin", rows=group["rows"], number=group["number"])
    assert len(ex.selected) == group["documents"]
    assert (ex.selected["left"] == "Yes").mean() == pytest.approx(group["actual"])


def test_documents_show_their_contributions(ex):
    view(ex, view="predictions")
    ask(ex.panels.drivers, "order_documents", order="highest")
    first = shown(ex.panels.documents)["documents"][0]
    assert first["detail"]["prediction"] == ex.drivers.documents["prediction"].max()
    marks = [s for passage in first["passages"] for s in passage["segments"] if s["score"]]
    assert any("zorb" in "".join(mark["parts"]) and mark["score"] > 0 for mark in marks)


def test_saved_formula_and_matrix_give_the_saved_predictions(ex):
    archive = zipfile.ZipFile(io.BytesIO(ask(ex.panels.drivers, "save_formula").data))
    formula, matrix = (
        pd.read_csv(archive.open(f"{n}.csv"), keep_default_na=False) for n in ("formula", "matrix")
    )
    saved = pd.read_csv(
        io.BytesIO(ask(ex.panels.drivers, "save_predictions").data), index_col="row"
    )
    cells = matrix.merge(formula).eval("part = value * coefficient")
    log_odds = cells.groupby("row")["part"].sum().reindex(saved.index, fill_value=0)
    np.testing.assert_allclose(
        1 / (1 + np.exp(-log_odds - formula["coefficient"][0])), saved["prediction"]
    )
    assert b"zorb" in ask(ex.panels.drivers, "save_terms").data
    assert b"zorbs" in ask(ex.panels.drivers, "save_lexicon").data


def test_a_kept_model_is_replayed_on_any_table(ex, table):
    ex.workspace.set("Add a category", categories=Categories({"odd": ("zor*",)}))
    changes = {"predictors": ["sentiment", "categories", "topics", "clusters"], "length": True}
    ask(ex.panels.drivers, "set_recipe", changes=changes)
    for rows in (slice(None), slice(7, 8)):
        replayed = ex.apply(table[["text", "shop"]].iloc[rows])["prediction"]
        np.testing.assert_allclose(replayed, ex.drivers.documents["prediction"].iloc[rows])


def test_a_saved_project_shows_its_model_until_it_is_refitted(ex, table, tmp_path):
    ask(ex.panels.drivers, "set_recipe", changes={"predictors": ["topics", "clusters"]})
    terms = ex.drivers.terms
    ex.save(tmp_path / "project.json")
    again = explorer(table.iloc[:400], project=tmp_path / "project.json")
    pd.testing.assert_frame_equal(again.drivers.terms, terms, check_dtype=False)
    for name in VIEWS:
        assert view(again, view=name)
    assert shown(again.panels.drivers)["fit"]["changed"] == "Changed since: the table."
    row = view(again, view="terms")["table"]["rows"][0]
    ask(again.panels.drivers, "pick", term=row["term"])
    assert listed(again) == row["documents"] < terms["documents"][0]
    ask(again.panels.drivers, "refit")
    assert again.drivers.summary["rows"] <= 400
    again.close()


def test_it_can_be_fitted_on_the_selection(ex):
    ask(ex.panels.toolbar, "search", query="wonderful")
    ask(ex.panels.drivers, "refit", on="selection")
    assert ex.drivers.summary["rows"] == ex.selected["left"].count()
    assert "wonderful" in shown(ex.panels.drivers)["fit"]["fitted"]


def test_a_lexicon_edit_refits_only_a_model_that_uses_sentiment(ex):
    fit = ex.drivers
    ex.lexicon = Lexicon({"zorb": -50})
    assert ex.drivers is fit
    ask(ex.panels.drivers, "set_recipe", changes={"predictors": ["sentiment"], "words": False})
    assert ex.drivers.drivers["term"].tolist() == ["Negative phrases"]


def test_missing_and_unusable_outcomes_are_explained_beside_the_controls(ex):
    ex.outcome = "same"
    content = shown(ex.panels.drivers)
    assert "single class" in content["problem"]
    assert "left" in content["outcomes"]
    ex.outcome = None
    assert "view" not in shown(ex.panels.drivers)
    with pytest.raises(ValueError, match="no outcome"):
        _ = ex.drivers


def test_read_only_and_hidden_columns_are_respected(table):
    locked = explorer(table, "text", outcome="left", editable=False)
    for name in ("save_predictions", "save_formula", "refit"):
        with pytest.raises(Refused, match="read-only"):
            ask(locked.panels.drivers, name)
    narrow = explorer(table, "text", outcome="left", columns=[])
    with pytest.raises(Refused, match="not a column"):
        ask(narrow.panels.drivers, "set_recipe", changes={"controls": ["shop"]})


def test_fee_is_flagged_as_reversed_in_the_complaints(data):
    ex = explorer(data("complaints"), "text", outcome="relief", by="product")
    ex.term = "fee"
    assert "opposite directions" in view(ex)["about"]["flag"]


def test_numbered_groups_are_controlled_for_as_groups():
    rng = np.random.default_rng(0)
    shop = rng.integers(1, 4, 900)
    local = np.where(rng.random(900) < 0.1 + 0.7 * (shop == 2), "zorb ", "")
    texts = np.char.add(local, rng.choice(["late", "fine", "slow"], 900))
    df = pd.DataFrame({"text": texts, "shop": shop, "score": rng.normal(2.0 * (shop == 2))})
    ex = explorer(df, outcome="score", by="shop")
    assert ex.drivers.drivers.empty
    exec(ex.to_script(), names := {"df": df})
    np.testing.assert_allclose(names["result"]["prediction"], ex.to_frame()["prediction"])
    ex.close()
