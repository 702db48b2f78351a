"""The random sample in the Codes panel, and the shares that it corrects."""

import numpy as np
import pandas as pd
import pytest

import termlens
from termlens import Codebook, explorer
from termlens.analyses.codes import outputs
from termlens.analyses.codes.analysis import chapter
from termlens.analyses.codes.sample import checked_rows, sample_order
from tests.coding.planted import survey
from tests.panels import ask, shown


@pytest.fixture(scope="module")
def df():
    texts, codes = survey(1500, noise=0.3)
    return pd.DataFrame({"id": np.arange(1500), "text": texts, "truth": codes}).assign(
        shop=["A", "B", "B"] * 500
    )


def code_by_hand(ex, df, rows):
    part = df.iloc[rows]
    ex.codebook = ex.codebook.with_decisions(part["text"], part["truth"], ids=part["id"])


def codes_table(ex):
    content = shown(ex.panels.codes, view="codebook")
    return pd.DataFrame(content["table"]["rows"]).set_index("code"), content["shares"]


@pytest.fixture
def biased(df):
    """With a coder that was taught mostly on one code, and so gives it too often."""
    ex = explorer(df, "text", id="id")
    late = ex.workspace.current(sample_order)[700:]
    is_price = df["truth"].to_numpy()[late] == "price"
    code_by_hand(ex, df, np.append(late[is_price][:150], late[~is_price][:25]))
    ask(ex.panels.codes, "set_model", model="linear")
    ask(ex.panels.codes, "train")
    ask(ex.panels.codes, "set_accuracy", accuracy=0.5)
    ask(ex.panels.codes, "accept", accepted=True)
    yield ex
    ex.close()


def test_a_sample_corrects_the_share_everywhere_and_the_count_stays_what_is_listed(biased, df):
    ex, truth = biased, (df["truth"] == "price").mean()
    table, shares = codes_table(ex)
    assert table.loc["price", "share"] > truth + 0.15 and "low" not in table
    assert "no sample yet" in shares["note"]

    code_by_hand(ex, df, ex.workspace.current(sample_order)[:200])
    table, shares = codes_table(ex)
    price = table.loc["price"]
    assert price["low"] < truth < price["high"] < price["low"] + 0.15
    assert "200 random answers" in shares["note"]
    exported = ex.workspace.current(outputs.tables)["Codes"].set_index("code").loc["price"]
    assert exported["share"] == pytest.approx(price["share"], abs=1e-4)
    assert f"{price['low']:.1%} to {price['high']:.1%}" in ex.workspace.current(chapter).findings[0]

    cells = shown(ex.panels.compare, view="map", kind="code", by="shop")["shown"]["table"]["rows"]
    for cell in (each for each in cells if each["item"] == "price"):
        own = (df["truth"][df["shop"] == cell["group"]] == "price").mean()
        assert cell["low"] < own < cell["high"] < cell["share"]
    assert any(each["item"] == "price" for each in cells)

    ask(ex.panels.codes, "list_code", name="price")
    assert shown(ex.panels.documents)["total"] == price["answers"] > 1500 * price["high"]


def test_the_sample_ends_at_an_answer_that_was_skipped(biased, df):
    order = biased.workspace.current(sample_order)
    code_by_hand(biased, df, np.delete(order[:200], 40))
    assert "40 so far" in codes_table(biased)[1]["note"]
    ask(biased.panels.codes, "check_sample")
    assert shown(biased.panels.documents)["documents"][0]["row"] == order[40]


def test_working_down_the_queue_grows_the_sample(biased, df):
    ask(biased.panels.codes, "set_accuracy", accuracy=0.95)
    ask(biased.panels.codes, "list_queue")
    first = [each["row"] for each in shown(biased.panels.documents)["documents"]]
    for row in first:
        ask(biased.panels.codes, "pick", row=row, name=df["truth"][row])
    assert [each["row"] for each in shown(biased.panels.documents)["documents"]] == first
    assert len(first) // 3 <= len(biased.workspace.current(checked_rows)) < len(first)


def test_the_sample_is_the_same_in_any_row_order_and_draws_each_copy_alone():
    texts = pd.Series(["too dear"] * 300 + [f"rude waiter {each}" for each in range(300)])
    drawn = []
    for column in (texts, texts[::-1]):
        ex = explorer(column.to_frame("text"), "text")
        drawn.append(column.iloc[ex.workspace.current(sample_order)].tolist())
        ex.close()
    assert drawn[0] == drawn[1] and 35 < drawn[0][:100].count("too dear") < 65


def test_codes_by_meaning_and_their_nets_are_corrected(english_model):
    df = termlens.sample_data(900).dropna(subset=["text", "reason"]).reset_index(drop=True)
    df = df.rename(columns={"reason": "truth"})
    names = list(df["truth"].unique())
    ex = explorer(df, "text", id="id", meaning=True)
    ex.codebook = Codebook({"Some": dict.fromkeys(names[:2], "")} | dict.fromkeys(names[2:], ""))
    code_by_hand(ex, df, ex.workspace.current(sample_order)[:120])
    table, _ = codes_table(ex)
    assert table["low"]["Some"] < df["truth"].isin(names[:2]).mean() < table["high"]["Some"]
    assert (table["high"] - table["low"]).max() < 0.17  # the sample alone gives that at 35%
    ex.close()


def test_the_banner_corrects_the_columns_that_hold_enough_of_the_sample(biased, df):
    def price():
        view = shown(biased.panels.compare, view="banner", banner=["shop"])["shown"]
        row = next(each for each in view["table"]["rows"] if each["name"] == "price")
        return row, " ".join(view["notes"])

    row, notes = price()
    assert "†" not in "".join(row["shares"]) and "count the model's codes" in notes
    code_by_hand(biased, df, biased.workspace.current(sample_order)[:130])
    row, notes = price()
    assert row["shares"][0] == f"{codes_table(biased)[0].loc['price', 'share']:.1%}†"
    assert ["†" in each for each in row["shares"]] == [True, False, True]
    assert row["letters"] == ["", "", ""] and "†" in notes
