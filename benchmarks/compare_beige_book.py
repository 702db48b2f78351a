"""How well the Beige Book's sentiment tells recessions from other months."""

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.harness import heading, load
from termlens import Lexicon, score_sentiment

# The peak and trough months dated by the National Bureau of Economic Research.
RECESSIONS = [
    ("1969-12", "1970-11"),
    ("1973-11", "1975-03"),
    ("1980-01", "1980-07"),
    ("1981-07", "1982-11"),
    ("1990-07", "1991-03"),
    ("2001-03", "2001-11"),
    ("2007-12", "2009-06"),
    ("2020-02", "2020-04"),
]


def run() -> None:
    heading("Beige Book, finance lexicon")
    reports = scored_reports(load("beige_book"))
    for job, peak_counts in (("the month after the peak", False), ("the peak month", True)):
        print(
            f"AUC, recessions from {job}: {recession_auc(reports, peak_counts):.3f}  (target 0.96)"
        )
    west = yearly_means(reports, "San Francisco")
    print(f"San Francisco: {west[2000]:+.1f} in 2000, {west[2001]:+.1f} in 2001")


def scored_reports(reports):
    return reports.assign(score=score_sentiment(reports.text, Lexicon.builtin("finance")).scores)


def recession_auc(reports, peak_counts):
    means = reports.groupby("date").score.mean()
    months = means.index.strftime("%Y-%m")
    within = [
        (months >= peak if peak_counts else months > peak) & (months <= trough)
        for peak, trough in RECESSIONS
    ]
    return roc_auc_score(np.any(within, axis=0), -means)


def yearly_means(reports, district):
    rows = reports[reports.district == district]
    return rows.groupby(rows.date.dt.year).score.mean()
