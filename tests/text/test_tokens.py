import random
import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from termlens import Corpus
from termlens.text import chunk_tokens, chunks, tokens
from termlens.text.repair import repair

PIECES = [
    *"aZé İß9x'’-.,!?;:()<>/&#@$%\"\n\t\u00a0\u0301\ufe0f😀",
    *[
        "<br />",
        '<a href="a b">',
        "&amp;",
        "&#39;",
        " n't",
        " 's",
        "Mr",
        "www.",
        "http://",
        "555 ",
        "l'",
        "-il",
    ],
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join) | st.text(max_size=30)


def words(text, language="en"):
    corpus = Corpus([text], language)
    return corpus.words[corpus.fold[corpus.ids]].tolist()


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Don’t don't DON´T", "don't don't don't"),
        ("I did n't know it 's ours", "i didn't know it's ours"),
        ("he said 'stop' twice", "he said stop twice"),
        ("great!!!Loved it...really.Yes", "great loved it really yes"),
        ("e-bike salt&pepper AT&T R&amp;D", "e-bike salt pepper at&t r&d"),
        ("$1,299.50, 5% and .5 kg", "$1,299.50 5% and .5 kg"),
        (
            "see https://example.org/a?b=1, or jo.b@example.org.",
            "see https://example.org/a?b=1 or jo.b@example.org",
        ),
        ("fine :-))) not :( 👍🏽❤️", "fine :-) not :( 👍 ❤"),
        ("a 👩‍👩‍👧 in 🇫🇷", "a 👩‍👩‍👧 in 🇫🇷"),
        ('<p class="x y">Good</p><br />caf&eacute;&nbsp;here', "good café here"),
        ("price < 5 and size > 3", "price 5 and size 3"),
        ("x<a and y>b, <insert name>", "x a and y b insert name"),
        ("İzmir Straße ﬁne ＷＩＤＥ", "izmir straße fine wide"),
        ("co\u00adoperate zero\u200bwidth", "cooperate zero width"),
        ("The U.S. and Mr. Lee", "the u.s. and mr lee"),
    ],
)
def test_tokens_of_real_text(text, expected):
    assert words(text) == expected.split(" ")


@pytest.mark.parametrize(
    "language, text, expected",
    [
        ("fr", "L’hôtel qu'il aime aujourd'hui", "l' hôtel qu' il aime aujourd'hui"),
        (
            "fr",
            "a-t-il rendez-vous donne-le-moi arc-en-ciel",
            "a il rendez-vous donne le moi arc-en-ciel",
        ),
        ("it", "dell'albergo c’è un'ottima", "dell' albergo c' è un' ottima"),
        ("ro", "şi ţara și țara", "și țara și țara"),
    ],
)
def test_tokens_of_other_languages(language, text, expected):
    assert words(text, language) == expected.split(" ")


def test_word_counts_of_the_worked_examples(worked_examples):
    for case in worked_examples["word_counts"]:
        assert Corpus([case["text"]], case["language"]).n_tokens.tolist() == [case["n_tokens"]]


def test_composed_and_decomposed_accents_are_one_word():
    text = "café naïve Ångström йод"
    assert words(unicodedata.normalize("NFD", text)) == words(text) == text.lower().split()


def test_every_unicode_space_separates_words():
    spaces = [chr(code) for code in range(0x3001) if chr(code).isspace()]
    assert words("".join(f"ab{space}" for space in spaces)) == ["ab"] * len(spaces)


@pytest.mark.parametrize(
    "text",
    ["XXXX", "XX/XX/XXXX", "XX/XX/2019", "XXXX1234", "[REDACTED]", "jo@example.org", "12345678",
     "555-123-4567", "(555) 123-4567", "+44 20 7946 0958", "06 12 34 56 78", "4111 1111 1111 1111"],
)  # fmt: skip
def test_masks_and_private_numbers_are_one_private_token(text):
    corpus = Corpus([f"call {text} now"])
    assert corpus.kinds[corpus.fold[corpus.ids]].tolist() == [
        tokens.WORD,
        tokens.PRIVATE,
        tokens.WORD,
    ]


@pytest.mark.parametrize("text", ["XXL", "Exxon", "$1,299,000.50", "2019-2020", "1681"])
def test_ordinary_words_and_amounts_are_not_private(text):
    assert tokens.PRIVATE not in Corpus([text]).kinds


