"""Coding: accuracy and time of the coder, recovery of a planted blanket, and rule matching."""

import time

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks import harness
from termlens import Codebook, Corpus, estimate_shares, explorer, fit_coder, fit_network
from termlens.coding.matching import rule_matches
from tests.coding.planted import BLANKET, planted_blanket
from tests.panels import ask, shown

TASKS = [
    ("patient_joe", "code", 300),
    ("airline_tweets", "negativereason", 300),
    ("airline_tweets", "negativereason", 1_000),
    ("complaints", "product", 300),
    ("complaints", "product", 1_000),
]
HELD_OUT = 3_000
WANTED = 0.8


def split(name, column, size, seed):
    table = harness.load(name).dropna(subset=["text", column]).sample(frac=1, random_state=seed)
    return table[:size], table[size : size + HELD_OUT]


def peer(classifier):
    return make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), classifier)


def one_code(name, column, size, seed):
    train, held = split(name, column, size, seed)
    start = time.perf_counter()
    coder = fit_coder(train["text"], train[column], seed=seed)
    seconds = time.perf_counter() - start
    guesses = coder.triage(held["text"], WANTED)
    right = guesses["code"] == held[column]
    return {
        "data": name,
        "answers": size,
        "accuracy": right.mean(),
        "svm": peer(LinearSVC())
        .fit(train["text"], train[column])
        .score(held["text"], held[column]),
        "confidence": guesses["confidence"].mean(),
        "accepted": guesses["accepted"].mean(),
        "of those right": right[guesses["accepted"]].mean(),
        "seconds": seconds,
    }


def several_codes(size=1_000):
    train, held = split("happy_moments", "code", size, 0)
    given = train["code"].str.get_dummies()

    def indicators(codes):
        return codes.str.get_dummies().reindex(columns=given.columns, fill_value=0)

    ours = indicators(fit_coder(train["text"], train["code"]).predict(held["text"])["code"])
    theirs = peer(OneVsRestClassifier(LinearSVC())).fit(train["text"], given).predict(held["text"])
    for average in ("micro", "macro"):
        f1 = [f1_score(indicators(held["code"]), each, average=average) for each in (ours, theirs)]
        print(f"happy_moments, {size:,} answers: {average} F1 {f1[0]:.3f}, svm {f1[1]:.3f}")


def network():
    codes, outcome = planted_blanket(0)
    seconds = harness.seconds(lambda: fit_network(codes, outcome))
    harness.budget("fit_network, 79 codes x 6,000 rows, cross-validated", seconds, 3)
    exact = [set(fit_network(*planted_blanket(seed)).blanket) == BLANKET for seed in range(10)]
    print(f"planted blanket recovered exactly in {np.sum(exact)} of {len(exact)} runs")


def training(rows=100_000, labelled=20_000):
    """In passes of CountVectorizer, over the whole table and over its coded rows alone."""
    reviews = harness.resample("clothing_reviews", rows)
    commonest = reviews["clothing_id"].value_counts().index[:99]
    products = reviews["clothing_id"].where(reviews["clothing_id"].isin(commonest), 0)
    several = reviews["department"] + "|" + reviews["rating"].astype(str) + " stars"
    texts = reviews["text"]
    passes = [
        harness.seconds(lambda part=part: CountVectorizer().fit_transform(part), 1)
        for part in (texts, texts[:labelled])
    ]
    fit_coder(texts[:100], several[:100])  # loads the compiled loops
    for kind, codes in (
        ("6 codes", reviews["department"]),
        ("20 codes", reviews["class_name"]),
        ("100 codes", products),
        ("2 of 11 codes", several),
    ):
        given = codes.where(codes.index < labelled)
        seconds = harness.seconds(lambda given=given: fit_coder(texts, given), 1)
        job = f"fit_coder, {labelled:,} labels of {rows:,} reviews, {kind}"
        harness.budget(job, seconds / passes[0], 4, "passes")
        harness.budget("  in passes over the labelled reviews", seconds / passes[1], unit="passes")
    given = reviews["department"].where(reviews.index < 1_000)
    seconds = harness.seconds(lambda: estimate_shares(texts, given), 1)
    harness.budget("estimate_shares from 1,000 of them", seconds / passes[0], unit="passes")


