"""From raw strings to a matrix beside CountVectorizer, and edits to the term list."""

from itertools import count

from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.harness import budget, heading, load, ratio, resample, seconds
from termlens import Vectorizer, explorer
from tests.panels import ask, shown


def run():
    heading("Raw strings to a documents-by-terms matrix, English stop words on both sides")
    sets = {
        "100,000 reviews": resample("clothing_reviews", 100_000),
        "100,000 one-line answers": resample("happy_moments", 100_000),
        "5,694 long reports": load("beige_book"),
        "7,915 complaints": load("complaints"),
        "14,640 tweets": load("airline_tweets"),
    }
    for name, table in sets.items():
        texts = table["text"]
        strings = texts.tolist()
        for ngrams, job, target in ((1, "words", 5), (2, "words and bigrams", 8)):
            ours = Vectorizer(ngrams=ngrams)
            peer = CountVectorizer(stop_words="english", ngram_range=(1, ngrams))
            ratio(
                f"{name}, {job}",
                seconds(lambda: ours.fit_transform(texts)),  # noqa: B023
                "CountVectorizer",
                seconds(lambda: peer.fit_transform(strings), repeats=2),  # noqa: B023
                target,
            )

    heading("An edit to the term list at 100,000 reviews, until the panel's content is current")
    panel = explorer(sets["100,000 reviews"]).panels.terms
    content = shown(panel)
    for action, job, rows, key in (
        ("add_stop_words", "A stop word", content["terms"]["rows"], "term"),
        ("add_phrases", "A phrase", content["phrases"]["rows"], "phrase"),
    ):
        turn = count()

        def edit(action=action, rows=rows, key=key, turn=turn):
            ask(panel, action, terms=[rows[next(turn)][key]])
            shown(panel)

        budget(job, seconds(edit), 0.2)

    words = (row["word"] for row in shown(panel, view="spelling")["spellings"]["rows"])

    def accept():
        ask(panel, "accept_spellings", words=[next(words)])
        shown(panel)

    budget("An accepted spelling", seconds(accept), 0.2)
