"""What pyproject.toml declares, and what works where a platform lacks one of those libraries."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from termlens import explorer, fit_network, sample_data
from termlens.coding import graph
from termlens.engine.messages import explain
from termlens.text import detection
from termlens.text.column_language import column_languages
from tests.conftest import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def declared(requirements):
    """A line with no floor only holds back a library, for a platform's wheels."""
    return {
        canonicalize_name(Requirement(line).name)
        for line in requirements
        if ">=" in line.split(";")[0]
    }


def imported(folder):
    """The distributions that a folder's source imports, at any depth of its code."""
    modules = set()
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module.split(".")[0])
    modules -= {*sys.stdlib_module_names, "_typeshed", "termlens"}
    owners = packages_distributions()
    return {canonicalize_name(owners.get(module, [module])[0]) for module in modules}


def test_the_dependencies_are_the_libraries_that_the_source_imports():
    optional = declared(PROJECT["optional-dependencies"]["dask"])
    assert imported("src") - optional == declared(PROJECT["dependencies"])


@pytest.fixture
def without(monkeypatch):
    loaders = (detection._detector, graph._pyagrum)
    for loader in loaders:
        loader.cache_clear()
    yield lambda module: monkeypatch.setitem(sys.modules, module, None)
    for loader in loaders:
        loader.cache_clear()


@pytest.mark.parametrize(
    "text, usual, expected",
    [
        ("Die Lieferung war zu spät und der Karton ist kaputt", "en", "de"),
        ("Le colis est arrivé en retard et je ne suis pas content", "en", "fr"),
        ("El paquete llegó tarde y no estoy contento con el servicio", "pt", "es"),
        ("the parcel was late and nobody would help", "de", "en"),
        ("Посылка пришла поздно", "en", "ru"),
        ("Посилка прийшла пізно", "uk", None),
        ("配達がとても遅かった", "zh", "ja"),
        ("快递太慢了", "en", "zh"),
        ("Die Hard is the best of them", "en", None),
        ("Great café", "en", None),
    ],
)
def test_languages_are_told_without_the_detector(without, text, usual, expected):
    without("eldc")
    assert detection.other_language(text, usual) == expected


def test_a_column_and_an_explorer_need_no_detector(without):
    without("eldc")
    dutch = ["Het pakket was te laat en de doos is kapot", "Ik ben niet blij met de service"]
    assert column_languages(dutch * 5) == ["nl"]
    ex = explorer(sample_data(100))
    assert ex.workspace.state.language == "en"
    assert ex.sentiment.documents["score"].count() > 50
    ex.close()


def test_the_network_says_what_it_lacks_in_python_and_on_the_page(without):
    without("pyagrum")
    codes = sample_data(100)[[]].assign(late=[1, 0] * 50)
    with pytest.raises(ImportError, match="needs the pyAgrum library") as raised:
        fit_network(codes, ["Yes", "No"] * 50)
    assert explain(raised.value) == str(raised.value)
