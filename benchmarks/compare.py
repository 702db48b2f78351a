"""Comparing groups, reading dates and drawing up trends, against the usual Python routes."""

import numpy as np
import pandas as pd
from scipy import sparse, stats
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import chi2

from benchmarks.harness import budget, heading, ratio, resample, seconds
from termlens import compare_groups, explorer, parse_dates, trend
from tests.panels import ask, shown

ROWS = 100_000
SPELLINGS = {
    "ISO 8601 with a zone": "%Y-%m-%dT%H:%M:%S+01:00",
    "day/month/year and time": "%d/%m/%Y %H:%M",
    "month names": "%B %d, %Y",
}
VIEWS = {
    "Marked terms": {"view": "terms"},
    "Marked terms, 20 groups": {"view": "terms", "by": "class_name"},
    "Selection against the rest": {"view": "terms", "selection": True},
    "Sentiment by group": {"view": "sentiment"},
    "Heat map": {"view": "map"},
    "Net Promoter Score": {"view": "nps"},
    "Sentiment over time, by group": {"view": "time", "split": "lines"},
    "Rising and falling terms": {"view": "changes"},
    "Phrases behind a change": {"view": "changes", "change": "sentiment"},
}


def run() -> None:
    heading(f"Compare, {ROWS:,} documents")
    reviews = resample("clothing_reviews", ROWS).dropna(subset="department")
    rng = np.random.default_rng(0)
    weights = rng.lognormal(0, 0.7, len(reviews))
    theirs = seconds(lambda: chi_squares(reviews.text, reviews.department))
    for job, given in (("", None), (", weighted", weights)):
        ours = seconds(lambda w=given: compare_groups(reviews.text, reviews.department, weights=w))
        ratio(f"Marked terms of six groups{job}", ours, "scikit-learn", theirs, 2)
    others = reviews.drop(columns=["text", "department"])
    ours = seconds(lambda: compare_groups(reviews.text, reviews.department, check_against=others))
    ratio("The same, checked against nine columns", ours, "scikit-learn", theirs, 2)

    times = pd.Series(rng.integers(1.4e9, 1.7e9, len(reviews)).astype("M8[s]"), reviews.index)
    for job, spelling in SPELLINGS.items():
        text = times.dt.strftime(spelling)
        ours = seconds(lambda text=text: parse_dates(text))
        theirs = seconds(lambda text=text, spelling=spelling: pd.to_datetime(text, format=spelling))
        ratio(f"Dates as text: {job}", ours, "pandas, told the format", theirs, 2)

    ours = seconds(lambda: trend(times, reviews.rating, period="month", by=reviews.department))
    theirs = seconds(lambda: monthly_means(times, reviews.rating, reviews.department))
    ratio("Monthly means by group, smoothed, with intervals", ours, "pandas", theirs, 2)
    ratings = 2 * reviews.rating - rng.integers(0, 2, len(reviews))
    panel_times(reviews.assign(date=times, weight=weights, rating=ratings))


def panel_times(reviews):
    """Kernel time from a change of filter to each view's new content, the slowest of three."""
    ex = explorer(reviews, "text", by="department", date="date", weight="weight")
    panel, ages = ex.panels.compare, iter(np.linspace(20, 30, 100).tolist())

    def refilter():
        ask(ex.panels.filters, "set_range", column="age", low=next(ages))
        shown(panel)

    for job, options in VIEWS.items():
        options = {"by": None, "selection": False} | options
        first = seconds(lambda options=options: shown(panel, **options), 1)
        budget(f"{job}: first drawing", first, 3)
        budget(f"{job}: filter change", max(seconds(refilter, 1) for _ in range(3)), 0.2)
    ex.close()


def chi_squares(texts, by):
    matrix = sparse.csr_array(CountVectorizer(binary=True, min_df=5).fit_transform(texts))
    return stats.false_discovery_control(
        [chi2(matrix, by == group)[1] for group in by.unique()], axis=None
    )


def monthly_means(times, values, by):
    table = values.groupby([by, pd.Series(times.dt.to_period("M"))]).agg(["mean", "sem", "size"])
    table["margin"] = table["sem"] * stats.t.ppf(0.975, table["size"] - 1)
    return table, table["mean"].groupby(level=0).rolling(7, center=True, win_type="triang").mean()
