"""Several explorers on one project."""

import random
from dataclasses import replace

import pandas as pd
import pytest

import termlens
from termlens import Codebook, ProjectWarning
from termlens.analyses.codes.settings import CODING
from termlens.engine.merging import alike
from termlens.project.contents import parse_project
from tests.panels import ask, shown
from tests.project.test_saving import score, scores

pytestmark = pytest.mark.filterwarnings("error::termlens.ProjectWarning")


@pytest.fixture
def tabs(df, path):
    return [termlens.explorer(df, id="id", project=path) for _ in range(2)]


@pytest.fixture
def curated_tabs(full, df, path):
    path.write_bytes(full[1])
    return [termlens.explorer(df, project=path) for _ in range(2)]


def refresh(*explorers):
    for ex in explorers:
        ex.panels.project.autosave.refresh()


def stop(ex, word):
    ask(ex.panels.terms, "add_stop_words", terms=[word])


def code(ex, df, rows, name):
    part = df[rows]
    labels = pd.Series(name, part.index)
    ex.codebook = ex.codebook.with_decisions(part["text"], labels, ids=part["id"])


def test_what_is_read_from_a_file_is_alike_what_was_written(full):
    held, read = full[0].workspace.state.sections, parse_project("a", full[1]).sections
    assert len(read) > 5
    assert [key for key in read if not alike(read[key], held[key])] == []


def test_a_tab_that_only_looks_changes_nothing(tabs, path):
    first, second = tabs
    score(first, zonk=1)
    before = path.read_bytes()
    refresh(second)
    assert second.lexicon == first.lexicon
    assert [file.read_bytes() for file in path.parent.iterdir()] == [before]


def test_edits_to_different_things_are_joined(tabs, df, path):
    for at, (ex, word) in enumerate(zip(tabs, ["zonk", "app"], strict=True)):
        score(ex, **{word: at + 1})
        stop(ex, word)
        code(ex, df, slice(10 * at, 10 * at + 10), word)
    ask(tabs[1].panels.lexicon, "set_category", name="mine", text="zonk")
    tabs[0].by = "region"
    refresh(*tabs)
    for ex in (*tabs, termlens.explorer(df, project=path)):
        assert dict(ex.lexicon.changes.sentiment) == {"zonk": 1, "app": 2}
        assert {*ex.vectorizer.extra_stop_words} == {*ex.codebook.names} == {"zonk", "app"}
        assert (ex.by, [*ex.workspace.state.categories.lists]) == ("region", ["mine"])


def test_both_tabs_add_to_the_default_non_answers(tabs):
    usual = tabs[0].non_answers
    tabs[0].non_answers = [*usual, "zip"]
    tabs[1].non_answers = [*usual, "zilch"]
    assert {*tabs[1].non_answers} == {*usual, "zip", "zilch"}


def test_undo_takes_back_only_its_own_tabs_edit(tabs, df, path):
    first, second = tabs
    stop(first, "zonk")
    code(first, df, slice(5), "Mine")
    score(first, zork=1, both=1)
    stop(second, "app")
    code(second, df, slice(5, 9), "Theirs")
    score(second, both=2)
    refresh(first)
    for _ in range(4):
        first.undo()
    refresh(second)
    for ex in tabs:
        assert (ex.vectorizer.extra_stop_words, ex.codebook.names) == (("app",), ["Theirs"])
    assert scores(path) == {"both": 2}
    first.redo()
    assert {*first.vectorizer.extra_stop_words} == {"zonk", "app"}


@pytest.mark.parametrize(("side", "value"), [("ours", 2), ("theirs", 1)])
def test_a_conflict_is_asked_about_and_both_sides_are_kept_meanwhile(side, value, tabs, df, path):
    score(tabs[0], zonk=1, other=5)
    with pytest.warns(ProjectWarning, match="Lexicon › “zonk”"):
        score(tabs[1], zonk=2)
    (copy,) = path.parent.glob("work.conflict-*.json")
    assert (scores(path)["zonk"], scores(copy)["zonk"]) == (2, 1)
    with pytest.warns(ProjectWarning, match=copy.name):
        termlens.explorer(df, project=path)
    score(tabs[1], later=3)
    (asked,) = shown(tabs[1].panels.project)["conflicts"]
    ask(tabs[1].panels.project, "settle", side=side, key=asked["key"])
    assert scores(path) == {"zonk": value, "other": 5, "later": 3}
    assert shown(tabs[1].panels.project)["conflicts"] == []
    assert not copy.exists()


