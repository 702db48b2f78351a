import gc
import random
import re
import weakref

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from termlens import Corpus, Lexicon, score_sentiment
from termlens.core.arrays import flagged
from termlens.sentiment import finding, links
from termlens.sentiment.digests import number_rows
from termlens.sentiment.wordlists import cue_lists

WORDS = re.findall(
    r"\S+",
    "good bad goooood very not no never too but and if wish the it was food top notch top-notch "
    "don't do work costs rose loss from to 5 7 like pretty than enough more gone is or small :) "
    "However",
)
BASIC_WORDS = st.sampled_from(["good", "bad", "very", "not", "it", "it"])
TEXTS = st.lists(
    st.lists(st.sampled_from([*WORDS, ",", ".", "!", "?"]), max_size=14).map(" ".join), max_size=6
)
TERMS = st.sampled_from([*WORDS, "top notch", "don't work", "the food", "it was", "food was good"])
EDITS = st.lists(st.tuples(TERMS, st.sampled_from([-40, 0, 60, 1.5, "negator", None])), max_size=4)
BASES = st.sampled_from([Lexicon({"good": 50}), *map(Lexicon.builtin, ["general", "finance"])])


def edit(lexicon, term, value):
    if value is None:
        return lexicon.without([term])
    if value == "negator":
        return lexicon.with_negators([term])
    change = lexicon.with_intensifiers if isinstance(value, float) else lexicon.with_sentiment
    return change({term: value})


def test_worked_examples(worked_examples):
    examples = worked_examples["sentiment"]
    lexicon = Lexicon(**examples["lexicon"])
    for case in examples["cases"]:
        for aggregate in case.keys() - {"text"}:
            scores = score_sentiment([case["text"]], lexicon, rules="basic", aggregate=aggregate)
            expected = np.nan if case[aggregate] is None else case[aggregate]
            assert scores.documents["score"].item() == pytest.approx(expected, nan_ok=True)


def basic_by_hand(clause, lexicon):
    """The basic rules for one clause of single words, a word at a time."""
    factor, run, negator = 1, 0, -99
    for at, word in enumerate(clause):
        if word in lexicon.intensifiers:
            factor, run = factor * lexicon.intensifiers[word], run + 1
            continue
        if word in lexicon.sentiment:
            sign = -1 if at - run - negator <= 3 else 1
            yield np.clip(lexicon.sentiment[word] * factor * sign, -100, 100)
            negator = -99
        factor, run, negator = 1, 0, at if word in lexicon.negators else negator


@given(st.lists(st.lists(BASIC_WORDS, max_size=5), max_size=4))
def test_basic_rules_agree_with_a_plain_loop(clauses):
    lexicon = Lexicon({"good": 60, "bad": -45}, {"very": 1.4}, ["not"])
    scores = score_sentiment([", ".join(map(" ".join, clauses))], lexicon, rules="basic")
    expected = [score for clause in clauses for score in basic_by_hand(clause, lexicon)]
    assert scores.phrases["score"].tolist() == pytest.approx(expected)


def test_the_longest_entry_wins():
    lexicon = Lexicon({"waste": -10, "waste of time": -80, "time well spent": 70, "of time": 5})
    scores = score_sentiment(["A waste of time.", "A waste, of time"], lexicon, rules="basic")
    assert scores.phrases["term"].tolist() == ["waste of time", "waste", "of time"]


def test_many_expressions_are_all_found():
    rng = np.random.default_rng(0)
    words = np.array([a + b + c for a in "bcdfghk" for b in "aeiou" for c in "lmnprst"])
    terms = list({" ".join(rng.choice(words, size)) for size in rng.integers(2, 6, 8000)})
    scores = score_sentiment(terms, Lexicon(dict.fromkeys(terms, 10)), rules="basic")
    assert scores.phrases["term"].tolist() == terms


def test_an_emoticon_that_is_no_token_does_not_score_a_letter():
    assert np.isnan(score_sentiment(["Plan d has 8"], Lexicon({"d:": -50, "8)": 50})).scores).all()


def test_rows_keep_their_index_and_highlights_their_text():
    texts = pd.Series(["😀 It wasn&#39;t <b>very</b> good", None, "Tuesday", 7], index=[5, 5, 1, 0])
    scores = score_sentiment(texts)
    assert scores.documents.index.equals(texts.index)
    assert scores.documents["phrases"].tolist() == [2, 0, 0, 0]
    spans = scores.phrases[["start", "end"]].to_numpy()
    assert [texts.iloc[0][a:b] for a, b in spans] == ["😀", "wasn&#39;t <b>very</b> good"]
    assert scores.summary["documents"][["all", "no evidence"]].tolist() == [1, 3]


