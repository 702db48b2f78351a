"""What termlens suggests: phrases, names, spellings and sentiment terms."""

import re
import zlib
from collections import Counter

import numpy as np
from nltk.collocations import BigramCollocationFinder
from nltk.metrics import BigramAssocMeasures

from benchmarks.harness import budget, heading, load, ratio, resample, seconds
from termlens import (
    Corpus,
    Lexicon,
    count_categories,
    score_sentiment,
    suggest_names,
    suggest_phrases,
    suggest_spellings,
)
from termlens.text.detection import foreign_rows
from termlens.text.rules import TermRules

ROWS = 100_000
TOP = 50
SETS = ("clothing_reviews", "airline_tweets", "complaints", "wine", "happy_moments", "tweeteval")
CATEGORIES = {"fit": ["fit*", "size*", "runs small"], "money": ["pric*", "sale", "expensive"]}


def nltk_pairs(texts):
    words = (re.findall(r"[\w']+", text.lower()) for text in texts)
    finder = BigramCollocationFinder.from_documents(words)
    finder.apply_freq_filter(12)
    return finder.nbest(BigramAssocMeasures.dice, 1000)


def loop_categories(texts):
    pattern = re.compile(r"\b(?:(fit\w*|size\w*|runs small)|(pric\w*|sale|expensive))\b")
    return [Counter(match.lastindex for match in pattern.finditer(text.lower())) for text in texts]


def speed():
    heading(f"Suggestions, {ROWS:,} reviews")
    texts = resample("clothing_reviews", ROWS)["text"]
    ours = seconds(lambda: suggest_phrases(Corpus(texts)))
    theirs = seconds(lambda: nltk_pairs(texts))
    ratio("phrases of 2 to 4 words, from strings", ours, "NLTK (pairs only)", theirs, 2)
    ours = seconds(lambda: count_categories(texts, CATEGORIES))
    ratio("categories, from strings", ours, "re", seconds(lambda: loop_categories(texts)), 2)
    corpus, rules = Corpus(texts), TermRules(extra_stop_words=("dress",))
    budget("phrases after a new stop word", seconds(lambda: suggest_phrases(corpus, rules)), 0.2)
    budget("names", seconds(lambda: suggest_names(corpus)))
    budget("misspellings", seconds(lambda: suggest_spellings(corpus)))
    budget("language check", seconds(lambda: foreign_rows(corpus)))
    budget("possible sentiment terms", seconds(score_sentiment(corpus).suggestions))


def recovery():
    heading(f"Top {TOP} possible sentiment terms, with a third of the lexicon hidden")
    general = Lexicon.builtin()
    # By their first letters, so that a word's inflections are hidden with it.
    hidden = {
        term: score
        for term, score in general.sentiment.items()
        if score and " " not in term and zlib.crc32(term[:4].encode()) % 3 == 1
    }
    for name in SETS:
        scores = score_sentiment(load(name)["text"], general.without(hidden))
        top = scores.suggestions().head(TOP)
        truth = top["term"].map(hidden).dropna()
        agree = np.mean(np.sign(truth) == np.sign(top["score"][truth.index]))
        print(
            f"{name:20} {len(truth) / len(top):4.0%} were hidden entries, {agree:4.0%} right sign"
        )


def run() -> None:
    speed()
    recovery()
