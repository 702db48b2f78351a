"""Scoring from raw strings beside VADER, one long document, and live lexicon edits."""

import time

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.harness import budget, heading, ratio, resample, seconds
from termlens import Corpus, score_sentiment

ROWS = 100_000
PEER_ROWS = 4000  # VADER's time is in proportion to the rows, so it is taken on these and scaled
EDITS = [
    ("a rare word", lambda lexicon: lexicon.with_sentiment({"zipper": -30})),
    ("a common word", lambda lexicon: lexicon.with_sentiment({"great": 90})),
    ("a new expression", lambda lexicon: lexicon.with_sentiment({"not for my": -60})),
    ("an intensifier", lambda lexicon: lexicon.with_intensifiers({"very": 1.5})),
    ("a negator", lambda lexicon: lexicon.without(["never"])),
]


def from_strings(name):
    texts = resample(name, ROWS)["text"].tolist()
    vader = SentimentIntensityAnalyzer()
    theirs = seconds(lambda: [vader.polarity_scores(text) for text in texts[:PEER_ROWS]], 2)
    ours = seconds(lambda: score_sentiment(texts).documents)
    ratio(f"Score {ROWS:,} {name} from strings", ours, "VADER", theirs * ROWS / PEER_ROWS, 25)
    return texts


def long_document(texts):
    short, long = (" ".join(texts[:rows]) for rows in (6_500, 65_000))
    times = [seconds(lambda text=text: score_sentiment([text]).documents) for text in (short, long)]
    budget(f"Score one document of {len(long) / 1e6:.0f} MB", times[1])
    budget("  as a multiple of the time for a tenth of it", times[1] / times[0], 13, "x")


def edits(texts):
    corpus = Corpus(texts)
    lexicon = score_sentiment(corpus).lexicon
    for job, edit in EDITS:
        best = float("inf")
        for trial in range(3):
            start_from = lexicon.with_sentiment({f"{job} {trial}": 1})  # so that nothing is cached
            score_sentiment(corpus, start_from)
            start = time.perf_counter()
            _ = score_sentiment(corpus, edit(start_from)).documents
            best = min(best, time.perf_counter() - start)
        budget(f"Rescore {ROWS:,} reviews after editing {job}", best, 0.1)


def run() -> None:
    heading("Sentiment speed")
    from_strings("airline_tweets")
    reviews = from_strings("clothing_reviews")
    long_document(reviews)
    edits(reviews)
    scores = score_sentiment(reviews)
    budget(f"Score {ROWS:,} reviews for one feature", seconds(lambda: scores.about("fabric")))
    budget(f"Discover and score the features of {ROWS:,} reviews", seconds(scores.features, 1))
