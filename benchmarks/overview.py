"""The Overview after the first documents, in a fresh process, and after a change of filter."""

from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.harness import budget, distinct_texts, heading, seconds
from benchmarks.scale import fresh

TIMES = """
import termlens
from tests.panels import shown
ex = termlens.explorer(df, "text", outcome="outcome", by="group", date="date")
times, sizes = [], []
for term in (None, "dress", "small"):
    ex.term = term
    shown(ex.panels.documents)
    start, before = time.perf_counter(), psutil.Process().memory_info().rss
    assert shown(ex.panels.overview)["findings"]
    times.append(time.perf_counter() - start)
    sizes.append((psutil.Process().memory_info().rss - before) / 1e6)
print(json.dumps([times[0], max(times[1:]), sizes[0]]))
"""


def run():
    heading("The Overview, with groups, dates and an outcome")
    reviews = distinct_texts("reviews", 100_000)
    one_pass = seconds(lambda: CountVectorizer().fit_transform(reviews["text"]), 1)
    for rows in (300, 5_000, 100_000):
        first, filtered, memory = fresh(TIMES, reviews[:rows])
        budget(f"{rows:,} reviews: first drawing", first)
        budget(f"{rows:,} reviews: a change of filter", filtered)
        budget(f"{rows:,} reviews: memory added", memory, unit="MB")
    budget("100,000 reviews: first drawing", first / one_pass, unit="passes")
