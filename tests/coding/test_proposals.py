import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from benchmarks.themes import best_f1, messages
from termlens import Code, Codebook, Corpus, explorer, propose_codebook
from termlens.coding.proposals import from_meaning
from termlens.coding.proposals.clustering import find_clusters
from termlens.coding.proposals.themes import propose_themes, split_theme
from termlens.coding.prototypes import unpack
from termlens.core.matrices import nearest_rows
from termlens.core.progress import Cancelled, listening
from termlens.text.counts import count_terms
from termlens.text.meaning import reading as reading_module
from termlens.text.meaning.encoders import unit
from termlens.text.meaning.reading import read_meaning
from termlens.text.rules import TermRules
from tests.text.test_meaning import Hashed

EVERY = messages()
OFF_TOPIC, MESSAGES = EVERY["text"][EVERY["code"] == ""], EVERY[EVERY["code"] != ""]
FIVE = ["Lost luggage", "Forgotten PIN", "Recipe", "Oil change", "Alarm"]
FEW = MESSAGES[MESSAGES["code"].isin(FIVE)]


def counted(texts):
    return count_terms(Corpus(texts), TermRules(stemming="combine"))


@pytest.fixture(scope="module")
def book(english_model):
    return propose_codebook(MESSAGES["text"], 40, meaning=True)


def test_many_themes_are_found_and_other_subjects_stay_uncoded(book):
    columns = book.apply(MESSAGES["text"], meaning=True)
    assert columns.index.equals(MESSAGES.index)
    assert best_f1(columns, MESSAGES["code"]) > 0.78
    assert columns.any(axis=1).mean() > 0.95
    assert book.apply(OFF_TOPIC, meaning=True).any(axis=1).mean() < 0.1


def test_codes_have_names_descriptions_and_nets(book):
    assert {"Lost luggage", "Oil change", "Password reset"} <= set(book.names)
    assert all(code.description and code.group for code in book.codes)
    assert 3 < len({code.group for code in book.codes}) < 25


def test_themes_replay_after_saving_in_chunks_and_from_a_folder(book, english_model, tmp_path):
    texts = MESSAGES["text"]
    whole = book.apply(texts, meaning=True)
    book.write(tmp_path / "codes.json")
    saved = (tmp_path / "codes.json").read_text("utf-8")
    assert not [text for text in texts if len(text.split()) > 3 and text in saved]
    again = Codebook.read(tmp_path / "codes.json")
    assert again == book
    parts = [again.apply(part, meaning=english_model.fetch()) for part in (texts[:7], texts[7:])]
    pd.testing.assert_frame_equal(pd.concat(parts), whole)
    assert ((book.scores(texts, meaning=True) > 0.5) == whole).all(axis=None)


def test_a_project_keeps_proposed_codes(book, tmp_path):
    ex = explorer(MESSAGES, text="text")
    ex.codebook = book
    ex.save(tmp_path / "project.json")
    assert explorer(MESSAGES, project=tmp_path / "project.json").codebook == book


def test_themes_survive_renaming_combining_and_dropping(book):
    texts = MESSAGES["text"]
    before = book.apply(texts, meaning=True)
    joined = book.combine(["Lost luggage", "Oil change"], "Both").renamed("Both", "Either")
    either = before["Lost luggage"] | before["Oil change"]
    assert joined.apply(texts, meaning=True)["Either"].tolist() == either.tolist()
    left = book.without("Oil change").apply(texts, meaning=True)
    assert left[MESSAGES["code"] == "Oil change"].any(axis=1).mean() < 0.2


def test_a_person_overrules_a_theme(book):
    texts = ["the airline lost my bag", "my baggage is missing"]
    decided = book.with_decisions(texts, ["Oil change", None])
    refused = replace(decided, multiple=False).apply(texts, meaning=True)
    assert refused[["Oil change", "Lost luggage"]].to_numpy().tolist() == [[1, 0], [0, 1]]


def test_a_wrong_or_missing_model_is_reported(book):
    with pytest.warns(UserWarning, match="proposed with sentence-transformers"):
        book.apply(["my bag is lost"], meaning=Hashed())
    with pytest.warns(UserWarning, match="Pass meaning=True"):
        book.apply(["my bag is lost"])
    with pytest.raises(ValueError, match="damaged"):
        replace(book.codes[0].prototypes[0], weights="")


