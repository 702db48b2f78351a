import zipfile
from pathlib import Path

import nltk.data
import pytest

from termlens import Lexicon, grow_from_seeds
from termlens.sentiment.wordnet import SYSTEM_FOLDER, WordNetMissingError

needs_wordnet = pytest.mark.skipif(
    not Path(SYSTEM_FOLDER, "data.adj").exists(), reason="needs Debian's wordnet-base"
)


@needs_wordnet
def test_synonyms_keep_the_sign_and_antonyms_turn_it():
    table = grow_from_seeds({"Rude": -60}, steps=2, lexicon=Lexicon({"ill-bred": -40}))
    found = table.set_index("term")
    assert found.loc["impolite", ["score", "seed", "steps"]].tolist() == [-60, "rude", 1]
    assert found.loc["polite", ["score", "relation"]].tolist() == [60, "antonym"]
    assert set(found[found["steps"] == 2]["score"].abs()) == {48}
    assert not {"rude", "ill-bred"} & set(found.index)
    assert grow_from_seeds({"zorby": 10}).empty


@needs_wordnet
def test_the_zip_that_nltk_downloads(tmp_path, monkeypatch):
    (tmp_path / "corpora").mkdir()
    with zipfile.ZipFile(tmp_path / "corpora" / "wordnet.zip", "w") as archive:
        archive.mkdir("wordnet")
        for file in Path(SYSTEM_FOLDER).glob("*.*"):
            archive.write(file, f"wordnet/{file.name}")
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    assert "polite" in grow_from_seeds({"rude": -60})["term"].tolist()


def test_without_wordnet_the_step_is_given(tmp_path, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    with pytest.raises(WordNetMissingError, match=r"python -m nltk\.downloader wordnet"):
        grow_from_seeds({"rude": -60})