def at_scale(rows=100_000):
    texts = harness.resample("clothing_reviews", rows)["text"]
    corpus = Corpus(texts)
    rule = "(size* or fit*) near/3 (small or large or tight) and not return*"
    one, other = r"\b(?:size|fit)\w*", r"\b(?:small|large|tight)\b"
    pattern = rf"(?i){one}(?:\W+\w+){{0,2}}\W+{other}|{other}(?:\W+\w+){{0,2}}\W+{one}"
    harness.ratio(
        f"a rule on {rows:,} tokenised reviews",
        harness.seconds(lambda: rule_matches(corpus, rule)),
        "pandas",
        harness.seconds(lambda: texts.str.contains(pattern) & ~texts.str.contains(r"(?i)\breturn")),
        2,
    )
    train, _ = split("clothing_reviews", "department", 1_000, 0)
    coder = fit_coder(train["text"], train["department"], model="linear")
    svm = peer(LinearSVC()).fit(train["text"], train["department"])
    harness.ratio(
        f"code {rows:,} new reviews",
        harness.seconds(lambda: coder.predict(texts), 1),
        "tf-idf svm",
        harness.seconds(lambda: svm.predict(texts), 1),
        2,
    )


def panel(rows=100_000):
    table = harness.resample("clothing_reviews", rows)
    # A word of its own keeps a resampled review from counting as a copy of a form letter.
    letters = np.random.default_rng(0).integers(97, 123, (rows, 3), dtype=np.uint8)
    table["text"] += np.char.add(" ", letters.view("S3")[:, 0].astype(str))
    table["id"], table["sample"] = table.index, table["department"][:1_000]
    ex = explorer(table, "text", id="id", outcome="recommended")
    codes, documents = ex.panels.codes, ex.panels.documents
    shown(documents)
    ex.term = "dress"
    shown(documents)
    ex.term = None

    def timed(job, limit, *request, options=None, **arguments):
        start = time.perf_counter()
        if request:
            ask(codes, *request, **arguments)
        shown(codes, **options or {})
        shown(documents)
        harness.budget(f"Codes panel, {rows:,}: {job}", time.perf_counter() - start, limit)

    timed("first drawing", 0.2)
    timed("propose codes", 3, "propose")
    timed("keep them", 0.2, "keep_proposed")
    timed("type a rule", 0.2, "try_rule", rule="(size* or fit*) near small not return*")
    timed("list a code", 0.2, "list_code", name=ex.codebook.names[0])
    timed("open the queue", 0.2, "list_queue")
    timed("first decision", 0.2, "pick", row=5, name=ex.codebook.names[0])
    timed("a later decision", 0.2, "pick", row=6, name=ex.codebook.names[1])
    timed("network of codes", 3, options={"view": "network"})
    timed("network of 200 terms", None, options={"source": "terms"})
    timed("a what-if", 0.2, "suppose", name=codes.content["network"]["nodes"][0], state=True)
    shown(codes, view="coder")
    ex.codebook = Codebook()
    timed("import a column", 3, "import_column", column="sample")
    timed("train on 1,000 and code all", 10, "train")
    timed("change the accuracy", 0.2, "set_accuracy", accuracy=0.85)
    timed("accept", 0.2, "accept", accepted=True)
    timed("a decision beside the coder", 0.2, "confirm", row=5_000)
    ex.close()


def accuracy(splits):
    harness.heading(f"Coder against a tf-idf linear SVM, held-out rows, {splits} split(s)")
    runs = pd.DataFrame([one_code(*task, seed) for task in TASKS for seed in range(splits)])
    print(runs.groupby(["data", "answers"], sort=False).mean().round(3).to_string())
    several_codes()


def run() -> None:
    accuracy(1)
    harness.heading("Networks, rules and batch coding")
    network()
    training()
    at_scale()
    panel()


if __name__ == "__main__":
    accuracy(5)