def test_marks_say_what_follows_each_word():
    corpus = Corpus(["a, b! c - d\ne\n\nf<br>g", "!h"])
    sentence = tokens.CLAUSE | tokens.SENTENCE
    end = sentence | tokens.END
    expected = [
        tokens.CLAUSE,
        sentence | tokens.EXCLAIM,
        tokens.CLAUSE | tokens.ITEM,
        sentence,
        sentence,
        sentence,
        end,
        end,
    ]
    assert corpus.marks.tolist() == expected


@settings(max_examples=150)
@given(st.lists(TEXTS, max_size=6), st.sampled_from(["en", "fr", "it"]))
def test_the_fast_path_agrees_with_the_tokeniser_run_on_whole_texts(texts, language):
    corpus = Corpus(texts, language, non_answers=None)
    assume(not any(map(corpus.left_out, range(len(texts)))))
    everywhere = np.arange(len(corpus.ids))
    starts, ends = corpus.spans(everywhere, everywhere)
    spelled = corpus.spellings[corpus.ids].tolist()
    assert corpus.words[corpus.fold[corpus.ids]].tolist() == tokens.fold(spelled, language)
    assert spelled == [token for text in texts for token in tokens.split(text, language)[1::2]]
    for word, row, a, b in zip(spelled, corpus.rows_of(everywhere), starts, ends, strict=True):
        if repair(texts[row]) == texts[row]:
            assert texts[row][a:b] == word
        else:
            assert 0 <= a <= b <= len(texts[row])


@pytest.mark.parametrize("language", ["en", "de", "fr", "it"])
def test_arrow_splits_chunks_as_the_full_tokeniser_does(language):
    pieces = [
        *"aZIxXDPpSOsnté ßяſ901'''’‘--...,!?;::()//&#@$%\"\n*+~{}“”—…•😀❤\ufe0f\U0001f3fb_=",
        *"Mr inc www com co uk 555 12 2019 XX -il -t qu word http 40".split(),  # noqa: SIM905
        *[" n't", " 's", " 'LL"],
    ]
    rng = random.Random(0)
    written = ["".join(rng.choices(pieces, k=rng.randint(1, 8))) for _ in range(10_000)]
    found = chunk_tokens.split_chunks(pa.array(written, pa.large_string()), language)
    assert found.to_pylist() == tokens.split_all(written, language)


def test_words_are_found_alike_by_scanning_and_by_the_dict():
    corpus = Corpus([" ".join(f"é{number}" for number in range(100))])
    for _ in range(2):
        assert [corpus.word_id(word) for word in ("absent", "", "\ud800")] == [-1] * 3
        assert [*map(corpus.word_id, corpus.words)] == [*range(100)]


def test_block_boundaries_change_nothing(monkeypatch):
    rng = np.random.default_rng(0)
    texts = ["".join(rng.choice(PIECES, rng.integers(0, 60))) for _ in range(200)]
    whole = Corpus(texts)
    monkeypatch.setattr(chunks, "BLOCK", 7)
    monkeypatch.setattr(chunks, "LARGEST_SHARE", 300)
    monkeypatch.setattr(chunks, "SMALLEST_SHARE", 100)
    cut = Corpus(texts)
    assert cut.spellings[cut.ids].tolist() == whole.spellings[whole.ids].tolist()
    assert cut.marks.tolist() == whole.marks.tolist()
    assert cut.offsets.tolist() == whole.offsets.tolist()


def test_missing_and_non_string_cells_keep_their_rows():
    cells = pd.Series(
        ["two words", None, np.nan, 12, 3.0, b"bytes", "a\ud800b", pd.NA], index=[7] * 8
    )
    corpus = Corpus(cells)
    assert corpus.n_tokens.tolist() == [2, 0, 0, 1, 1, 1, 2, 0]
    assert corpus.n_tokens.index.equals(cells.index)


def test_a_slice_of_an_arrow_column_is_read_from_its_own_start():
    cells = pd.Series(["skip me", "keep this", "and this"], dtype="string[pyarrow]").iloc[1:]
    assert Corpus(cells).words.tolist() == ["keep", "this", "and"]


def test_one_string_is_refused():
    with pytest.raises(TypeError, match="Put a single text in a list"):
        Corpus("some text")


def test_a_document_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("termlens.text.columns.MAX_DOCUMENT_BYTES", 10)
    with pytest.raises(ValueError, match="split long documents"):
        Corpus(["a much longer text"])
