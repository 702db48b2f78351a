import json
import os
from pathlib import Path

if "PYTEST_XDIST_WORKER" in os.environ:  # each process has one core; NumPy reads this on import
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import pandas as pd
import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("TERMLENS_DATA", ROOT.parent / "shared" / "data")).resolve()

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def runtime_folder(tmp_path_factory):
    """Keeps the tests' locks and drafts out of the user's own folders."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path_factory.mktemp("runtime")))
        patch.setenv("TERMLENS_DRAFTS", str(tmp_path_factory.mktemp("drafts")))
        yield


@pytest.fixture
def drafts_folder(tmp_path_factory, monkeypatch):
    """A folder of drafts for one test, which does not exist yet."""
    folder = tmp_path_factory.mktemp("own") / "drafts"
    monkeypatch.setenv("TERMLENS_DRAFTS", str(folder))
    return folder


@pytest.fixture(scope="session")
def data_path():
    """The path of a public data set, by name; the test is skipped if it is absent."""

    def find(name):
        path = DATA / f"{name}.parquet"
        if not path.exists():
            pytest.skip(f"{path.name} is absent; set TERMLENS_DATA to the folder that holds it")
        return path

    return find


@pytest.fixture(scope="session")
def data(data_path):
    return lambda name: pd.read_parquet(data_path(name))


@pytest.fixture(scope="session")
def worked_examples():
    return json.loads((ROOT / "tests/cases/worked_examples.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="session", autouse=True)
def vector_cache(tmp_path_factory):
    """Keeps the tests' sentence vectors out of the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TERMLENS_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


def _sentence_model(name):
    from termlens.text.meaning import models

    model = getattr(models, name)
    try:
        model.fetch()
    except models.ModelUnavailable as error:
        if os.environ.get("CI") == "true":
            raise
        pytest.skip(str(error))
    return model


@pytest.fixture(scope="session")
def english_model():
    """The real default model. Outside CI, the test is skipped if it cannot be had."""
    return _sentence_model("ENGLISH")


@pytest.fixture(scope="session")
def multilingual_model():
    return _sentence_model("MULTILINGUAL")
