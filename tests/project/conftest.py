import pytest

import termlens
from tests.project.curation import curated


@pytest.fixture(scope="session")
def months():
    sample = termlens.sample_data(900)
    return sample[:600], sample[600:].reset_index(drop=True)


@pytest.fixture
def df(months):
    return months[0]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.json"


@pytest.fixture(scope="session")
def full(months, tmp_path_factory):
    """An explorer that uses every area, and the bytes of its project. Neither is to be changed."""
    ex, file = curated(months[0]), tmp_path_factory.mktemp("full") / "full.json"
    ex.save(file)
    return ex, file.read_bytes()