def test_the_number_is_chosen(english_model):
    columns = propose_codebook(FEW["text"], None, meaning=True).apply(FEW["text"], meaning=True)
    assert columns.shape[1] == 5
    assert best_f1(columns, FEW["code"]) > 0.95


def test_a_long_answer_gets_a_code_for_each_subject(english_model):
    rng = np.random.default_rng(0)
    sentences = FEW["text"][FEW["text"].str.count(" ") >= 4]
    drawn = [sentences.sample(7, random_state=rng) for _ in range(60)]
    texts = [". ".join(each) + "." for each in drawn]
    columns = propose_codebook(texts, 5, meaning=True).apply(texts, meaning=True)
    expected = [FEW["code"][each.index].nunique() for each in drawn]
    assert (columns.sum(axis=1) == expected).mean() > 0.9


def test_question_words_handles_and_form_letters_make_no_theme(english_model):
    frames = ["I was annoyed because {}", "@acme_help {}", "{}, which annoyed me", "{}"]
    letter = "Under section 12 of the Act I demand that you " + "strike out the entry at once " * 3
    texts = [frame.format(text) for frame in frames for text in FEW["text"]]
    texts += [f"{letter} ref {number}" for number in range(200)]
    found = propose_codebook(texts, 5, meaning=True)
    columns = found.apply(texts, meaning=True)
    assert best_f1(columns[:240], np.tile(FEW["code"], 4)) > 0.95
    assert not columns[240:].any(axis=None)
    said = " ".join(code.name + code.description for code in found.codes).lower()
    assert "annoy" not in said
    assert "acme" not in said


def test_proposing_more_finds_what_is_new(english_model):
    old = FEW[~FEW["code"].isin(["Recipe", "Alarm"])]
    known = propose_codebook(old["text"], 3, meaning=True)
    counts = counted(FEW["text"])
    uncoded = known.assign(counts.corpus, meaning=True).uncoded
    more = propose_themes(counts, 2, read_meaning(counts.corpus), among=uncoded, beside=known.codes)
    grown = Codebook([*known.codes, *(theme.code for theme in more)])
    columns = grown.apply(FEW["text"], meaning=True)
    assert best_f1(columns, FEW["code"]) > 0.95
    for theme in more:
        members = columns[theme.code.name].to_numpy()
        assert theme.size == members[uncoded].sum()
        typical, borderline = ({e.row for e in each} for each in (theme.typical, theme.borderline))
        assert typical and borderline and not typical & borderline
        assert members[[*typical, *borderline]].all()


@pytest.mark.parametrize("meaning", [None, True])
def test_a_theme_splits_within_its_net(meaning, english_model):
    counts = counted(FEW["text"])
    whole = Code("Mixed", "oil or pin", "Net")
    members = Codebook([whole]).apply(FEW["text"])["Mixed"].to_numpy() > 0
    parts = split_theme(counts, whole, members, 2, meaning and read_meaning(counts.corpus))
    columns = Codebook(part.code for part in parts).apply(FEW["text"], meaning=meaning)
    assert [part.code.group for part in parts] == ["Net", "Net"]
    assert best_f1(columns[members], FEW["code"][members]) > 0.95
    assert columns[~members].any(axis=1).mean() < 0.1


def test_one_codeframe_codes_two_languages(multilingual_model):
    found = propose_codebook(FEW["text"], 5, meaning=multilingual_model.name)
    pairs = ["Mein Koffer ist nicht angekommen", "my suitcase didn't arrive"]
    pairs += ["¿Cómo se hace una tarta de chocolate?", "find a chocolate cake recipe"]
    rows = found.apply(pairs, meaning=True).to_numpy()
    assert rows.sum(axis=1).tolist() == [1, 1, 1, 1]
    assert (rows[0] == rows[1]).all() and (rows[2] == rows[3]).all()


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        (["Der Zug war nicht da", "Die Suppe ist kalt", "Wo ist der Zug", "Eine gute Suppe"], "de"),
        (
            Corpus(["juna oli myöhässä", "keitto oli kylmä", "missä juna", "hyvä keitto"], "fi"),
            "fi",
        ),
    ],
)
def test_other_languages_are_named_in_their_own_words(texts, language, multilingual_model):
    texts = texts[np.tile(np.arange(4), 9)] if language == "fi" else texts * 9
    found = " ".join(propose_codebook(texts, 2, meaning=True).names).lower()
    assert all(
        word in found for word in {"de": ["zug", "suppe"], "fi": ["juna", "keitto"]}[language]
    )


