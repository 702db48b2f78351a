import pytest

import termlens
from termlens import Categories, Codebook, Vectorizer
from termlens.analyses.sentiment.settings import SENTIMENT

AWKWARD = 'it\'s "odd" \\n \\ """ \'\'\' {x}'


def curate(ex, df):
    """One edit of every kind, with quotes and backslashes among the terms."""
    ex.vectorizer = Vectorizer(
        stemming="combine",
        phrases=["customer service", AWKWARD],
        recodes={"recieved": "received"},
        extra_stop_words=["month", "back\\slash"],
    )
    ex.lexicon = ex.lexicon.with_sentiment({"fee": -40, "won't \\o/": 10}).without(["fine"])
    codebook = Codebook({"Money": {"Price": "price or expensive"}, AWKWARD: '"on hold"'})
    ex.codebook = codebook.with_decisions(df["text"], df["reason"], ids=df["id"])
    ex.workspace.set("Add a category", categories=Categories({"refunds": ("refund*",)}))
    features = {"groups": {"ship": ("delivery", "courier")}, "columns": ("ship",)}
    ex.workspace.edit("Add a feature", lambda state: SENTIMENT.update(state, **features))
    assert ex.topics.names
    return ex


@pytest.fixture(scope="session")
def df():
    return termlens.sample_data(600).set_axis([*range(300), *range(300)])


@pytest.fixture(scope="session")
def make(df):
    roles = {"outcome": "churned", "by": "region", "date": "date", "id": "id", "weight": "weight"}
    return lambda **options: curate(termlens.explorer(df, **roles | options), df)


@pytest.fixture(scope="session")
def curated(make):
    """Shared between tests, so it is only read."""
    return make()
