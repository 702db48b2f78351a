import numpy as np
import pandas as pd
import pytest

from termlens import Corpus, Lexicon, sample_data, score_sentiment
from termlens.analyses.sentiment.features_panel import ranked


def said_about(text, feature, **options):
    return score_sentiment([text], feature=feature, **options).phrases["term"].tolist()


@pytest.mark.parametrize(
    "text",
    [
        "The food was great but the service was slow.",
        "The food was great and the service was slow.",
        "Great food, slow service.",
        "Great food and slow service",
        "Food great, service slow",
        "The service was slow. The food was great.",
        "Although the service was slow, the food was great.",
        "The service was slow, but we ordered the food. It was great.",
    ],
)
@pytest.mark.parametrize("rules", ["basic", "context"])
def test_each_feature_takes_its_own_phrase(text, rules):
    assert said_about(text, "food", rules=rules) == ["great"]
    assert said_about(text, "service", rules=rules) == ["slow"]


def test_a_feature_with_nothing_said_about_it_has_no_score():
    texts = ["The food was great but we also ordered wine.", "Great food.", "Wine", "Awful."]
    assert np.isnan(score_sentiment(texts, feature="wine").scores).all()


def test_the_other_side_of_a_comparison_is_reversed():
    text = ["The train is better than the bus."]
    assert score_sentiment(text, feature="train").scores[0] > 0
    assert score_sentiment(text, feature="bus").scores[0] < 0


@pytest.mark.parametrize(
    ("feature", "written"),
    [
        ("battery", "batteries"),
        ("Batteries", "battery"),
        ("movie", "movies"),
        ("dress", "dresses"),
        ("deliver·", "delivering"),
        ("loan demand", "Loan demand"),
        ("check in", "check-in"),
        (["waiter", "host"], "host"),
    ],
)
def test_spellings_of_a_feature(feature, written):
    assert said_about(f"The {written} was awful.", feature) == ["awful"]


def test_a_phrase_counts_once_for_a_group():
    scores = score_sentiment(
        ["The waiter and host were rude"], feature=["waiter", "host", "the waiter"]
    )
    assert scores.documents["phrases"].item() == 1
    assert len(scores.mentions.starts) == 2


def test_phrases_are_discovered_and_groups_added():
    texts = [
        "Loan demand was weak.",
        "Loan demand was strong.",
        "Loan demand is weak, but the crops are good.",
    ]
    table = score_sentiment(texts, Lexicon.builtin("finance")).features(
        groups={"farms": ["crop", "herd"]}
    )
    counts = table.set_index("feature")[["mentions", "positive", "negative"]]
    assert counts.loc["loan demand"].tolist() == [3, 1, 2]
    assert counts.loc["farms"].tolist() == [1, 1, 0]
    assert not {"weak", "was", "the"} & set(counts.index)


def test_features_are_found_in_another_language():
    corpus = Corpus(["Das Essen war gut", "Das Zimmer war schlecht"], "de")
    table = score_sentiment(corpus, Lexicon({"gut": 60, "schlecht": -60})).features()
    assert dict(zip(table["feature"], table["mean"], strict=True)) == {"essen": 60, "zimmer": -60}


def test_loan_demand_is_found_in_the_beige_book(data):
    scores = score_sentiment(data("beige_book")["text"][::20], Lexicon.builtin("finance"))
    assert "loan demand" in set(scores.features()["feature"])


def test_the_table_after_edits_equals_a_fresh_one(data):
    texts = data("clothing_reviews")["text"][:1000]
    corpus, lexicon = Corpus(texts), Lexicon.builtin()
    score_sentiment(corpus).features()
    for edited in (lexicon.with_sentiment({"great": -5, "wear": 9}), lexicon.without(["love"])):
        live, fresh = (score_sentiment(each, edited).features() for each in (corpus, texts))
        pd.testing.assert_frame_equal(live, fresh)


def test_the_table_agrees_with_drilling_down(data):
    scores = score_sentiment(data("clothing_reviews")["text"][:2000])
    table = scores.features(30)
    assert {"fabric", "color", "dress"} <= set(table["feature"])
    for row in table.itertuples():
        about = scores.about(row.feature)
        counts = about.summary["documents"][["all", "positive", "negative"]].tolist()
        assert counts == [row.scored, row.positive, row.negative]
        assert about.summary["mean"]["all"] == pytest.approx(row.mean)
        assert len(about.mentions.starts) == row.mentions


