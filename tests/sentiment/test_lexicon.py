import pickle
from collections import Counter

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from termlens import Lexicon
from termlens.sentiment.built_ins import BUILT_IN
from termlens.sentiment.grammar import LEXICONS
from termlens.sentiment.lexicon import LexiconEdits, fold_term
from termlens.sentiment.wordlists import read_values, valued_patterns

SMALL = Lexicon({"good": 60}, {"very": 1.3}, ["not"])
TERMS = st.sampled_from(["good", "bad", "very", "not", "zipper", "top notch", "null"])
EDITS = st.lists(
    st.tuples(st.sampled_from(["score", "intensify", "negate", "remove"]), TERMS), max_size=6
)


def edited(lexicon, edits):
    for action, term in edits:
        lexicon = {
            "score": lambda lexicon, term: lexicon.with_sentiment({term: 60}),
            "intensify": lambda lexicon, term: lexicon.with_intensifiers({term: 1.3}),
            "negate": lambda lexicon, term: lexicon.with_negators([term]),
            "remove": lambda lexicon, term: lexicon.without([term]),
        }[action](lexicon, term)
    return lexicon


def test_terms_are_folded_like_the_text():
    lexicon = Lexicon({"  Top   NOTCH ": 80, "👍🏽": 50}, negators=["Wasn’t"])
    assert lexicon == Lexicon({"top notch": 80.0, "👍": 50.0}, negators=["wasn't"])


def test_an_edit_moves_a_term_and_leaves_the_original_alone():
    moved = SMALL.with_negators(["good"]).with_sentiment({"very": 10})
    assert moved == Lexicon({"very": 10}, negators=["not", "good"])
    assert dict(SMALL.sentiment) == {"good": 60}


def test_it_cannot_be_changed():
    with pytest.raises(TypeError):
        SMALL.sentiment["bad"] = -60
    with pytest.raises(AttributeError, match="with_sentiment"):
        SMALL.negators = frozenset()


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"sentiment": {"good": 101}}, ValueError, "sentiment.*'good'.*101"),
        ({"sentiment": {"good": float("nan")}}, ValueError, "nan"),
        ({"sentiment": {"good": "60"}}, TypeError, "'60'"),
        ({"sentiment": ["good"]}, TypeError, "dict"),
        ({"sentiment": {" ": 5}}, ValueError, "word or expression"),
        ({"sentiment": {3: 5}}, TypeError, "string"),
        ({"intensifiers": {"very": -1}}, ValueError, "intensifiers"),
        ({"negators": "not"}, TypeError, "list"),
        ({"sentiment": {"No": -5}, "negators": ["no"]}, ValueError, "'no' is in more than one"),
    ],
)
def test_bad_entries_are_named(arguments, error, message):
    with pytest.raises(error, match=message):
        Lexicon(**arguments)


@given(EDITS, st.sampled_from([None, "finance"]))
def test_an_edited_lexicon_equals_its_copies(edits, name):
    lexicon = edited(Lexicon.builtin(name) if name else SMALL, edits)
    stored = msgspec.json.decode(msgspec.json.encode(lexicon.edits()), type=LexiconEdits)
    for copy in (
        Lexicon.from_edits(stored),
        pickle.loads(pickle.dumps(lexicon)),
        Lexicon(lexicon.sentiment, lexicon.intensifiers, lexicon.negators),
    ):
        assert copy == lexicon
        assert (hash(copy), copy.base, copy.edits()) == (hash(lexicon), name, stored)


def test_differences_list_what_was_added_changed_and_removed():
    general = Lexicon.builtin()
    table = edited(
        general, [("score", "zipper"), ("score", "very"), ("remove", "bad")]
    ).differences()
    assert table[["term", "list", "built_in_list"]].fillna("").to_numpy().tolist() == [
        ["bad", "", "sentiment"],
        ["very", "sentiment", "intensifier"],
        ["zipper", "sentiment", ""],
    ]
    assert general.differences().empty


def test_the_version_follows_the_entries():
    assert SMALL.version == SMALL.with_sentiment({"good": 60}).version
    assert SMALL.version != SMALL.with_sentiment({"good": 61}).version


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_files_are_valid_and_give_each_spelling_once(name):
    language = BUILT_IN[name]
    folder = LEXICONS / language / (name if language == "en" else "general")
    files = [read_values([path], language).values for path in folder.glob("*.csv")]
    terms = [fold_term(term) for values in files for term in values]
    terms += [pattern for path in folder.glob("*.txt") for _, pattern in valued_patterns(path)]
    assert [term for term, count in Counter(terms).items() if count > 1] == []
    lexicon = Lexicon.builtin(name)
    assert Lexicon(lexicon.sentiment, lexicon.intensifiers, lexicon.negators).base == name


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_is_written_folded(name):
    """It is loaded with no folding, which would take a third of the time."""
    assert [term for term in Lexicon.builtin(name).terms if fold_term(term) != term] == []