@given(TEXTS, BASES, st.sampled_from(["mean", "minmax"]), st.sampled_from([None, "food"]))
def test_the_tables_agree(texts, lexicon, aggregate, feature):
    scores = score_sentiment(texts, lexicon, aggregate=aggregate, feature=feature)
    phrases, documents = scores.phrases, scores.documents
    product = (phrases["base"] * phrases["intensity"] * phrases["factor"]).clip(-100, 100)
    assert phrases["score"].tolist() == pytest.approx(product.tolist())
    for row, group in phrases.groupby("document"):
        score = group["score"]
        extremes = max(score.max(), 0) + min(score.min(), 0)
        expected = np.average(score, weights=group["weight"]) if aggregate == "mean" else extremes
        assert documents["score"][row] == pytest.approx(expected, abs=1e-8)
        assert documents["negative_sum"][row] == pytest.approx(score[score < 0].sum())
        assert (group["end"].to_numpy()[:-1] <= group["start"].to_numpy()[1:]).all()
    assert documents["score"].notna().equals(documents["phrases"] > 0)
    assert scores.terms["total"].sum() == pytest.approx(phrases["score"].sum(), abs=1e-8)
    assert scores.contributions["points"].sum() == pytest.approx(documents["score"].sum(), abs=1e-8)


def assert_equals_fresh(corpus, lexicon, groups, **options):
    live, fresh = (score_sentiment(each, lexicon, **options) for each in (corpus, corpus[:]))
    for table in ("phrases", "documents", "terms"):
        pd.testing.assert_frame_equal(getattr(live, table), getattr(fresh, table), check_exact=True)
    pd.testing.assert_frame_equal(
        live.feature_scores(groups), fresh.feature_scores(groups), check_exact=True
    )


@given(TEXTS, BASES, EDITS, st.sampled_from(["basic", "context"]))
def test_a_live_edit_equals_a_fresh_computation(texts, lexicon, edits, rules):
    corpus, groups = Corpus(texts), {"food": ["food", "costs"]}
    score_sentiment(corpus, lexicon, rules=rules).feature_scores(groups)
    for term, value in edits:
        lexicon = edit(lexicon, term, value)
        assert_equals_fresh(corpus, lexicon, groups, rules=rules)


@pytest.mark.parametrize("seed", range(2))
def test_edits_of_common_words_and_undo_equal_a_fresh_computation(data, monkeypatch, seed):
    monkeypatch.setattr(finding, "BLOCK_TOKENS", 8000)
    rng, texts = random.Random(seed), [*data("complaints")["text"][seed::2][:80]]
    corpus = Corpus([*texts, *data("german_tweets")["text"][: 10 * seed]])
    words = ["the", "credit", "account", "not", "xxxx", "and", "of the", "never", "very", "late"]
    groups = {"credit": "credit", "report": "credit report", "money": ["account", "loan", "debt"]}
    history = [Lexicon.builtin()]
    for _ in range(15):
        if len(history) > 1 and rng.random() < 0.3:
            history.pop()
        else:
            value = rng.choice([-90, -30, 0, 20, 80, 1.5, "negator", None])
            history.append(edit(history[-1], rng.choice(words), value))
        assert_equals_fresh(corpus, history[-1], groups)


def test_an_edit_after_undo_rescores_only_its_own_sentences(monkeypatch):
    corpus, lexicon = Corpus(["The soup. The bill. A fee."]), Lexicon.builtin()
    features = {word: word for word in ("soup", "bill", "fee")}
    undone = [lexicon.with_sentiment({word: -10}) for word in ("the", "soup", "bill", "a")]
    for each in (lexicon, *undone[::-1]):
        score_sentiment(corpus, each).feature_scores(features)
    read, block = [], finding.TextBlock
    monkeypatch.setattr(finding, "TextBlock", lambda *given: read.extend(given[2]) or block(*given))
    monkeypatch.setattr(links, "TextBlock", finding.TextBlock)
    scores = score_sentiment(corpus, lexicon.with_sentiment({"fee": -10}))
    assert read == [2]
    scores.feature_scores(features)
    assert read == [2, 2]


