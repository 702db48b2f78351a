import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import termlens
from termlens.analyses.codes.settings import CODING
from termlens.analyses.drivers.settings import SETTINGS, Recipe
from termlens.export.results import ExportWarning
from termlens.text.rules import as_rules
from tests.panels import ask


def run(source, df):
    names = {"df": df}
    exec(source, names)
    return names


def assert_same_results(found, expected):
    assert set(found) == set(expected)
    for name, column in expected.items():
        if column.dtype.kind in "iuf":
            np.testing.assert_allclose(found[name].astype(float), column, atol=1e-9, err_msg=name)
        else:
            as_text = [each.astype("string").fillna("").tolist() for each in (found[name], column)]
            assert as_text[0] == as_text[1], name


def test_the_frame_has_every_row_and_result_whatever_is_selected(make, df):
    ex = make()
    ex.term, ex.feature = "price", "delivery"
    frame = ex.to_frame()
    assert_frame_equal(frame[list(df)], df)
    expected = termlens.score_sentiment(df["text"], ex.lexicon).documents["score"]
    np.testing.assert_array_equal(frame["sentiment"], expected)
    np.testing.assert_array_equal(frame["prediction"], ex.drivers.documents["prediction"])
    assert {"sentiment_ship", "category_refunds", "topic_1", "cluster", "code: Price"} < set(frame)


def test_a_column_named_as_a_result_is_kept():
    df = pd.DataFrame({"text": ["very good food"], "sentiment": ["pos"]})
    frame = termlens.explorer(df).to_frame()
    assert frame["sentiment_original"].tolist() == ["pos"]
    assert frame["sentiment"].iloc[0] > 0


def test_a_model_that_cannot_be_fitted_is_named_and_left_out(df):
    with pytest.warns(ExportWarning, match="No predictions"):
        frame = termlens.explorer(df.assign(churned="No"), outcome="churned").to_frame()
    assert list(frame) == [*df, "sentiment"]


@pytest.mark.parametrize("rows", [slice(None), slice(7, 8), slice(0, 0), slice(None, None, -3)])
def test_apply_gives_any_rows_the_results_they_have_in_the_explorer(curated, df, rows):
    new = df.iloc[rows].drop(columns=["churned", "weight", "date"])
    expected = curated.to_frame().iloc[rows].drop(columns=["churned", "weight", "date"])
    assert_frame_equal(curated.apply(new), expected, atol=1e-9)


def test_apply_finds_its_columns_or_names_what_is_missing(curated, df):
    expected = curated.to_frame()["prediction"]
    np.testing.assert_allclose(curated.apply(df.rename(columns=str.upper))["prediction"], expected)
    renamed = df.rename(columns={"text": "said"})
    np.testing.assert_allclose(curated.apply(renamed, text="said")["prediction"], expected)
    assert curated.apply(df.assign(text=None, region="Mars"))["sentiment"].isna().all()
    with pytest.raises(ValueError, match="column 'text', which this table lacks"):
        curated.apply(renamed)
    with pytest.raises(ValueError, match="controls for 'region'"):
        curated.apply(df[["text"]])


def test_dask_scores_lazily_on_a_cluster_as_pandas_does(curated, df):
    dd = pytest.importorskip("dask.dataframe")
    distributed = pytest.importorskip("distributed")
    new = df.reset_index(drop=True)
    lazy = curated.apply(dd.from_pandas(new, npartitions=4).query("index >= 160"))
    assert isinstance(lazy, dd.DataFrame)
    local = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with (
        distributed.LocalCluster(**local, dashboard_address=None) as cluster,
        distributed.Client(cluster),
    ):
        found = lazy.compute()
    assert_same_results(found, curated.apply(new.iloc[160:]))
    assert found.dtypes.equals(lazy.dtypes)


def test_the_script_reproduces_the_explorer(curated, df):
    names = run(curated.to_script(), df)
    assert_same_results(names["result"], curated.to_frame())
    assert_frame_equal(names["drivers"].terms, curated.drivers.terms)
    assert names["lexicon"] == curated.lexicon
    assert names["codebook"] == curated.codebook
    assert as_rules(names["vectorizer"]) == curated.workspace.state.terms


def test_the_script_reproduces_a_model_with_other_predictors(make, df):
    ex = make(outcome="rating")
    sources = ("sentiment", "categories", "codes", "topics", "clusters")
    recipe = Recipe("lasso", "bic", predictors=sources, controls=("channel",), length=True)
    ex.workspace.edit("Fit", lambda state: SETTINGS.update(state, recipe=recipe))
    names = run(ex.to_script(), df)
    assert_frame_equal(names["drivers"].terms, ex.drivers.terms, atol=1e-7)
    assert_same_results(ex.apply(df), ex.to_frame())


def test_a_plain_script_is_short_and_runs_on_a_file_with_no_widget(df, tmp_path):
    source = termlens.explorer(df).to_script()
    assert len(source.splitlines()) < 35
    (tmp_path / "a.py").write_text(f"{source}assert 'ipywidgets' not in sys.modules", "utf-8")
    df.to_csv(tmp_path / "a.csv", index=False)
    subprocess.run([sys.executable, "a.py", "a.csv"], cwd=tmp_path, check=True)


def test_stored_models_are_replayed_by_the_script_on_the_next_delivery(make, tmp_path):
    first = make()
    ask(first.panels.codes, "train")
    first.workspace.edit("Accept", lambda state: CODING.update(state, accepted=True, accuracy=0.5))
    first.save(tmp_path / "p.json")
    later = termlens.sample_data(300)
    ex = termlens.explorer(later, project=tmp_path / "p.json")
    assert (ex.to_frame()["code_source"] == "model").any()
    assert_same_results(ex.to_frame(), first.apply(later))
    assert_same_results(run(ex.to_script(), later)["result"], ex.to_frame())