def test_non_answers_stay_uncoded(english_model):
    texts = [*FEW["text"], *["N/A", "no comment", "don't know"] * 30]
    columns = propose_codebook(texts, 5, meaning=True).apply(texts, meaning=True)
    assert best_f1(columns[: len(FEW)], FEW["code"]) > 0.95
    assert not columns[len(FEW) :].any(axis=None)


def test_a_large_table_is_themed_through_the_word_map(english_model, monkeypatch):
    monkeypatch.setattr(reading_module, "MOST_MODEL_PASSAGES", 100)
    frames = ["{}", "hello {}", "{} thanks", "ok so {}"]
    texts = [frame.format(text) for frame in frames for text in FEW["text"]]
    columns = propose_codebook(texts, 5, meaning=True).apply(texts, meaning=True)
    assert best_f1(columns, np.tile(FEW["code"], 4)) > 0.95


@pytest.mark.parametrize("meaning", [None, Hashed()])
def test_short_repeated_answers_and_bad_input(meaning):
    texts = ["price"] * 50 + ["delivery"] * 30 + ["staff"] * 9 + [None, ""]
    found = propose_codebook(texts, 500, meaning=meaning)
    assert sorted(found.apply(texts, meaning=meaning).sum()) == [9, 30, 50]
    for few in ([None] * 9, ["price"] * 9, ["price", "staff"]):
        with pytest.raises(ValueError, match=r"too few different answers|no terms"):
            propose_codebook(few, 3, meaning=meaning)
    with pytest.raises(ValueError, match="500"):
        propose_codebook(texts, 501, meaning=meaning)

    def cancel(message, fraction):
        raise Cancelled

    with listening(cancel), pytest.raises(Cancelled):
        propose_codebook(texts, meaning=meaning)


def test_a_word_in_every_theme_is_no_rule_by_itself():
    subjects = ["was cancelled", "had a lost bag", "had rude crew", "had a broken seat"]
    texts = [f"{lead} {s}" for s in subjects for lead in ("my flight", "the flight", "it")] * 10
    with warnings.catch_warnings(action="error"):
        columns = propose_codebook(texts, 4).apply(texts)
    assert best_f1(columns, np.tile(np.repeat(subjects, 3), 10)) == 1


def test_clusters_of_very_different_sizes_are_kept_whole():
    rng = np.random.default_rng(0)
    truth = np.repeat(np.arange(4), [600, 200, 40, 15])
    points = unit(rng.normal(size=(4, 30))[truth] + rng.normal(size=(len(truth), 30)) * 0.7)
    for n in (4, None):
        labels = find_clusters(points, points, np.ones(len(truth), np.float32), n, 4)
        assert best_f1(pd.get_dummies(labels), truth) > 0.98


def test_prototypes_match_scikit_learns_ridge():
    counts = counted(FEW["text"])
    reading = read_meaning(counts.corpus, Hashed())
    found = from_meaning.find_by_meaning(reading, counts, 3, np.ones(len(FEW), bool))
    vectors = reading.document_vectors(found.sample.rows)
    expected = Ridge(from_meaning.PENALTY).fit(vectors, found.labels[:, None] == np.arange(3))
    # To the precision of float16.
    weights = [unpack(each.weights) for each in found.prototypes]
    np.testing.assert_allclose(weights, expected.coef_, atol=1e-3)
    np.testing.assert_allclose([e.bias for e in found.prototypes], expected.intercept_, atol=1e-3)


@pytest.mark.parametrize(("n", "k"), [(1, 1), (7, 7), (90, 3), (1_003, 11)])
def test_nearest_rows_are_those_of_a_full_sort(n, k):
    points = unit(np.random.default_rng(n).normal(size=(n, 5)))
    rows, products = nearest_rows(points, k)
    np.testing.assert_array_equal(rows, np.argsort(-points @ points.T)[:, :k])
    np.testing.assert_allclose(products, -np.sort(-points @ points.T)[:, :k])