@pytest.mark.parametrize("size", [0, 1, 50, 200_000])
def test_equal_rows_share_a_number(size):
    rng = np.random.default_rng(size)
    table = pd.DataFrame({"a": rng.integers(300, size=size), "b": rng.integers(-99, 99, size) / 2})
    numbers, examples = number_rows([table["a"].to_numpy(), table["b"].to_numpy()])
    assert len(examples) == len(table.drop_duplicates())
    np.testing.assert_array_equal(table.to_numpy()[examples[numbers]], table)


@pytest.mark.parametrize("share", [0, 0.01, 0.03, 0.099, 0.5])
def test_flagged_is_flatnonzero(share):
    flags = np.random.default_rng(0).random((8, 9000)) < share
    for each in (flags[0], flags.T):
        np.testing.assert_array_equal(flagged(each), np.flatnonzero(each))


@given(TEXTS, BASES)
def test_a_score_does_not_depend_on_the_other_documents(texts, lexicon):
    alone = [score_sentiment([text], lexicon).scores[0] for text in texts]
    np.testing.assert_array_equal(score_sentiment(texts, lexicon).scores, alone)


@pytest.mark.parametrize("name", ["general", "finance"])
def test_no_cue_reaches_into_the_next_document(name):
    rng = random.Random(0)
    cues = [*cue_lists("en").values(), *cue_lists("en", "neighbours").values()]
    lists = [*filter(None, cues), *[WORDS] * 60]
    texts = [
        " ".join(rng.choice(words) for words in rng.choices(lists, k=rng.randint(1, 4)))
        for _ in range(30_000)
    ]
    lexicon = Lexicon.builtin(name)
    forwards, backwards = (score_sentiment(each, lexicon).scores for each in (texts, texts[::-1]))
    np.testing.assert_array_equal(forwards, backwards[::-1])


def test_real_text_scores_alike_in_small_blocks_and_after_edits(data, monkeypatch):
    texts = data("clothing_reviews")["text"][:1500]
    lexicon = Lexicon.builtin().with_sentiment({"the dress": 9, "size": -5}).without(["not"])
    whole = score_sentiment(texts, lexicon).scores
    monkeypatch.setattr(finding, "BLOCK_TOKENS", 2000)
    corpus = Corpus(texts)
    score_sentiment(corpus)
    np.testing.assert_array_equal(score_sentiment(corpus, lexicon).scores, whole)


@given(st.lists(st.text(), max_size=4), BASES)
def test_any_text_scores_within_bounds(texts, lexicon):
    assert not (np.abs(score_sentiment(texts, lexicon).scores) > 100).any()


def test_a_score_does_not_drift_with_length():
    once, often = score_sentiment(["Good food. Slow bar. " * n for n in (1, 500)]).scores
    assert once == pytest.approx(often)


def test_the_summary_follows_rows_and_weights():
    lexicon = Lexicon({"good": 60, "bad": -30})
    scores = score_sentiment(["good", "bad", "bad", "cat"], lexicon)
    summary = scores.summary_in(np.array([0, 1, 3]), weights=[1, 2, 9, 1])
    assert summary.loc["all"].tolist() == pytest.approx([2, 0.75, 0, 12 / 13, 1.8, True])
    assert scores.terms_in(np.array([1, 2]))[["term", "count"]].to_numpy().tolist() == [["bad", 2]]


def test_many_edits_neither_change_earlier_results_nor_pile_up():
    texts = ["good food", "bad soup. very good wine", "good, not bad"] * 5
    corpus = Corpus(texts)
    lexicons = [Lexicon.builtin().with_sentiment({"good": score}) for score in range(1, 30)]
    results = [score_sentiment(corpus, lexicon) for lexicon in lexicons]
    for lexicon, live in zip(lexicons, results, strict=True):
        pd.testing.assert_frame_equal(live.phrases, score_sentiment(texts, lexicon).phrases)
        assert len(live.found.kinds.score) <= 3 * len(live.found)


def test_scoring_does_not_keep_the_corpus_alive():
    corpus = Corpus(["The food was good"])
    score_sentiment(corpus, feature="food")
    watched = weakref.ref(corpus)
    del corpus
    gc.collect()
    assert watched() is None


@pytest.mark.parametrize(
    ("argument", "value"),
    [
        ("rules", "deep"),
        ("aggregate", "sum"),
        ("lexicon", "financial"),
        ("feature", 3),
        ("feature", " "),
    ],
)
def test_bad_arguments_are_named(argument, value):
    with pytest.raises((TypeError, ValueError), match=f"{argument} is {value!r}"):
        score_sentiment(["good"], **{argument: value})
