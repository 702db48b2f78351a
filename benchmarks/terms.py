"""From raw strings to a matrix beside CountVectorizer, edits to the term list, and suggestions."""

import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

import termlens
from benchmarks.harness import budget, distinct_texts, heading, load, ratio, resample, seconds
from termlens import Corpus, Vectorizer, explorer
from tests.panels import ask, shown

MIXED = ("clothing_reviews", "wine", "airline_tweets", "happy_moments", "complaints")
VIEWS = ("list", "cloud", "spelling", "synonyms", "names", "lists")
SEARCHES = ("dress", "the", '"did not"', "fit*", "love NEAR/3 color", "dress -the")
CLICK = 0.2  # seconds


def run():
    reviews = distinct_texts("reviews", 100_000)[["text"]]
    matrices(reviews)
    strings = reviews["text"].tolist()
    one_pass = seconds(lambda: CountVectorizer().fit_transform(strings), repeats=1)
    clicks(reviews, one_pass)
    suggestions(reviews["text"], one_pass)


def matrices(reviews):
    heading("Raw strings to a documents-by-terms matrix, English stop words on both sides")
    mixed = pd.concat(
        [load(name)[["text"]].dropna().sample(4000, random_state=0) for name in MIXED]
    )
    sets = {
        "20,000 mixed texts": (mixed.sample(frac=1, random_state=0), (7, 10)),
        "100,000 reviews": (reviews, (5, 8)),
        "100,000 one-line answers": (resample("happy_moments", 100_000), (5, 8)),
        "5,694 long reports": (load("beige_book"), (5, 8)),
        "7,915 complaints": (load("complaints"), (5, 8)),
        "14,640 tweets": (load("airline_tweets"), (5, 8)),
        "1,000 reviews": (load("clothing_reviews").dropna(subset="text")[:1000], (None, None)),
    }
    for name, (table, targets) in sets.items():
        texts = table["text"]
        strings = texts.tolist()
        for ngrams, job, target in zip(
            (1, 2), ("words", "words and bigrams"), targets, strict=True
        ):
            ours = Vectorizer(ngrams=ngrams)
            peer = CountVectorizer(stop_words="english", ngram_range=(1, ngrams))
            ratio(
                f"{name}, {job}",
                seconds(lambda: ours.fit_transform(texts)),  # noqa: B023
                "CountVectorizer",
                seconds(lambda: peer.fit_transform(strings), repeats=2),  # noqa: B023
                target,
            )


def clicks(reviews, one_pass):
    """Each click is made once, since a second would find its result waiting."""
    heading("The Terms panel at 100,000 reviews, until its content is current")
    ex = explorer(reviews)
    panel = ex.panels.terms

    def until_shown(work, **options):
        return seconds(lambda: (work(), shown(panel, **options)), repeats=1)

    def click(action, **arguments):
        return until_shown(lambda: ask(panel, action, **arguments))

    ratio("Reading the texts and listing terms", until_shown(dict), "one pass", one_pass)
    terms = (row["term"] for row in panel.content["terms"]["rows"])
    phrases = (row["phrase"] for row in panel.content["phrases"]["rows"])
    for view in VIEWS:
        if view != "list":
            ratio(f"Opening the {view} view", until_shown(dict, view=view), "one pass", one_pass)
        times = {
            "a stop word": click("add_stop_words", terms=[next(terms)]),
            "a phrase": click("add_phrases", terms=[next(phrases)]),
            "a merge": click("merge", terms=[next(terms)], into=next(terms)),
            "an unstemmed word": click("keep_unstemmed", terms=[next(terms)]),
            "undo": max(until_shown(ex.undo) for _ in range(2)),
        }
        if view == "spelling":
            word = panel.content["spellings"]["rows"][0]["word"]
            budget("An accepted spelling", click("accept_spellings", words=[word]), CLICK)
            budget("A stop word, with that view open", times["a stop word"], CLICK)
        slowest = max(times, key=times.get)
        budget(f"The slowest edit in the {view} view: {slowest}", times[slowest], CLICK)
    ask(ex.panels.toolbar, "search", query="size")  # the first search indexes the vocabulary
    shown(ex.panels.toolbar)

    def search(query):
        ask(ex.panels.toolbar, "search", query=query)
        shown(ex.panels.toolbar)

    times = [seconds(lambda query=query: search(query), repeats=1) for query in SEARCHES]
    budget(f"The slowest of {len(SEARCHES)} searches", max(times), CLICK)


def suggestions(texts, one_pass):
    heading("From a new corpus of 100,000 reviews")
    jobs = {
        name: getattr(termlens, f"suggest_{name}") for name in ("phrases", "names", "spellings")
    }
    jobs["templates"] = lambda corpus: termlens.find_templates(corpus).summary
    for name, job in jobs.items():
        corpus = Corpus(texts)
        ours = seconds(lambda: job(corpus), repeats=1)  # noqa: B023
        ratio(f"Finding {name}", ours, "one pass", one_pass, 1)
