"""Kernel time of the panels that show sentiment, from a request to the new content."""

from functools import partial
from itertools import count, cycle

from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.harness import budget, distinct_texts, heading, ratio, resample, seconds
from termlens import explorer
from tests.panels import ask, shown

ROWS = 100_000
FIRST, CLICK = 3, 0.2
COMMON_WORDS = ("the", "xxxx", "not", "credit", "account")
PEER_ROWS = 10_000  # a pass is in proportion to the rows, so it is taken on these and scaled
EDITS_IN_A_PASS = 25  # a pass takes 6 s, and 0.06 s of a click's 0.3 s goes to the page


def timed(job, panel, limit=CLICK, request=None, **options):
    def work():
        if request is not None:
            request()
        shown(panel, **options)

    budget(job, seconds(work, repeats=1 if request is None else 3), limit)


def common_words():
    heading(f"Scoring a common word, {ROWS:,} complaints")
    table = distinct_texts("complaints", ROWS)
    sample = table["text"][:PEER_ROWS].tolist()
    one_pass = seconds(lambda: CountVectorizer().fit_transform(sample)) * ROWS / PEER_ROWS
    ex = explorer(table, "text", outcome="outcome", by="group", date="date", columns=table.columns)
    shown(ex.panels.documents)
    values = count(1)

    def score(word, panel):
        ask(ex.panels.lexicon, "set_entry", term=word, list="sentiment", value=-30 - next(values))
        shown(ex.panels.documents)
        shown(panel)

    for name in ("overview", "sentiment", "lexicon", "features"):
        shown(panel := getattr(ex.panels, name))
        for word in COMMON_WORDS:
            ours = seconds(partial(score, word, panel), 1)
            ratio(f"{name}, after scoring “{word}”", ours, "a pass", one_pass, EDITS_IN_A_PASS)
            ask(ex.panels.toolbar, "undo")
            shown(panel)
        ask(panel, "unwatch")
    ex.close()


def panels():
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


def run() -> None:
    panels()
    common_words()
