"""Scoring from raw strings beside VADER, one long document, and live lexicon edits."""

import subprocess
import sys
import time

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.harness import budget, heading, load, ratio, resample, seconds
from termlens import Corpus, score_sentiment

ROWS = 100_000
PEER_ROWS = 4000  # VADER's time is in proportion to the rows, so it is taken on these and scaled
SMALL_TABLES = (300, 5000)
EDITS = [
    ("a rare word", lambda lexicon: lexicon.with_sentiment({"zipper": -30})),
    ("a common word", lambda lexicon: lexicon.with_sentiment({"great": 90})),
    ("a new expression", lambda lexicon: lexicon.with_sentiment({"not for my": -60})),
    ("an intensifier", lambda lexicon: lexicon.with_intensifiers({"very": 1.5})),
    ("a negator", lambda lexicon: lexicon.without(["never"])),
]
# Prints the time of a process's first call, which loads the lexicon. Imports are not counted.
FIRST_CALL = """
import sys, time
from termlens import score_sentiment
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer
texts, start = sys.stdin.buffer.read().decode().split("\\0"), time.perf_counter()
{}
print(time.perf_counter() - start)
"""
OURS = "score_sentiment(texts).documents"
THEIRS = "[*map(SentimentIntensityAnalyzer().polarity_scores, texts)]"


def from_strings(name, texts, target=None):
    vader, sample = SentimentIntensityAnalyzer(), texts[:: len(texts) // PEER_ROWS + 1]
    theirs = seconds(lambda: [*map(vader.polarity_scores, sample)], 2) * len(texts) / len(sample)
    ours = seconds(lambda: score_sentiment(texts).documents, 5)
    ratio(f"Score {len(texts):,} {name} from strings", ours, "VADER", theirs, target)
    ours = seconds(lambda: score_sentiment(texts).features())
    ratio("  and find and score their features", ours, "VADER", theirs)


def first_call(texts):
    def in_new_process(call):
        command, given = [sys.executable, "-c", FIRST_CALL.format(call)], "\0".join(texts).encode()
        return float(subprocess.run(command, input=given, capture_output=True, check=True).stdout)

    ratio("  the first call in a process", in_new_process(OURS), "VADER", in_new_process(THEIRS))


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
    real = load("clothing_reviews")["text"].dropna().tolist()
    for rows in SMALL_TABLES:
        from_strings("reviews", real[:rows])
        first_call(real[:rows])
    from_strings("reviews", real, 35)
    from_strings("tweets", load("airline_tweets")["text"].tolist())
    from_strings("tweets", resample("airline_tweets", ROWS)["text"].tolist(), 25)
    reviews = resample("clothing_reviews", ROWS)["text"].tolist()
    from_strings("reviews", reviews, 25)
    long_document(reviews)
    edits(reviews)
    scores = score_sentiment(reviews)
    budget(f"Score {ROWS:,} reviews for one feature", seconds(lambda: scores.about("fabric")))
    budget(f"Discover and score the features of {ROWS:,} reviews", seconds(scores.features, 1))
