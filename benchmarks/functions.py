"""Each public function from raw strings, at each size and on each kind of text.

The yardstick is ``CountVectorizer`` on the same texts: only the first step of any peer's pipeline.
"""

from functools import partial

from sklearn.feature_extraction.text import CountVectorizer

import termlens
from benchmarks.harness import CHOSEN_KINDS, SIZES, distinct_texts, heading, ratio, seconds

CODED = 300


def jobs(table):
    texts, coded = table["text"], table.head(CODED)
    return {
        "Vectorizer": lambda: termlens.Vectorizer().fit_transform(texts),
        "score_sentiment": lambda: termlens.score_sentiment(texts).documents,
        "score_sentiment, with features": lambda: termlens.score_sentiment(texts).features(),
        "select_terms": lambda: termlens.select_terms(texts, table["outcome"]).terms,
        "find_topics": lambda: termlens.find_topics(texts).documents,
        "compare_groups": lambda: termlens.compare_groups(texts, table["group"]).terms,
        f"fit_coder on {CODED}, and predict": lambda: termlens.fit_coder(
            coded["text"], coded["code"]
        ).predict(texts),
    }


def run():
    for job in jobs(distinct_texts("reviews", 1000)).values():
        job()  # imports and compiles, which `scale` times
    for kind in CHOSEN_KINDS:
        for size in SIZES:
            heading(f"Functions on {size:,} {kind}")
            table = distinct_texts(kind, size)
            counter = CountVectorizer(stop_words="english")
            yardstick = seconds(partial(counter.fit_transform, table["text"]))
            for name, job in jobs(table).items():
                ratio(name, seconds(job, 2), "CountVectorizer", yardstick)
