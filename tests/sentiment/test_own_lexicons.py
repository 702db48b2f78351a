"""Lexicons that users write or import. The files are made up, in the shapes of the real ones."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from termlens import (
    Categories,
    Corpus,
    Lexicon,
    count_categories,
    read_categories,
    read_lexicon,
    score_sentiment,
)
from termlens.sentiment.categories import documents_with_stems
from termlens.sentiment.category_files import categories_bytes, import_categories
from termlens.sentiment.formats import parse_file
from termlens.sentiment.lexicon_patch import LexiconPatch

GENERAL = Lexicon.builtin()
AFINN = "no\t-1\nsuper\t3\nproblems\t-2\ngood\t3\nhuge\t1\n"
VADER = "".join(f"{line}.0\t0.5\t[1, 2]\n" for line in AFINN.splitlines())
NRC = "glee\tjoy\t1\nglee\tnegative\t0\nglee\tpositive\t1\ngloom\tjoy\t0\ngloom\tnegative\t1\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, name="list.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


def scores(lexicon, *texts, **options):
    return score_sentiment(list(texts), lexicon, **options).scores.tolist()


@pytest.mark.parametrize("start", [Lexicon(), GENERAL], ids=["replaced", "added"])
@pytest.mark.parametrize("text", [AFINN, VADER, "Word,Score\n" + AFINN.replace("\t", ",")])
def test_an_import_keeps_negators_and_intensifiers(text, start):
    lexicon = start.with_file(parse_file(text.encode(), "x.txt"))
    texts = "problems", "no problems", "huge problems", "good", "super good", "It was super."
    fault, negated, huge, good, boosted, alone = scores(lexicon, *texts)
    assert huge < fault < 0 < negated
    assert boosted > good > 0
    assert alone > 0


@pytest.mark.parametrize("rules", ["context", "basic"])
def test_a_list_of_scores_is_negated_and_intensified(rules, saved):
    typed = Lexicon({"flattering": 60})
    added = typed.with_negators(["nae"]).with_intensifiers({"well": 1.2})
    for lexicon in (typed, added, read_lexicon(saved("term,score\nflattering,60"))):
        negated, boosted = scores(lexicon, "not flattering", "very flattering", rules=rules)
        assert negated < 0
        assert boosted == 60 * GENERAL.intensifiers["very"]


def test_lists_of_ones_own_are_taken_as_they_are():
    lexicon = Lexicon({"good": 60}, {"very": 1.5}, ["not"])
    assert scores(lexicon, "never good", "really good", rules="basic") == [60, 60]


@pytest.mark.parametrize(
    ("language", "text"),
    [("de", "nicht x"), ("fr", "pas x"), ("es", "no x"), ("it", "non x"), ("pt", "não x")],
)
def test_the_negators_are_those_of_the_texts_language(language, text):
    found = score_sentiment(Corpus([text, "not x"], language), Lexicon({"x": 60}), rules="basic")
    assert found.scores.tolist() == [-60, 60]


@pytest.mark.parametrize("start", [GENERAL, Lexicon({"good": 60})], ids=["general", "own"])
@pytest.mark.parametrize("score", [0, -35])
def test_a_scored_negator_still_negates(start, score):
    lexicon = start.with_sentiment({"not": score})
    assert scores(lexicon, "It is not good.") == scores(start, "It is not good.")
    np.testing.assert_allclose(scores(lexicon, "It is not Tuesday."), [score or np.nan])


def test_a_final_star_stands_for_any_ending(saved):
    lexicon = read_lexicon(saved("disappoint*,-60\ndisappointment,-80\nno*,-20\nsh*t,-50"))
    texts = "disappoint", "disappointingish", "disappointment", "not disappointed", "shirt"
    np.testing.assert_equal(scores(lexicon, *texts, rules="basic"), [-60, -60, -80, 60, np.nan])
    corpus = Corpus(["fee fees", "feet", "late fees", "none"])
    assert documents_with_stems(corpus, ["fee*", "late fe*", "zz*"]).tolist() == [3, 1, 0]


@pytest.mark.parametrize(
    ("text", "good", "bad"),
    [
        ("good,1.9,0.94\nbad,-2.5,0.67", 47.5, -62.5),
        ("good; 1,9; 0,94;\nbad; -2,5; 0,67;", 47.5, -62.5),
        ("good,4.5,0.94\nbad,-2.5,0.67", 90, -50),
        ("good,60,12\nbad,-50,3", 60, -50),
        ("good 1.5 0.9\nbad -2 0.5", 30, -40),
        ("good,adj,3\nbad,adj,-2", 60, -40),
        ("# Ours, 2024\n1,good,3\n2,bad,-2", 60, -40),
        ("Our words\n\ngood,3\nbad,-2", 60, -40),
        ("Word,Sentiment\ngood,3\nbad,-5", 60, -100),
        ("Polarity;Token;Notes\n0,5;good;x\n-1;bad;", 50, -100),
        (",word,weight\n0,good,8\n1,bad,-4", 80, -40),
        ("Word,Sentiment\ngood,Positive\nbad,negative", 60, -60),
        ("word,sentiment,score\ngood,positive,0.8\nbad,negative,0.7", 80, -70),
        ("word,pos_score,neg_score\ngood,0.75,0.25\nbad,0,0.6", 50, -60),
        ("Word\tValence\tArousal\ngood\t8\t3\nbad\t2\t6", 75, -75),
        ("good\t0.9\t0.3\t0.5\nbad\t0.1\t0.6\t0.3", 80, -80),
        ("word,sentiment\ngood,joy\ngood,positive\nbad,negative\nbad,fear", 60, -60),
        ("English Word\tjoy\tnegative\tpositive\ngood\t1\t0\t1\nbad\t0\t1\t0", 60, -60),
    ],
)
def test_columns_and_scales_are_found(text, good, bad, saved):
    assert read_lexicon(saved(text)).sentiment == {"good": good, "bad": bad}


def test_a_scale_can_be_given(saved):
    path = saved("word,score\ngood,3\nbad,-1.5")
    assert read_lexicon(path, scale=(-3, 3)).sentiment == {"good": 100, "bad": -50}
    with pytest.raises(ValueError, match=r"line 2.*from -2 to 2"):
        read_lexicon(path, scale=(-2, 2))
    with pytest.raises(ValueError, match="scale is"):
        read_lexicon(path, scale=(1, 1))


@pytest.mark.parametrize(
    ("text", "fault"), [("a,(2.5),0.6\nb,(1),0.5", "line 1"), ("word,score\n", "no terms")]
)
def test_a_file_without_readable_scores_is_refused(text, fault, saved):
    with pytest.raises(ValueError, match=fault):
        read_lexicon(saved(text))


def test_whatever_is_settled_is_named(saved):
    with pytest.warns(UserWarning, match=r"good \(3, then -1\)"):
        assert read_lexicon(saved(AFINN + "Good\t-1\n")).sentiment["good"] == -20
    with pytest.warns(UserWarning, match="left out: gloom"):
        assert read_lexicon(saved(NRC + "gloom\tpositive\t1")).sentiment == {"glee": 60}
    with pytest.warns(UserWarning, match="otherwise: odd"):
        read_lexicon(saved("odd\nneat", "positive.txt"), saved("odd", "negative.txt"))
    with pytest.warns(UserWarning, match="'Eintragung,Zahl', is taken as a header"):
        assert read_lexicon(saved("Eintragung,Zahl\ngut,3")).sentiment == {"gut": 60}


def test_nrc_gives_scores_and_categories(saved):
    assert read_lexicon(saved(NRC)).sentiment == {"glee": 60, "gloom": -60}
    assert read_categories(saved(NRC)).lists["joy"] == ("glee",)


def test_sentiws_gives_each_inflection(saved):
    lexicon = read_lexicon(saved("Murks|NN\t-0.25\tMurkses,Murkse\nknorke|ADJX\t0.5\n"))
    assert lexicon.sentiment == {"murks": -25, "murkses": -25, "murkse": -25, "knorke": 50}
    assert score_sentiment(Corpus(["nicht knorke"], "de"), lexicon).scores[0] < 0


@pytest.mark.parametrize(
    "text",
    [
        "category,term\nmoney,refund,fee,late charge",
        'Theme,Keywords,Notes\nmoney,"refund, fee; late charge",ask Kim',
        "category;word 1;word 2\nmoney;refund;fee\nMONEY;late charge;",
        "category,term\nmoney,refund\n,fee\n,late charge",
    ],
)
def test_every_entry_of_a_categorys_row_is_kept(text, saved):
    assert read_categories(saved(text)).lists == {"money": ("refund", "fee", "late charge")}


@given(st.lists(st.text("ab,;\"' *)", min_size=1, max_size=6).filter(lambda e: e.strip("* "))))
def test_any_category_comes_back_unchanged(entries):
    categories = Categories({"x": tuple(map(str.strip, entries))})
    assert import_categories(categories_bytes(categories), "x.csv") == categories


def test_a_category_entry_with_punctuation_is_found():
    counts = count_categories(["small, tight", "small", "tight"], {"fit": ["small, tight"]})
    assert counts["fit"].tolist() == [1, 0, 0]


def test_the_base_is_kept_however_much_is_edited(tmp_path):
    finance = Lexicon.builtin("finance")
    halved = finance.with_sentiment({term: score / 2 for term, score in finance.sentiment.items()})
    halved.write(tmp_path / "x.csv")
    for copy in (halved, Lexicon.read(tmp_path / "x.csv"), pickle.loads(pickle.dumps(halved))):
        assert (copy.base, copy) == ("finance", halved)


def test_a_file_of_an_earlier_built_in_knows_its_edits(saved, tmp_path):
    finance = Lexicon.builtin("finance")
    earlier = finance.with_sentiment(dict.fromkeys(finance.sentiment, 7)).as_built_in()
    earlier.with_sentiment({"zonk": 5}).without(["loss"]).write(tmp_path / "x.csv")
    read = Lexicon.read(tmp_path / "x.csv")
    assert (read.changes.sentiment, read.removed) == ({"zonk": 5}, {"loss"})
    assert read.with_base("finance") == finance.with_sentiment({"zonk": 5}).without(["loss"])
    unmarked = "term,list,value\n" + "".join(f'"{t}",sentiment,7\n' for t in finance.sentiment)
    assert read_lexicon(saved(unmarked)).base == "finance"


STEPS = st.sampled_from(["general", "finance", None]) | st.tuples(
    st.sampled_from(["comfy", "loss", "zonk", "zero"]), st.sampled_from([None, 5.0])
)


@given(st.lists(STEPS, max_size=5))
def test_edits_outlast_any_change_of_built_in_and_can_be_undone(steps):
    lexicon, edits = GENERAL, {}
    for step in steps:
        before = lexicon
        if not isinstance(step, tuple):
            lexicon = lexicon.with_base(step)
        elif step[1]:
            lexicon, edits[step[0]] = lexicon.with_sentiment(dict([step])), ("sentiment", step[1])
        elif step[0] in lexicon and not edits.get(step[0]):
            lexicon, edits[step[0]] = lexicon.without([step[0]]), None
        assert {term: lexicon.entry(term) for term in edits} == edits
        assert LexiconPatch.between(lexicon, before).apply(lexicon).edits() == before.edits()
        assert Lexicon.from_edits(lexicon.edits()).edits() == lexicon.edits()


@pytest.mark.parametrize("last", ["Total,12", "Sum:,12", "TOTAL,6"])
def test_a_row_of_totals_is_no_term_and_sets_no_scale(last):
    rows = "term,score\ngood,3\nbad,-3\nnice,2\nsuperb,5\nfine,1\ngreat,4\n"
    found = parse_file((rows + last).encode(), "own.csv")
    assert found.lists == parse_file(rows.encode(), "own.csv").lists
    assert "totals the others" in found.doubts[0]
    assert parse_file((rows + "total,2").encode(), "own.csv").lists.sentiment["total"] == 40
