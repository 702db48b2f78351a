"""Kernel time of the Sentiment, Lexicon and Features panels, from a request to the new content."""

from itertools import count, cycle

from benchmarks.harness import budget, heading, resample, seconds
from termlens import explorer
from tests.panels import ask, shown

ROWS = 100_000
FIRST, CLICK = 3, 0.2


def timed(job, panel, limit=CLICK, request=None, **options):
    def work():
        if request is not None:
            request()
        shown(panel, **options)

    budget(job, seconds(work, repeats=1 if request is None else 3), limit)


def run() -> None:
    heading(f"Sentiment panels, {ROWS:,} reviews")
    ex = explorer(resample("clothing_reviews", ROWS), "text", rating="rating")
    sentiment, lexicon, features = ex.panels.sentiment, ex.panels.lexicon, ex.panels.features
    shown(ex.panels.documents)
    ask(ex.panels.documents, "unwatch")
    steps, names = count(1), cycle(["fabric", "color", "price", "zipper", "sleeves"])

    def edit():
        ask(lexicon, "set_entry", term="soft", list="sentiment", value=next(steps))

    def brush():
        ask(sentiment, "pick_scores", low=-100, high=10 * next(steps) % 90)

    def search():
        ask(ex.panels.toolbar, "search", query=next(names))

    def clear(panel):
        ask(panel, "unwatch")
        ask(ex.panels.toolbar, "clear_selection")

    timed("summary, first drawing", sentiment, FIRST)
    timed("summary, after a lexicon edit", sentiment, request=edit)
    timed("summary, after a brush", sentiment, request=brush)
    clear(sentiment)
    timed("by document, after a lexicon edit", sentiment, request=edit, view="documents")
    timed("agreement, after a lexicon edit", sentiment, request=edit, view="agreement")
    clear(sentiment)
    timed("lexicon, after an edit, with documents moved", lexicon, request=edit)
    timed("possible sentiment terms, first drawing", lexicon, FIRST, view="suggestions")
    timed("possible sentiment terms, after an edit", lexicon, request=edit)
    clear(lexicon)
    timed("features, first drawing", features, FIRST)
    timed("features, after a search", features, request=search)
    clear(features)
    timed(
        "features, choosing one",
        features,
        request=lambda: ask(features, "pick", feature=next(names)),
    )
    timed("features, after a lexicon edit", features, request=edit)
    ex.close()