def test_two_coders_are_asked_about_the_answer_that_they_differ_on(tabs, df):
    first, second = tabs
    row = int(df["text"].str.len().idxmax())
    first.codebook = Codebook({"Price": "", "Staff": ""}, multiple=False)
    refresh(second)
    code(first, df, slice(row, row + 1), "Price")
    with pytest.warns(ProjectWarning):
        code(second, df, slice(row, row + 1), "Staff")
    (asked,) = shown(second.panels.project)["conflicts"]
    assert (asked["ours"], asked["theirs"]) == ("Staff", "Price")
    assert df["text"][row].startswith(asked["text"])
    ask(second.panels.project, "settle", side="theirs")
    assert second.codebook == first.codebook


def test_two_names_for_one_topic_conflict(curated_tabs):
    first, second = curated_tabs
    assert len(second.topics.names)
    ask(first.panels.topics, "rename", topic=1, name="Ours")
    with pytest.warns(ProjectWarning):
        ask(second.panels.topics, "rename", topic=1, name="Yours")
    (asked,) = shown(second.panels.project)["conflicts"]
    assert (asked["ours"], asked["theirs"]) == ("Yours", "Ours")


def test_a_machine_that_saved_without_seeing_this_one_loses_nobody_an_edit(df, path):
    here = termlens.explorer(df, project=path)
    (copy := path.with_name("synced.json")).write_bytes(path.read_bytes())
    there = termlens.explorer(df, project=copy)
    score(here, ours=1)
    score(there, theirs=2)
    copy.replace(path)
    refresh(here)
    assert scores(path) == {"ours": 1, "theirs": 2}


def test_a_recorded_fit_does_not_displace_a_frozen_one_but_a_refit_does(full, months, path):
    path.write_bytes(full[1])
    january, february = (termlens.explorer(each, project=path) for each in months)
    kept = february.drivers.terms
    stop(january, "app")
    assert "app" not in set(january.drivers.terms["term"])
    score(february, zonk=1)
    refresh(january)
    assert len(january.drivers.terms)
    for ex in (february, termlens.explorer(months[1], project=path)):
        pd.testing.assert_frame_equal(ex.drivers.terms, kept)

    other = termlens.explorer(months[1], project=path)
    ask(other.panels.drivers, "refit")
    refitted = other.drivers.terms
    refresh(february)
    assert not refitted.equals(kept)
    pd.testing.assert_frame_equal(february.drivers.terms, refitted)


def test_tabs_that_look_at_the_same_model_come_to_rest(curated_tabs, path):
    def look():
        for ex in curated_tabs:
            refresh(ex)
            ex.to_frame()
        return path.read_bytes()

    stop(curated_tabs[0], "app")
    look()
    assert look() == look()


@pytest.mark.parametrize("how", ["renamed", "combine"])
def test_the_coder_follows_a_codebook_set_from_python_and_a_merge(how, curated_tabs):
    first, second = curated_tabs
    old, other = CODING.of(first.workspace.state).coder.codes[1:3]
    new = "Anew" if how == "renamed" else other
    first.codebook = getattr(first.codebook, how)(old, new)
    second.workspace.edit("Retrain", retrained)
    for ex in curated_tabs:
        coding = CODING.of(ex.workspace.state)
        assert [coding.combined.get(each, each) for each in coding.coder.codes[1:3]] == [new, other]


def retrained(state):
    coder = CODING(state).coder
    scorer = replace(coder.scorer, coefficients=coder.scorer.coefficients * 1.0001)
    return CODING.update(state, coder=replace(coder, scorer=scorer))


@pytest.mark.parametrize("seed", range(3))
def test_any_interleaving_keeps_every_edit_that_was_not_undone(seed, df, path):
    chance = random.Random(seed)
    tabs = {termlens.explorer(df[:50], project=path): [] for _ in range(3)}
    for number in range(40):
        ex, move = chance.choice(list(tabs)), chance.choice(["score", "stop", "undo", "look"])
        word = "w" + "".join(chr(97 + int(digit)) for digit in str(number))
        if move == "look":
            refresh(ex)
        elif move == "undo":
            ex.undo()
            del tabs[ex][-1:]
        else:
            score(ex, **{word: 1}) if move == "score" else stop(ex, word)
            tabs[ex].append(word)
    refresh(*tabs)
    for ex in tabs:
        held = [*ex.lexicon.changes.sentiment, *ex.vectorizer.extra_stop_words]
        assert sorted(held) == sorted(word for words in tabs.values() for word in words)
