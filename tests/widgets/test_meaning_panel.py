"""Meaning is off until asked for, is pinned in the project, and can fail without harm."""

import json

import numpy as np
import pytest

import termlens
from termlens.cli import main
from termlens.engine.meaning import reading, sentence_model
from termlens.text.meaning import models
from termlens.text.meaning.models import ENGLISH, ModelUnavailable
from tests.panels import Refused, ask, shown

DF = termlens.sample_data(60)


class Letters:
    def encode(self, texts):
        return np.array([[text.count(letter) + 0.1 for letter in "aeiost"] for text in texts])


@pytest.fixture
def absent(monkeypatch):
    """No model is on this machine, and none can be had. Gives the downloads that were tried."""
    tried = []

    def download(model):
        tried.append(model)
        raise ModelUnavailable("The sentence model could not be downloaded.")

    monkeypatch.setattr(models.SentenceModel, "_folder", lambda self: None)
    monkeypatch.setattr(models, "_download", download)
    return tried


def test_it_says_what_it_would_download_and_survives_a_failure(absent):
    ex = termlens.explorer(DF)
    offer = ask(ex.panels.meaning, "offer")
    assert (offer["name"], offer["is_here"], offer["megabytes"]) == (ENGLISH.name, False, 91)
    assert ex.to_frame()["sentiment"].notna().any() and not absent
    with pytest.raises(Refused, match="could not be downloaded"):
        ask(ex.panels.meaning, "turn_on")
    with pytest.warns(termlens.ProjectWarning, match="could not be downloaded"):
        ex = termlens.explorer(DF, meaning=True)
    assert not shown(ex.panels.meaning)["on"] and shown(ex.panels.documents)["documents"]


def test_the_project_pins_the_model_and_opening_it_downloads_nothing(
    english_model, tmp_path, request
):
    path = tmp_path / "p.json"
    ex = termlens.explorer(DF, project=path)
    ask(ex.panels.meaning, "turn_on")
    assert json.loads(path.read_bytes())["meaning"]["model"] == vars(ENGLISH)
    assert shown(termlens.explorer(DF, project=path).panels.meaning)["on"]

    tried = request.getfixturevalue("absent")
    assert "not here" in shown(termlens.explorer(DF, project=path).panels.meaning)["absence"]
    with pytest.warns(UserWarning, match="words alone"):
        termlens.load_results(path, DF).to_frame()
    assert not tried


def test_an_own_model_serves_until_it_is_turned_off(tmp_path):
    ex = termlens.explorer(DF, meaning=(own := Letters()))
    assert ex.workspace.current(reading).document_vectors(np.arange(3)).shape == (3, 6)
    ex.save(path := tmp_path / "p.json")
    ask(ex.panels.meaning, "turn_off")
    assert ex.workspace.current(sentence_model) is None
    ex.undo()
    assert ex.workspace.current(sentence_model) is own
    assert (
        "your own Letters" in shown(termlens.explorer(DF, project=path).panels.meaning)["absence"]
    )
    assert sentence_model(termlens.load_results(path, DF, meaning=own).now) is own


def test_the_command_takes_a_model(english_model, tmp_path):
    DF.to_csv(table := tmp_path / "a.csv", index=False)
    assert main(["report", str(table), "--meaning", "-o", str(out := tmp_path / "a.html")]) == 0
    assert ENGLISH.name in out.read_text("utf-8")
