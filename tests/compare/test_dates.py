import datetime as dt

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from termlens import parse_dates
from termlens.tables.dates import AmbiguousDates, date_span, looks_like_dates, read_dates

DAY = "2021-03-25"
SPELLINGS = {
    DAY: [
        *("2021-03-25", " 2021/3/25 ", "2021.03.25", "20210325", "25/03/2021", "3/25/21"),
        *("25.3.2021", "25 March 2021", "March 25, 2021", "Mar. 25th 2021", "25-MAR-21"),
        *("25MAR2021", "Thursday, the 25th of March, 2021", "2021 Mar 25", "25. März 2021"),
        *("jeudi 25 mars 2021", "25 de marzo de 2021", "3/25/2021 12:00 AM"),
    ],
    f"{DAY} 14:05:09": [
        *("2021-03-25T14:05:09", "2021-03-25 14:05:09.123456", "2021-03-25T14:05:09Z"),
        *("2021-03-25 14:05:09-08:00", "20210325T140509Z", "20210325140509", "25MAR2021:14:05:09"),
        *("Thu, 25 Mar 2021 14:05:09 +0530", "Thu Mar 25 14:05:09 -0800 2021"),
        *("Thu Mar 25 14:05:09 EST 2021", "3/25/2021 2:05:09 p.m.", "25/Mar/2021:14:05:09 -0700"),
        "Thu Mar 25 2021 14:05:09 GMT-0700 (Pacific Daylight Time)",
        "2021-03-25T14:05:09+01:00[Europe/Paris]",
        "2021-03-25 14:05:09 America/New_York",
    ],
    f"{DAY} 14:00": ["March 25, 2021 at 2pm", "14:00 25 March 2021", "14:00 March 25 2021"],
    "2021-04-01": ["2021-04", "April 2021", "04/2021", "2021Q2", "Q2 2021", "2Q21", "202104"],
    "2021-01-01": ["2021", 2021, 2021.0],
}


@pytest.mark.parametrize(
    "text, expected", [(text, day) for day, texts in SPELLINGS.items() for text in texts]
)
def test_ordinary_spellings(text, expected):
    assert parse_dates([text]).tolist() == [pd.Timestamp(expected)]


@pytest.mark.parametrize(
    "spelling",
    ["%Y-%m-%dT%H:%M:%S", "%d/%m/%Y %H:%M:%S", "%m/%d/%y %I:%M:%S %p", "%a %d %b %Y, %H:%M:%S"],
)
def test_random_times_survive_writing_and_reading(spelling):
    times = pd.Series(np.random.default_rng(0).integers(0, 2e9, 3000).astype("M8[s]"))
    assert parse_dates(times.dt.strftime(spelling)).equals(times)


def test_one_order_holds_for_the_whole_column():
    assert parse_dates(["03/04/2021", "25/04/2021"]).dt.month.tolist() == [4, 4]
    assert parse_dates(["03/04/2021", "03/25/2021"]).dt.month.tolist() == [3, 3]
    assert read_dates(pd.Series(["25/04/2021"])).notes == ("Dates are read as day/month/year.",)


@pytest.mark.parametrize(
    "dates",
    [
        ["03/04/2021", "05/06/2021"],
        ["25/04/2021", "04/25/2021"],
        ["03/04/2021", "25 April 2021"],
        ["03/04/2021", "25.04.2021"],
    ],
)
def test_day_and_month_are_never_guessed(dates):
    with pytest.raises(AmbiguousDates, match="day_first=True"):
        parse_dates(dates)


def test_a_stated_order_is_never_overruled():
    read = read_dates(pd.Series(["03/04/2021", "04/25/2021"]), day_first=True)
    assert read.values.astype(str).tolist() == ["2021-04-03T00:00:00", "NaT"]
    assert "1 of 2 dates could not be read" in read.notes[-1]


def test_several_zones_are_converted_to_utc():
    read = read_dates(
        pd.Series(["2021-03-31 23:30-08:00", "2021-04-01 13:00 +0530", "1 Apr 2021 3:30 EDT"])
    )
    assert set(read.values.astype(str)) == {"2021-04-01T07:30:00"}
    assert "UTC" in read.notes[0]


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([pd.Timestamp(DAY, tz="Asia/Tokyo"), None]),
        pd.Series([dt.date(2021, 3, 25), None]),
        pd.Series([dt.datetime(2021, 3, 25), None], dtype=object),
        pd.Series([pd.Period(DAY), None]),
        pd.Series([DAY, None], dtype="category"),
        pd.Series([dt.date(2021, 3, 25), None], dtype=pd.ArrowDtype(pa.date32())),
        pd.Series([20210325, None]),
        pd.Series([44280, None]),
        pd.Series([1616630400, None], dtype="Int64"),
        pd.Series([1616630400000, None]),
        pd.Series([DAY, "9999-12-31"]),
        pd.Series([DAY, "2021-02-30"]),
        pd.Series([DAY, "2021-03-25 25:00"]),
        pd.Series([DAY, "unknown"]),
        pd.Series([DAY, " "]),
    ],
)
def test_columns_of_every_kind(column):
    dates = parse_dates(column.set_axis([7, 7]))
    assert dates.index.tolist() == [7, 7]
    assert dates.iloc[0] == pd.Timestamp(DAY) and pd.isna(dates.iloc[1])


def test_empty_columns_have_no_dates():
    assert parse_dates([]).empty and parse_dates([None, ""]).isna().all()
    assert parse_dates([np.nan]).isna().all()


def test_what_is_no_date_is_refused():
    with pytest.raises(ValueError, match=r"dates holds 'north'.*2021-03-25"):
        parse_dates(["north", "south"])
    with pytest.raises(TypeError, match="dates is a str"):
        parse_dates(DAY)


@given(st.lists(st.text() | st.text("0123456789/-:. TZQ+marpé", max_size=25), max_size=4))
def test_any_text_gives_dates_or_a_clear_error(cells):
    try:
        assert len(parse_dates(cells)) == len(cells)
    except ValueError as error:
        assert str(error).startswith("dates ")


def test_looks_like_dates():
    assert looks_like_dates(pd.Series(["03/04/2021", None, ""]))
    for cells in (["1999", "2005"], [2020, 2021], ["May I?"], [None], ["1.2.3"]):
        assert not looks_like_dates(pd.Series(cells))


@pytest.mark.parametrize(
    "span, start, stop",
    [
        (2001, "2001", "2002"),
        ("2001 Q4", "2001-10", "2002"),
        (("2007-12", "June 2009"), "2007-12", "2009-07"),
        (pd.Timestamp(DAY), DAY, "2021-03-26"),
        (np.datetime64(DAY), DAY, "2021-03-26"),
        ([DAY, f"{DAY} 10:00"], DAY, f"{DAY}T10:00:01"),
    ],
)
def test_a_span_covers_all_that_it_names(span, start, stop):
    assert date_span(span) == (np.datetime64(start, "s"), np.datetime64(stop, "s"))


def test_a_backward_span_is_refused():
    with pytest.raises(ValueError, match="ends before it starts"):
        date_span((2002, 2001))


@pytest.mark.parametrize("cell", [202103251405, "202103251405", 1616681100000])
def test_a_date_and_time_run_together_are_not_milliseconds(cell):
    assert read_dates(pd.Series([cell])).values[0] == np.datetime64("2021-03-25T14:05")
