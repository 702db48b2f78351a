from hypothesis import given
from hypothesis import strategies as st

from termlens import Corpus
from termlens.text.matching import find_sequences, longest_first

WORDS = st.sampled_from("abc")


@given(
    st.lists(WORDS, max_size=30),
    st.lists(st.lists(WORDS, min_size=1, max_size=4).map(tuple), unique=True),
)
def test_longest_first_matches_a_plain_search(words, phrases):
    expected, free = [], [True] * len(words)
    for length in (4, 3, 2, 1):
        for start in range(len(words) - length + 1):
            run = tuple(words[start : start + length])
            if run in phrases and all(free[start : start + length]):
                free[start : start + length] = [False] * length
                expected.append((start, phrases.index(run)))

    corpus = Corpus([" ".join(words)])
    found = find_sequences(corpus, [[*map(corpus.word_id, phrase)] for phrase in phrases])
    kept = longest_first(found, len(words))
    assert list(zip(kept.starts.tolist(), kept.which.tolist(), strict=True)) == sorted(expected)


def test_a_long_repetition_is_matched_from_its_start():
    corpus = Corpus(["a " * 1001, "a " * 7])
    kept = longest_first(find_sequences(corpus, [[corpus.word_id("a")] * n for n in (2, 3)]), 1008)
    assert kept.starts.tolist() == [*range(0, 1000, 3), 1001, 1004]
    assert kept.lengths.tolist() == [3] * 333 + [2, 3, 3]


def test_a_match_spans_neither_punctuation_nor_documents():
    corpus = Corpus(["a, b a", "b a b"])
    assert find_sequences(corpus, [[0, 1]]).starts.tolist() == [4]
