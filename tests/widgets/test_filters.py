import pandas as pd
import pytest

from termlens import Codebook, explorer, sample_data
from tests.panels import Refused, ask, shown

TABLE = pd.DataFrame(
    {
        "text": ["good tea", "bad tea", "good milk", "sour milk", "fine tea", "warm tea"],
        "shop": ["a", "b", "a", None, "c", "a"],
        "price": [1.5, 2, None, 4, 5, 6],
        "day": ["31/01/2021 23:59", "1/02/2021", "28/02/2021", "", "1/03/2021", "2/03/2022"],
        "note": [
            f"the {word} was on the table" for word in ["Cup", "pot", "cup", "jug", "lid", "tin"]
        ],
    }
)


@pytest.fixture
def ex():
    return explorer(TABLE, "text")


def chips(ex):
    return [chip["label"] for chip in shown(ex.panels.toolbar)["chips"]]


def test_values_are_ticked_and_left_out(ex):
    for value in ("a", "b", "(blank)", "b"):
        ask(ex.panels.filters, "toggle_value", column="shop", value=value)
    assert ex.selected.index.tolist() == [0, 2, 3, 5] and chips(ex) == ["shop: a, (blank)"]
    ask(ex.panels.filters, "set_exclude", column="shop", exclude=True)
    assert ex.selected.index.tolist() == [1, 4]
    ask(ex.panels.filters, "clear", column="shop")
    assert chips(ex) == []


def test_counts_of_values_follow_the_other_filters(ex):
    ex.term = "tea"
    ask(ex.panels.filters, "toggle_value", column="shop", value="b")
    rows = shown(ex.panels.filters, column="shop")["values"]["rows"]
    assert [tuple(row.values()) for row in rows] == [
        ("a", 2, False),
        ("b", 1, True),
        ("c", 1, False),
    ]


def test_ranges_include_both_ends_and_combine(ex):
    assert shown(ex.panels.filters, column="price")["limits"] == [1.5, 6]
    ask(ex.panels.filters, "set_range", column="price", low=2)
    ask(ex.panels.filters, "set_range", column="price", high=5)
    assert ex.selected.index.tolist() == [1, 3, 4]
    ask(ex.panels.filters, "set_dates", column="day", last="2021-02")
    assert ex.selected.index.tolist() == [1]
    assert chips(ex) == ["price: 2 to 5", "day: 2021-01-31 to 2021-02"]


def test_another_text_column_is_searched_in_any_case(ex):
    assert shown(ex.panels.filters, column="note")["kind"] == "text"
    ask(ex.panels.filters, "set_text", column="note", text="CUP")
    assert ex.selected.index.tolist() == [0, 2]


@pytest.mark.parametrize(
    "action, arguments, message",
    [
        ("set_range", {"column": "price", "low": 9}, "ends before it starts"),
        ("set_dates", {"column": "day", "first": "soon"}, "not a date"),
        ("set_dates", {"column": "day", "first": "02/03/2021"}, "day or month"),
        ("toggle_value", {"column": "shop", "value": "a"}, "not a column"),
    ],
)
def test_a_bad_filter_is_refused_and_changes_nothing(action, arguments, message):
    ex = explorer(TABLE, "text", columns=["price", "day"])
    with pytest.raises(Refused, match=message):
        ask(ex.panels.filters, action, **arguments)
    assert chips(ex) == [] and shown(ex.panels.filters)["columns"] == ["price", "day"]


@pytest.mark.parametrize("result", ["leaning", "topic", "cluster", "code", "feature"])
def test_each_value_of_a_result_lists_as_many_documents_as_it_says(result):
    ex = explorer(sample_data(300))
    ex.codebook = Codebook({"Late": "late or delay*", "Price": "price*"})
    ex.term = "not"
    panel, everything = ex.panels.filters, len(ex.selected)
    rows = shown(panel, result=result)["results"]["rows"]
    assert any(0 < row["documents"] < everything for row in rows)
    for row in rows:
        ask(panel, "toggle_result", result=result, place=row["place"])
        assert len(ex.selected) == row["documents"]
        after = shown(panel)["results"]["rows"]
        assert after == [each | {"ticked": each is row} for each in rows]
    ask(panel, "toggle_result", result=result, place=row["place"])
    assert len(ex.selected) == everything


def test_topic_scores_show_the_range_that_is_set():
    ex = explorer(sample_data(300))
    shown(ex.panels.topics)
    ask(ex.panels.filters, "set_result_range", result="topic_2", low=0.01)
    lows = [shown(ex.panels.filters, result=f"topic_{n}")["range"]["low"] for n in (1, 2)]
    assert lows[0] < 0 and lows[1] == 0.01
