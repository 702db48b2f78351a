"""The language is found, by row, and every result follows it."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from termlens import Corpus, Lexicon, explorer, score_sentiment
from termlens.project.migrations import MIGRATIONS
from termlens.sentiment.built_ins import default_for
from tests.panels import ask, shown
from tests.text.short_reviews import REVIEWS

ENGLISH = ["The staff were friendly and the room was clean", "It was a terrible stay"] * 10
GERMAN, FRENCH, DUTCH = REVIEWS["de"][:2], REVIEWS["fr"][-2:], ["Die kamer was heel erg mooi"]
MIXED = pd.DataFrame({"text": ENGLISH + GERMAN + FRENCH + DUTCH + ["Top", None]})
OTHERS = slice(len(ENGLISH), None)


def test_the_language_is_found_for_terms_and_sentiment():
    ex = explorer(REVIEWS["de"])
    assert (ex.vectorizer.language, ex.lexicon.base) == ("de", "de")
    assert ex.sentiment.scores[0] > 0
    assert "language" not in ex.to_frame()


def test_a_language_that_the_text_does_not_show_overrules_the_detector():
    ex = explorer(REVIEWS["de"], language="en")
    assert ex.vectorizer.language == "en"
    assert not ex.sentiment.corpus.parts


def test_naming_one_of_a_mixed_columns_languages_keeps_the_others():
    scores = explorer(MIXED, language="en").sentiment.scores
    np.testing.assert_array_equal(scores, explorer(MIXED).sentiment.scores)


def test_an_english_lexicon_does_not_score_a_german_column():
    assert explorer(REVIEWS["de"], lexicon="finance").lexicon.base == "de"
    assert explorer(ENGLISH, lexicon="finance").lexicon.base == "finance"


def test_a_project_keeps_its_language(tmp_path):
    path = tmp_path / "work.termlens"
    explorer(REVIEWS["de"], project=path, language="en")
    ex = explorer(REVIEWS["de"], project=path)
    assert ex.vectorizer.language == "en"
    assert not ex.sentiment.corpus.parts


@pytest.mark.parametrize("rules", ["context", "basic"])
def test_each_row_scores_as_it_would_among_its_own(rules):
    texts = [(code, text) for code in ("en", "de", "fr", "es", "it") for text in REVIEWS[code]]
    mixed = score_sentiment(ENGLISH + [text for _, text in texts], rules=rules)
    phrases = mixed.phrases.set_index("document")
    for code in filter(default_for, ("de", "fr", "es", "it")):
        rows = np.flatnonzero(mixed.corpus.languages == code)
        alone = Corpus([mixed.corpus.text(row) for row in rows], code)
        own = score_sentiment(alone, rules=rules)
        np.testing.assert_array_equal(mixed.scores[rows], own.scores)
        assert phrases[phrases.index.isin(rows)].to_numpy().tolist() == (
            own.phrases.drop(columns="document").to_numpy().tolist()
        )


def test_features_follow_the_grammar_of_their_row():
    text = "Das Zimmer war sehr schön, aber das Essen war leider schrecklich"
    mixed, alone = score_sentiment([*ENGLISH, text]), score_sentiment([text])
    for feature in ("zimmer", "essen"):
        assert mixed.about(feature).scores[-1] == alone.about(feature).scores[0]


def test_a_language_with_no_lexicon_is_scored_only_by_edits():
    ex, row = explorer(MIXED), MIXED.index[MIXED["text"] == DUTCH[0]][0]
    assert np.isnan(ex.sentiment.scores[row])
    assert "Dutch (" in " ".join(shown(ex.panels.sentiment)["coverage"]["notes"])
    ask(ex.panels.lexicon, "set_entry", term="mooi", list="sentiment", value=50)
    assert ex.sentiment.scores[row] > 0


def test_edits_reach_the_words_of_other_built_ins():
    ex = explorer(MIXED)
    assert "schön" in set(ex.sentiment.terms["term"])
    ask(ex.panels.lexicon, "set_entry", term="schön", list="sentiment", value=-90)
    assert ex.sentiment.terms.set_index("term")["score"]["schön"] == -90
    ask(ex.panels.lexicon, "set_entry", term="schön", list=None)
    assert "schön" not in set(ex.sentiment.terms["term"])


def test_an_own_list_does_not_score_another_languages_stop_words():
    scores = score_sentiment(MIXED["text"], Lexicon({"die": -60, "war": -60, "clean": 40})).scores
    assert scores[0] == 40
    assert np.isnan(scores[OTHERS]).all()


@pytest.mark.filterwarnings("ignore:There is no built-in lexicon")
def test_replay_gives_each_row_the_same_in_any_chunk():
    ex = explorer(MIXED)
    whole = ex.to_frame()
    assert whole["language"][OTHERS].fillna("").tolist() == (
        ["German", "German", "French", "French", "Dutch", "English", ""]
    )
    pieces = pd.concat([ex.apply(MIXED[start : start + 2]) for start in range(0, len(MIXED), 2)])
    pd.testing.assert_frame_equal(pieces, whole)


def test_groups_can_be_compared_by_language():
    ex = explorer(MIXED)
    assert shown(ex.panels.compare)["options"]["by"] == "Language of the text"
    ask(ex.panels.compare, "pick_group", group="German")
    assert shown(ex.panels.toolbar)["selected"] == len(GERMAN)


def test_three_languages_in_one_column(data):
    parts = [data(f"{name}_tweets").query("split != 'test'") for name in ("german", "spanish")]
    table = pd.concat([*parts, data("tweeteval")], ignore_index=True)
    found = score_sentiment(table["text"]).corpus.languages
    written = np.repeat(["de", "es", "en"], [*map(len, parts), len(data("tweeteval"))])
    assert (found == written).mean() > 0.93


def test_the_toolbar_counts_filters_and_overrules():
    ex = explorer(MIXED)
    toolbar = ex.panels.toolbar
    counts = {each["name"]: each["documents"] for each in shown(toolbar)["language"]["counts"]}
    assert counts == {"English": 21, "German": 2, "French": 2, "Dutch": 1}
    ask(toolbar, "show_language", language="fr")
    assert shown(toolbar)["selected"] == len(FRENCH)
    ask(toolbar, "set_language_by_row", on=False)
    assert not shown(toolbar)["language"]["mixed"]


def test_a_picked_word_is_looked_up_in_its_rows_lexicon():
    documents = explorer(MIXED).panels.documents
    assert ask(documents, "describe", text="schön", row=len(ENGLISH))["value"] > 0
    assert ask(documents, "describe", text="schön", row=0)["value"] is None


def test_an_old_project_that_overruled_the_check_stays_in_one_language():
    stored = (Path(__file__).parents[1] / "project" / "files" / "format-1.json").read_text("utf-8")
    file = json.loads(stored.replace('"check_language": true', '"check_language": false'))
    assert MIGRATIONS[0](file)["languages"] == {"by_row": False}
