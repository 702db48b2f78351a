"""Scales, codes for no answer, blank groups and tick-box questions, in every analysis."""

import numpy as np
import pandas as pd
import pytest

import termlens
from termlens.analyses.compare.outputs import tables
from termlens.engine.basics import has_text
from tests.panels import ask, shown

WORDS = ["Very dissatisfied", "Dissatisfied", "Neutral", "Satisfied", "Very satisfied"]
REASONS = ["Price", "Speed", "Staff"]


@pytest.fixture(scope="module")
def df():
    df, rng = termlens.sample_data(900), np.random.default_rng(0)
    ticks = rng.random((len(df), 3)) < [0.5, 0.4, 0.2]
    stars = (df.rating // 2.2 + 1).astype(float)
    return df.assign(
        text=df.text.mask((df.rating >= 9) & (rng.random(len(df)) < 0.7)),
        rating=df.rating.astype(float).mask(df.index % 300 == 0),
        coded=df.rating.astype(float).mask(df.index % 300 == 0, -99),
        region=df.region.mask(df.index % 7 == 0),
        stars=stars,
        words=stars.map(dict(enumerate(WORDS, 1))),
        why=["; ".join(np.compress(row, REASONS)) for row in ticks],
        **dict(zip(REASONS, ticks.T, strict=True)),
    )


def test_codes_for_no_answer_are_missing_everywhere_and_counted(df):
    scores, flags = termlens.score_sentiment(df.text), df[REASONS]
    for run, figures in [
        (lambda y: termlens.select_terms(df.text, y), "terms"),
        (lambda y: termlens.select_terms(df.text, df.churned, covariates=y), "terms"),
        (lambda y: termlens.rating_agreement(scores, y), "levels"),
        (lambda y: termlens.net_promoter(y, df.region), "groups"),
        (lambda y: termlens.trend(df.date, y), "table"),
        (lambda y: termlens.fit_network(flags, y.clip(upper=3)), "confusion"),
    ]:
        coded, clean = run(df.coded.rename("rating")), run(df.rating)
        pd.testing.assert_frame_equal(getattr(coded, figures), getattr(clean, figures))
        assert "3 rows have a code for no answer in rating (-99)" in " ".join(coded.notes)
    means = termlens.mean_by_group(df.coded)
    assert means.estimate[0] == pytest.approx(df.rating.mean())
    assert means.attrs["notes"][0].startswith("3 rows")


def test_a_control_reads_codes_in_new_rows_as_it_did_in_the_fit(df):
    model = termlens.select_terms(df.text, df.churned, covariates=df[["coded"]]).model
    coded, blank = (model.predict(["fine"], {"coded": [cell]}) for cell in (99, np.nan))
    assert coded[0] == blank[0]


def test_a_scale_in_words_gives_what_its_numbers_do(df):
    words, stars = (termlens.select_terms(df.text, df[name]) for name in ("words", "stars"))
    assert words.target is None and words.model.scale == (1, 5)
    pd.testing.assert_frame_equal(words.terms, stars.terms)
    for target in ("top two", "satisfied to very satisfied", WORDS[3:], (4, 5)):
        found = termlens.select_terms(df.text, df.words, target=target)
        np.testing.assert_array_equal(found.actual == 1, df.stars >= 4)
    assert termlens.mean_by_group(df.words).estimate[0] == pytest.approx(df.stars.mean())
    assert termlens.mean_by_group(df.rating, df.words).group.tolist()[:5] == WORDS
    agreement = termlens.rating_agreement(termlens.score_sentiment(df.text), df.words)
    assert agreement.levels.rating.tolist() == WORDS
    assert termlens.fit_network(df[REASONS], df.words).levels == tuple(WORDS)


def test_a_few_stray_cells_leave_a_scale_a_scale(df):
    found = termlens.select_terms(df.text, df.words.mask(df.index < 2, "Satsified"))
    assert found.target is None and "2 such as “Satsified”" in found.notes[1]
    assert list(found.categories) == WORDS


def test_categories_in_no_order_say_which_is_modelled(df):
    assert "is set against the rest" in termlens.select_terms(df.text, df.region).notes[0]


@pytest.mark.parametrize("kind", [object, "category", "string"])
def test_net_promoter_reads_any_kind_of_column(df, kind):
    labelled = df.rating.map({n: str(n) for n in range(10)} | {10: "10 - Extremely likely"})
    score = termlens.net_promoter(df.rating).score
    assert termlens.net_promoter(labelled.astype(kind)).score == score
    ex = termlens.explorer(df[["text"]].assign(nps=labelled.astype(kind)), "text")
    assert shown(ex.panels.compare, view="nps")["shown"]["overall"]["estimate"] == score


def test_net_promoter_names_the_column_and_the_value(df):
    with pytest.raises(ValueError, match=r"ratings \(region\) holds '"):
        termlens.net_promoter(df.region)
    with pytest.raises(ValueError, match=r"ratings \(words\) holds words such as"):
        termlens.net_promoter(df.words)
    ex = termlens.explorer(df[["text"]].assign(nps=df.rating + 1), "text", rating="nps")
    assert "(nps) holds 11" in shown(ex.panels.compare, view="nps")["problem"]


def test_the_panel_its_trend_and_the_export_use_every_rating(df):
    ex = termlens.explorer(df, "text", by="region", date="date", rating="coded", weight="weight")
    expected = termlens.net_promoter(df.rating, df.region, weights=df.weight)
    assert expected.groups.group.iloc[-1] == "(blank)"
    assert expected.groups.documents.sum() == expected.rated == df.rating.count()
    view = shown(ex.panels.compare, view="nps")["shown"]
    assert view["overall"]["estimate"] == pytest.approx(expected.score)
    assert view["overall"]["with_text"] < view["overall"]["documents"] == expected.rated
    assert view["notes"][0].startswith("3 rows")
    exported = tables(ex.workspace.snapshot())["Net Promoter Score"]
    np.testing.assert_allclose(exported.estimate, expected.groups.estimate)
    ask(ex.panels.compare, "pick_group", group="(blank)")
    assert shown(ex.panels.toolbar)["selected"] == exported.with_text.iloc[-1]
    ask(ex.panels.toolbar, "clear_selection")
    years = shown(ex.panels.compare, view="time", subject="nps", period="year")["shown"]
    by_year = termlens.net_promoter(df.rating, pd.to_datetime(df.date).dt.year, weights=df.weight)
    scores = [row["estimate"] for row in years["table"]["rows"]]
    np.testing.assert_allclose(scores, by_year.groups.estimate)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("reason", REASONS)
def test_each_answer_is_a_group_as_if_it_were_its_own_column(df, reason, weighted):
    options = {"weights": df.weight if weighted else None}
    for table in (
        lambda by: termlens.mean_by_group(df.rating, by, **options),
        lambda by: termlens.net_promoter(df.rating, by, **options).groups,
        lambda by: termlens.trend(df.date, df.rating, by=by, reach=2, **options).table,
        lambda by: termlens.compare_groups(df.text, by, **options).terms.drop(columns="q_value"),
    ):
        several, own = table(df.why), table(df[reason].map({True: reason, False: "other"}))
        several, own = (
            each[each.group == reason].drop(columns="marked", errors="ignore")
            for each in (several, own)
        )
        key = "term" if "term" in own else "documents"
        several, own = (
            each.sort_values(key, kind="stable", ignore_index=True) for each in (several, own)
        )
        pd.testing.assert_frame_equal(several, own, atol=1e-6)


def test_an_answer_given_twice_counts_once_and_codes_sort_as_numbers():
    means = termlens.mean_by_group([1, 2, 3, 4], ["1,2", "2,10,2", "10", None])
    assert means.group.tolist() == ["1", "2", "10", "(blank)"]
    assert means.estimate.tolist() == [1, 1.5, 2.5, 4]


def test_answers_are_groups_and_filters_on_screen(df):
    ex = termlens.explorer(df, "text", by="why", date="date")
    written = df[has_text(ex.workspace.snapshot())]
    terms = shown(ex.panels.compare, view="terms", group="Speed")["shown"]
    assert terms["groups"] == [*REASONS, "(blank)"]
    sizes = terms["group"]["documents"], terms["rest"]["documents"]
    assert sizes == (written.Speed.sum(), (~written.Speed).sum())
    for options in ({"view": "map"}, {"view": "map", "scores": True}):
        row = shown(ex.panels.compare, **options)["shown"]["table"]["rows"][0]
        ask(ex.panels.compare, "pick_group", group=row["group"], item=row["item"])
        assert shown(ex.panels.toolbar)["selected"] == row["documents"]
    ask(ex.panels.toolbar, "clear_selection")
    values = shown(ex.panels.filters, column="why")["values"]["rows"]
    assert {row["value"]: row["documents"] for row in values}["Price"] == written.Price.sum()
    for reason in ("Price", "Staff"):
        ask(ex.panels.filters, "toggle_value", column="why", value=reason)
    assert shown(ex.panels.toolbar)["selected"] == (written.Price | written.Staff).sum()
    ask(ex.panels.filters, "set_exclude", column="why", exclude=True)
    assert shown(ex.panels.toolbar)["selected"] == (~written.Price & ~written.Staff).sum()


def test_wordy_answers_are_not_taken_for_the_text():
    options = [f"It was the {word} that I liked" for word in "abcdefg"]
    ticks = np.random.default_rng(0).random((300, 7)) < 0.4
    why = [", ".join(np.compress(row, options)) for row in ticks]
    ex = termlens.explorer(pd.DataFrame({"why": why, "said": [f"ok then {n}" for n in range(300)]}))
    state = ex.workspace.state
    assert (state.text, state.table.kinds["why"]) == ("said", "category")


def test_bands_of_a_number_leave_out_its_codes(df):
    ages = pd.Series(df.index % 82 + 18).mask(df.index % 100 == 0, 999)
    ex = termlens.explorer(df.assign(age=ages), "text", by="age")
    content = shown(ex.panels.compare, view="sentiment")
    *_, oldest, blank = (row["group"] for row in content["shown"]["table"]["rows"])
    assert oldest.endswith(" to 99") and blank == "(blank)"
    assert content["group_notes"][0].startswith("9 rows")


def test_a_number_filter_leaves_out_the_codes(df):
    content = shown(termlens.explorer(df, "text").panels.filters, column="coded")
    assert list(content["limits"]) == [0, 10] and content["notes"][0].startswith("3 rows")
