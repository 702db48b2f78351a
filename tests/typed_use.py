"""A user's script, which strict mypy checks: usual arguments are taken, and results have types.

Each ``type: ignore`` marks a mistake that must be caught, since mypy reports an unused one.
"""

from datetime import date
from pathlib import Path
from typing import assert_type

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl

import termlens
from termlens.typing import Column, Texts


class Model:
    def encode(self, sentences: list[str], batch_size: int = 32) -> list[list[float]]:
        return [[len(sentence), batch_size] for sentence in sentences]


def explore(df: pd.DataFrame, other: pl.DataFrame, large: dd.DataFrame) -> None:
    questions: list[str] = ["likes", "dislikes"]
    ex = termlens.explorer(df, questions, by="region", meaning=Model(), project=Path("work.json"))
    termlens.explorer(other, meaning=True)
    termlens.explorer(["Fine", None])
    termlens.explorer(Path("survey.csv"))  # type: ignore[arg-type]

    ex.lexicon = "finance"
    ex.non_answers = [*ex.non_answers, "pass"]
    ex.vectorizer = termlens.Vectorizer(stemming="combine", min_docs=0.01)
    ex.codebook = {"Price": "cost*"}  # type: ignore[assignment]
    ex.panels.compare.shade([("2025-03", date(2025, 5, 20), "Outage")])
    assert_type(ex.apply(df), pd.DataFrame)
    assert_type(ex.apply(other), pd.DataFrame)
    assert_type(ex.apply(large), dd.DataFrame)
    assert_type(ex.drivers.terms, pd.DataFrame)

    results = termlens.load_results("work.json", df)
    assert_type(results.lexicon, termlens.Lexicon)
    assert_type(results.question("likes").codes.coverage, float)
    assert_type(results.topics.clusters(3), termlens.Clusters)


def analyse(texts: Texts, outcome: Column, df: pd.DataFrame, other: pl.DataFrame) -> None:
    scores = termlens.score_sentiment(texts, feature=["staff", "agent"])
    assert_type(scores.summary_in(df["region"] == "North", df["weight"]), pd.DataFrame)
    assert_type(termlens.rating_agreement(scores, other["rating"]).pearson, float)
    termlens.score_sentiment(texts, rules="simple")  # type: ignore[arg-type]

    found = termlens.select_terms(
        df["text"], outcome, target=(0, 6), covariates={"age": np.arange(3)}, unit=df.index // 2
    )
    assert_type(found.held_out.score, float | None)
    assert_type(found.documents, pd.DataFrame)
    termlens.select_terms(texts, outcome, predictors=lambda rows: df[rows], holdout=0.3)
    termlens.select_terms(texts, outcome, weights=2.0)  # type: ignore[arg-type]

    termlens.changing_terms(texts, df["date"], before=2024, after=("2025-03", pd.Timestamp.now()))
    assert_type(termlens.explain_change(scores, df["date"]), termlens.SentimentChange)
    termlens.count_categories(texts, termlens.Categories({"money": ["fee*"]}))
    termlens.truncated_svd([[1, 0], [0, 2.5]], 1)

    codebook = termlens.Codebook({"Price": "cost*", "Service": {"Staff": "rude"}})
    network = termlens.fit_network(codebook.apply(texts), outcome)
    known: dict[str, bool] = {"Price": True}
    network.what_if(known)
    assert_type(codebook.with_code("Other"), termlens.Codebook)
    assert_type(termlens.fit_coder(texts, [["Price"], None, "Staff"]).accuracy, float)
