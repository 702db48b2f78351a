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
    reports = load("beige_book")
    reports["score"] = score_sentiment(reports.text, Lexicon.builtin("finance")).scores
    means = reports.groupby("date").score.mean()
    months = means.index.strftime("%Y-%m")
    for job, peak_counts in (
        ("from the month after the peak", False),
        ("from the peak month", True),
    ):
        recession = np.any(
            [
                ((months > peak) | (peak_counts & (months == peak))) & (months <= trough)
                for peak, trough in RECESSIONS
            ],
            axis=0,
        )
        print(f"AUC, recessions {job}: {roc_auc_score(recession, -means):.3f}  (target 0.96)")
    west = reports[reports.district == "San Francisco"]
    years = west.groupby(west.date.dt.year).score.mean()
    print(f"San Francisco: {years[2000]:+.1f} in 2000, {years[2001]:+.1f} in 2001")
