"""Coding by meaning: accuracy from names and from hand codes, answers off topic, and speed."""

import time

import numpy as np
import pandas as pd

from benchmarks import harness
from termlens import Codebook, Corpus, explorer, fit_coder
from termlens.analyses.codes.results import assignment
from termlens.coding.answers import AnswerKeys
from termlens.coding.assignment import assign
from termlens.coding.learning import Learner
from termlens.text.meaning.reading import read_meaning
from tests.coding.planted import fine_messages
from tests.panels import ask, shown

# A data set, its column of codes, the size of the sample, and targets by the number of hand codes.
SETS = [
    ("happy_moments", "code", 5_000, {0: 0.70, 100: 0.82}),
    ("airline_tweets", "negativereason", 5_000, {0: 0.44, 100: 0.55}),
    ("complaints", "product", 3_000, {}),
    ("patient_joe", "code", 5_000, {}),
]
SIZES = (0, 20, 100, 300)


def sample(name, column, size):
    table = harness.load(name).dropna(subset=["text", column]).drop_duplicates("text")
    table = table[~table[column].str.contains("|", regex=False)]
    table = table.sample(min(size, len(table)), random_state=0, ignore_index=True)
    return pd.DataFrame({"text": table["text"], "code": table[column]})


def trial(table, n, seed):
    """Accuracy on the answers that were not coded by hand, beside a coder of words alone."""
    corpus, codes = Corpus(table["text"]), table["code"]
    by_hand = codes.where(codes.index.isin(codes.dropna().sample(n, random_state=seed).index))
    rest, book = by_hand.isna() & codes.notna(), Codebook(sorted(codes.dropna().unique()))
    book = book.with_decisions(corpus, by_hand) if n else book
    learned = book.learn(corpus)
    scores, coded = book.scores(corpus, learned=learned), book.apply(corpus, learned=learned)
    words = fit_coder(corpus, by_hand).predict(corpus)["code"] if n else None
    return {
        "accuracy": (scores.idxmax(axis=1) == codes)[rest].mean(),
        "words alone": (words == codes)[rest].mean() if n else np.nan,
        "confidence": scores.max(axis=1)[rest].mean(),
        "on topic coded": coded.any(axis=1)[rest].mean(),
        "off topic coded": coded.any(axis=1)[codes.isna()].mean(),
    }


def accuracy(splits):
    tables = {name: (sample(name, column, size), goals) for name, column, size, goals in SETS}
    happy, airline = tables["happy_moments"][0], tables["airline_tweets"][0]
    three = happy["code"].isin(["food", "career", "animals"])
    with_tweets = pd.concat([happy, airline[:500].assign(code=None)], ignore_index=True)
    tables |= {
        "66 codes, model-written": (fine_messages(), {}),
        "3 of happy_moments' codes": (happy.assign(code=happy["code"].where(three)), {}),
        "happy_moments and tweets": (with_tweets, {}),
    }
    rows = [
        {"data": name, "hand codes": n, "target": goals.get(n, np.nan)} | trial(table, n, seed)
        for name, (table, goals) in tables.items()
        for n in SIZES
        for seed in range(splits if n else 1)
    ]
    means = pd.DataFrame(rows).groupby(["data", "hand codes"], sort=False).mean()
    print(means.round(3).to_string(na_rep=""))


def edits(rows=100_000):
    corpus = Corpus(harness.distinct_texts("answers", rows)["text"])
    book = Codebook(sorted(sample(*SETS[0][:3])["code"].unique()))
    learner = Learner(AnswerKeys(corpus), read_meaning(corpus))

    def timed(job, limit, book):
        start = time.perf_counter()
        by_hand = assign(book, learner.keys, [np.empty(0, int)] * len(book.codes))
        coded = learner.assign(by_hand, learner.learn(by_hand))
        harness.budget(f"{rows:,} answers: {job}", time.perf_counter() - start, limit)
        return coded

    codes = timed("read and code from names", None, book).documents["code"]
    timed("describe a code", 0.2, book.with_code("food", description="a good meal"))
    book = book.with_decisions(corpus, codes.where(codes.index < 100))
    timed("learn from 100 hand codes", None, book)
    timed("describe a code beside those", 0.2, book.with_code("food", description="a good meal"))


def hand_codes(rows=100_000):
    """Until the Codes panel is current. The documents do not wait for the fit."""
    table = harness.distinct_texts("answers", rows)
    ex = explorer(table, "text", meaning=True)
    panel, documents = ex.panels.codes, ex.panels.documents
    for request in ("propose", "keep_proposed", "list_queue"):
        ask(panel, request)
    shown(panel)

    def timed(job, row):
        start = time.perf_counter()
        ask(panel, "pick", row=row, name=ex.codebook.names[row])
        shown(panel)
        shown(documents)
        harness.budget(f"{rows:,} answers: {job}", time.perf_counter() - start, 0.2)

    timed("the first hand code, relearned and drawn", 0)
    timed("another", 1)
    given = ex.workspace.current(assignment).documents["code"]
    ex.codebook = ex.codebook.with_decisions(table["text"][10:160], given[10:160])
    shown(panel)
    timed("one more beside 150, retrained and drawn", 2)
    ex.close()


def run(splits=1) -> None:
    harness.heading(f"Coding by meaning, {splits} split(s)")
    accuracy(splits)
    edits()
    hand_codes()


if __name__ == "__main__":
    run(5)
