"""Score texts with other languages' lexicon tools: JSON in, and JSON out by tool.

They need old libraries, so this may run in an environment of its own, without termlens.
"""

import json
import sys
from contextlib import redirect_stdout, suppress


def vader():
    """English, but it reads emoticons in any language."""
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    analyzer = SentimentIntensityAnalyzer()
    return lambda text: analyzer.polarity_scores(text)["compound"]


def textblob_de():
    from textblob_de import PatternAnalyzer

    analyzer = PatternAnalyzer()
    return lambda text: analyzer.analyze(text).polarity


def textblob_fr():
    from textblob_fr import PatternAnalyzer

    analyzer = PatternAnalyzer()
    return lambda text: analyzer.analyze(text)[0]


def vader_fr():
    from vaderSentiment_fr.vaderSentiment import SentimentIntensityAnalyzer

    analyzer = SentimentIntensityAnalyzer()
    return lambda text: analyzer.polarity_scores(text)["compound"]


TOOLS = {
    "de": {"textblob-de": textblob_de},
    "fr": {"textblob-fr": textblob_fr, "vaderSentiment-fr": vader_fr},
}

if __name__ == "__main__":
    texts, scores = json.load(sys.stdin), {}
    for name, tool in (TOOLS.get(sys.argv[1], {}) | {"VADER": vader}).items():
        with suppress(ImportError), redirect_stdout(sys.stderr):
            scores[name] = list(map(tool(), texts))
    json.dump(scores, sys.stdout)
