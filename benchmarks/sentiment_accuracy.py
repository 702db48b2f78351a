"""Agreement with people's ratings, beside VADER, TextBlob and AFINN. No evidence scores 0.

The lexicons and rules were developed on one half of each set. Figures are from the other.
The exception is phrasebank, all of which informed the first finance rules.
Other languages are measured on their sets' test splits, beside those tools of sentiment_peers.py
that are installed for the Python in TERMLENS_PEERS_PYTHON, by default this one.
"""

import json
import os
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.harness import heading, load
from termlens import Corpus, Lexicon, score_sentiment

RATED = [
    ("airline_tweets", "general", 0.69),
    ("clothing_reviews", "general", 0.70),
    ("tweeteval", "general", 0.58),
    ("phrasebank", "finance", 0.72),
]
OTHER_LANGUAGES = [
    ("german_tweets", "de", 0.50),
    ("french_tweets", "fr", 0.48),
    ("spanish_tweets", "es", 0.55),
]
# Airlines and clothing keep the lexicon's targets.
WITH_MEANING = {
    "german_tweets": 0.58,
    "french_tweets": 0.57,
    "spanish_tweets": 0.66,
    "airline_tweets": 0.69,
    "clothing_reviews": 0.70,
    "tweeteval": 0.67,
    "phrasebank": 0.78,
}
PEER_ROWS = 4000  # the peers are slow, so on larger sets they score a sample


def part(name, held_out=True):
    """Half of a data set, chosen by a checksum of the text, so that repeats stay together."""
    table = load(name).dropna(subset="text")
    bit = 2 if name == "phrasebank" else 1  # whose checksums are all even
    odd = np.array([zlib.crc32(text.encode()) & bit != 0 for text in table["text"]])
    return table[odd == held_out].reset_index(drop=True)


def peers():
    from afinn import Afinn
    from textblob import TextBlob
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    vader = SentimentIntensityAnalyzer()
    return {
        "VADER": lambda text: vader.polarity_scores(text)["compound"],
        "TextBlob": lambda text: TextBlob(text).polarity,
        "AFINN": Afinn(emoticons=True).score,
    }


def peer_scores(texts, language):
    python = os.environ.get("TERMLENS_PEERS_PYTHON", sys.executable)
    command = [python, "-I", Path(__file__).with_name("sentiment_peers.py"), language]
    return json.loads(subprocess.check_output(command, input=json.dumps(list(texts)), text=True))


def correlation(scores, ratings):
    return np.corrcoef(np.nan_to_num(scores), ratings)[0, 1]


def polar_aspects(held_out=True):
    """Aspects rated positive or negative; ``mixed`` marks sentences that have both."""
    table = part("aspects", held_out).query("polarity in ['positive', 'negative']")
    mixed = table.groupby("text")["polarity"].transform("nunique") == 2
    return table.assign(mixed=mixed, good=table["polarity"] == "positive").reset_index(drop=True)


def aspect_scores(table):
    """Each row's score for its own aspect."""
    names = {aspect: aspect for aspect in table["aspect"]}
    scores = score_sentiment(Corpus(table["text"])).feature_scores(names)
    scores = scores[scores["feature"].astype(str) == table["aspect"].to_numpy()[scores["document"]]]
    return scores.set_index("document")["score"].reindex(table.index).fillna(0).to_numpy()


def show(job, ours, theirs, target):
    others = "  ".join(f"{peer} {figure:.3f}" for peer, figure in theirs.items())
    missed = ", MISSED" if ours < target else ""
    print(f"{job:40} {ours:.3f}  {others}  (target {target:.2f}{missed})", flush=True)


def other_languages():
    heading("Sentiment accuracy in other languages, on the test splits")
    for name, language, target in OTHER_LANGUAGES:
        table = load(name).query("split == 'test'")
        ours = correlation(score_sentiment(table["text"], language).scores, table["rating"])
        theirs = {
            peer: correlation(scores, table["rating"])
            for peer, scores in peer_scores(table["text"], language).items()
        }
        show(f"Pearson r, {name}", ours, theirs, target)


def with_meaning():
    heading("Sentiment accuracy with meaning=True, on the same rows")
    for name, lexicon, _ in [*RATED, *OTHER_LANGUAGES]:
        table = load(name)
        table = table.query("split == 'test'") if "split" in table else part(name)
        found = score_sentiment(table["text"], lexicon, meaning=True).documents
        both, words, meaning = (
            correlation(found[column], table["rating"])
            for column in ("score", "lexicon_score", "meaning_score")
        )
        alone = {"lexicon alone": words, "model alone": meaning}
        show(f"Pearson r, {name}", both, alone, WITH_MEANING[name])


def run() -> None:
    heading("Sentiment accuracy, on the held-out half of each set")
    tools = peers()
    for name, lexicon, target in RATED:
        table = part(name)
        scores = score_sentiment(table["text"], Lexicon.builtin(lexicon)).scores
        sample = table.sample(min(len(table), PEER_ROWS), random_state=0)
        theirs = {
            peer: correlation(sample["text"].map(score), sample["rating"])
            for peer, score in tools.items()
        }
        show(f"Pearson r, {name}", correlation(scores, table["rating"]), theirs, target)

    table = polar_aspects()
    table = table.assign(ours=aspect_scores(table))
    table = table.assign(**{peer: table["text"].map(score) for peer, score in tools.items()})
    for job, rows, target in [
        ("aspects", table, 0.93),
        ("mixed aspects", table.query("mixed"), 0.9),
    ]:
        theirs = {peer: roc_auc_score(rows["good"], rows[peer]) for peer in tools}
        show(f"AUC, {job}", roc_auc_score(rows["good"], rows["ours"]), theirs, target)
    other_languages()
    with_meaning()
