"""NLTK's Snowball stemmers, loaded without the rest of NLTK.

Importing any part of ``nltk`` imports all of it, with ``scipy.stats`` and scikit-learn, which takes
a second. Other Snowball packages give other stems, and stored vocabularies are keyed by these. So
NLTK's own few files are run here as private modules, which ``sys.modules`` never sees.
"""

import builtins
from collections.abc import Callable, Sequence
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType, SimpleNamespace
from typing import Any


def stemmer(language: str) -> Callable[[str], str]:
    """The stemmer for a language, named in English and in lower case."""
    stem: Callable[[str], str]
    try:
        stem = _load("nltk.stem.snowball").SnowballStemmer(language).stem
        stem("testing")
    except (ImportError, AttributeError):  # an NLTK that is laid out differently
        from nltk.stem.snowball import SnowballStemmer

        stem = SnowballStemmer(language).stem
    return stem


@cache
def _load(name: str) -> ModuleType:
    """One of NLTK's modules. A package comes empty, as its ``__init__`` is what is slow."""
    parent = name.rpartition(".")[0]
    spec = PathFinder.find_spec(name, _load(parent).__path__) if parent else find_spec(name)
    if spec is None or spec.loader is None:
        raise ModuleNotFoundError(name)
    module = module_from_spec(spec)
    if spec.submodule_search_locations is None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
        spec.loader.exec_module(module)
    return module


def _import(
    name: str, scope: Any = None, local: Any = None, names: Sequence[str] = (), level: int = 0
) -> Any:
    if name == "nltk.corpus":  # only for an option that skips stop words
        return SimpleNamespace(stopwords=None)
    if name.partition(".")[0] != "nltk":
        return __import__(name, scope, local, names, level)
    if not hasattr(module := _load(name), "__path__"):
        return module
    return SimpleNamespace(**{each: _load(f"{name}.{each}") for each in names or ()})
