import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from termlens import Corpus
from termlens.coding.locating import TermLocator
from termlens.coding.variables import TextOptions
from termlens.text.counts import count_terms

WORDS = st.sampled_from(["fee", "fees", "late", "late.", "the", "of", "call", "a@b.org"])
TEXTS = st.lists(st.lists(WORDS, max_size=7).map(" ".join), max_size=6)
OPTIONS = st.builds(TextOptions, st.booleans(), st.booleans(), st.integers(1, 3))


@settings(max_examples=40, deadline=None)
@given(TEXTS, TEXTS, OPTIONS)
def test_each_term_is_found_where_it_is_counted(learned, texts, options):
    vocabulary = count_terms(Corpus([*learned, *texts, "late fee"]), options.rules("en")).vocabulary
    corpus = Corpus([*texts, "call"])
    counts, locator = count_terms(corpus, vocabulary), TermLocator(corpus, vocabulary)
    for column, label in enumerate(vocabulary.terms):
        expected, found = counts.occurrences(column), locator.find(label)
        if found is None:
            assert not len(expected.ids)
        else:
            for part in ("first", "last", "offsets"):
                np.testing.assert_array_equal(getattr(found, part), getattr(expected, part))
    assert locator.find("no such term") is None