def test_features_score_alike_whatever_was_asked_before():
    rng = np.random.default_rng(0)
    texts = sample_data(300)["text"]
    corpus, lexicon = Corpus(texts), Lexicon.builtin()
    names = score_sentiment(texts).features()["feature"].tolist()
    for turn in range(14):
        asked = {f"f{n}": rng.choice(names, 1 + n % 2).tolist() for n in range(rng.integers(5))}
        asked["always"] = names[0]
        lexicon = lexicon.with_sentiment({rng.choice(["the", "was", "great"]): 9 - turn})
        live, fresh = (score_sentiment(each, lexicon) for each in (corpus, texts))
        pd.testing.assert_frame_equal(live.feature_scores(asked), fresh.feature_scores(asked))
        pd.testing.assert_frame_equal(*(each.features(3, groups=asked) for each in (live, fresh)))


@pytest.mark.parametrize(
    ("feature", "noun", "other"),
    [
        ("back", "The back is lovely.", "Sadly it's going back."),
        ("back", "Back is lovely.", "I want my money back, awful."),
        ("back", "I love the open back.", "Sending it back was awful."),
        ("fit", "A lovely fit.", "The coat fits beautifully."),
        ("book", "Lovely book.", "It was awful trying to book a room."),
        ("ship", "We loved the ship.", "They never ship on time, awful."),
        ("water", "We had lovely water.", "I didn't water it, so it looks awful."),
        ("phone", "My phone is lovely.", "Awful that nobody could phone me."),
        ("size", "Lovely and true to size.", "I would size up, as it is awful."),
        ("packing", "The packing was lovely.", "They were packing the box badly."),
        ("home", "Our home is lovely.", "We came home to an awful smell."),
    ],
)
def test_a_mention_is_a_use_as_a_noun(feature, noun, other):
    scores = score_sentiment([noun, other], feature=feature)
    assert len(scores.mentions.starts) == 1
    assert scores.scores[0] > 0


@pytest.mark.parametrize("verb", ["works", "fits", "arrived"])
def test_a_feature_named_as_a_verb_matches_the_verb(verb):
    assert "beautifully" in said_about(f"It {verb} so beautifully.", verb)[-1]


def test_only_the_verb_of_a_group_matches_as_a_verb():
    scores = score_sentiment(["It works, and it's going back."], feature=["works", "back"])
    assert len(scores.mentions.starts) == 1


@pytest.mark.parametrize(
    ("text", "feature", "terms"),
    [
        ("The refund was quick.", "refund", ["quick"]),
        ("There was a delay.", "delay", []),
        ("I was on hold.", "hold", []),
        ("It is poor quality.", "quality", ["poor quality"]),
    ],
)
def test_a_mention_does_not_score_itself(text, feature, terms):
    assert said_about(text, feature) == terms


@pytest.mark.parametrize(
    ("name", "wanted", "unwanted"),
    [
        ("airline_tweets", "flight crew bag seat", "guys dm making asking happened monday hr"),
        ("clothing_reviews", "fabric fit back zipper", "ordering buying said give tons girls"),
        ("complaints", "account fees mortgage", "currently happened additional came needs"),
        ("wine", "tannins finish acidity", "opens earthy dense medium-bodied make hint plenty"),
    ],
)
def test_proposed_features_are_things(name, wanted, unwanted, data):
    found = set(score_sentiment(data(name)["text"][:6000]).features()["feature"])
    assert set(wanted.split()) <= found
    assert not set(unwanted.split()) & found


def test_praise_and_blame_rank_by_what_stands_out():
    texts = 200 * ["The flight was good.", "The flight was bad."]
    texts += 40 * ["The crew was lovely.", "The food was awful."] + ["The pilot was perfect."]
    table = score_sentiment(texts).features(groups={"unsaid": "lounge"})
    first = {order: ranked(table, order)["feature"] for order in ("scored", "positive", "negative")}
    assert [names.iloc[0] for names in first.values()] == ["flight", "crew", "food"]
    assert {names.iloc[-1] for names in first.values()} == {"unsaid"}


def test_firms_and_a_job_well_done_are_not_proposed():
    def proposed(*texts):
        return set(score_sentiment([*texts] * 5).features()["feature"])

    said = ["I think Norvia is great", "Amazing job, the crew was kind", "They did a superb job."]
    assert proposed(*said, "Sadly the Merlot was awful") == {"crew", "merlot"}
    assert "job" in proposed("My job is boring", "I love the job.")
