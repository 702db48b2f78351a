"""Every public name has help with an example that runs, and real types that are exported.

Public means ``termlens.__all__`` and its classes' methods and properties. One that only termlens
itself should use has a docstring, or an entry under Attributes, that starts with "Internal".
"""

import dataclasses
import doctest
import inspect
import re
import subprocess
import sys
import typing
import warnings
from functools import cached_property
from importlib.resources import files
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import pytest
from numpydoc.docscrape import NumpyDocString

import termlens
import termlens.typing
from termlens.engine.panel import Panel
from termlens.sentiment.wordnet import WordNetMissingError
from termlens.widgets.explorer import StateTrait

CHARTS = [  # those that the manual and the notebooks use
    "codes.accuracy_chart",
    "codes.influence_chart",
    "codes_network.network_chart",
    "drivers.forest_chart",
    "drivers_fit.calibration_chart",
    "drivers_fit.scatter_matrix",
    "drivers_impact.impact_chart",
    "topics.dendrogram",
    "topics.scree",
]
EXPORTED = {name: getattr(termlens, name) for name in termlens.__all__}
CLASSES = {name: each for name, each in EXPORTED.items() if inspect.isclass(each)}
IMPORTABLE = [*EXPORTED.values(), *(getattr(termlens.typing, n) for n in termlens.typing.__all__)]


def is_ours(thing):
    return getattr(thing, "__module__", "").partition(".")[0] == "termlens"


def is_internal(text):
    return (text or "").startswith("Internal")


def members(cls):
    """The functions behind a class's public methods and properties, inherited ones included."""
    for name in dir(cls):
        member = inspect.getattr_static(cls, name)
        function = (
            member.func if isinstance(member, cached_property)
            else member.fget if isinstance(member, property)
            else getattr(member, "__func__", member)
        )  # fmt: skip
        if name.startswith("_") or not (inspect.isfunction(function) and is_ours(function)):
            continue
        is_of_any_panel = issubclass(cls, Panel) and hasattr(Panel, name)
        serves_page = hasattr(function, "action") or is_of_any_panel
        if function is termlens.Explorer.close or not (
            serves_page or is_internal(function.__doc__)
        ):
            yield name, function


def public_functions():
    """By name. One that a class inherits from another public class is listed once."""
    found = {each: name for name, each in EXPORTED.items() if name not in CLASSES}
    found |= {resolve_name(f"termlens.charts.{name}"): name for name in CHARTS}
    for name, cls in sorted(CLASSES.items(), key=lambda pair: -len(pair[1].__mro__)):
        found |= {function: f"{name}.{member}" for member, function in members(cls)}
    return {name: function for function, name in found.items()}


FUNCTIONS = public_functions()
PUBLIC = CLASSES | FUNCTIONS


def sections(thing):
    with warnings.catch_warnings(action="error"):  # numpydoc warns of a misspelled section
        return NumpyDocString(inspect.cleandoc(thing.__doc__ or ""))


def described(entries):
    """Each name in a section, with its description."""
    return {name: " ".join(each.desc) for each in entries for name in each.name.split(", ")}


def parameters(thing):
    return [
        "*" * (each.kind is each.VAR_POSITIONAL) + "**" * (each.kind is each.VAR_KEYWORD) + name
        for name, each in inspect.signature(thing).parameters.items()
        if name not in ("self", "cls")
    ]


def is_made_by_users(cls):
    return bool(sections(cls)["Parameters"])


def hints(thing):
    """A function's annotations; or a class's, with those of a constructor that users call."""
    if not inspect.isclass(thing):
        return typing.get_type_hints(thing)
    fields = {} if issubclass(thing, Panel) else typing.get_type_hints(thing)
    return fields | (typing.get_type_hints(thing.__init__) if is_made_by_users(thing) else {})


def parts(hint):
    """All the types in an annotation. An array is one type, whatever NumPy says of its shape."""
    origin = typing.get_origin(hint)
    yield origin or hint
    if origin not in (np.ndarray, typing.Literal):
        for part in hint if isinstance(hint, list) else typing.get_args(hint):
            yield from parts(part)


def faults(check, things):
    return {name: fault for name, thing in things.items() if (fault := check(thing))}


def test_each_name_has_a_summary_and_an_example():
    def lacking(thing):
        return [title for title in ("Summary", "Examples") if not sections(thing)[title]]

    assert faults(lacking, PUBLIC) == {}


def test_the_documented_parameters_are_those_of_the_signature():
    def differing(thing):
        listed = [name for name, text in described(sections(thing)["Parameters"]).items() if text]
        return listed != parameters(thing) and (listed, parameters(thing))

    constructors = {name: cls for name, cls in CLASSES.items() if is_made_by_users(cls)}
    assert faults(differing, FUNCTIONS | constructors) == {}


def test_the_documented_defaults_are_those_of_the_signature():
    def differing(thing):
        return [
            each.name
            for each in sections(thing)["Parameters"]
            if (said := re.search(r", default (.+)", each.type))
            and said[1].replace('"', "'")
            != repr(inspect.signature(thing).parameters[each.name].default)
        ]

    assert faults(differing, PUBLIC) == {}


def test_each_result_is_described():
    def undescribed(function):
        has_result = hints(function)["return"] is not type(None)
        return has_result != any(each.desc for each in sections(function)["Returns"])

    assert faults(undescribed, FUNCTIONS) == {}


def test_each_class_describes_its_fields_and_traits():
    def undescribed(cls):
        doc = sections(cls)
        known = described(doc["Parameters"]) | described(doc["Attributes"])
        names = [name for name, each in vars(cls).items() if isinstance(each, StateTrait)]
        if dataclasses.is_dataclass(cls):
            names += [each.name for each in dataclasses.fields(cls) if each.name[0] != "_"]
        return [name for name in names if not known.get(name)] or not known

    with_contents = {name: cls for name, cls in CLASSES.items() if not issubclass(cls, Warning)}
    assert faults(undescribed, with_contents) == {}


def test_no_signature_is_vague():
    def vague(thing):
        texts = described(sections(thing)["Parameters"])
        found = [
            name
            for name, hint in hints(thing).items()
            if typing.Any in parts(hint)
            or (hint is object and not texts.get(name, "").startswith("Ignored"))
        ]
        if inspect.isclass(thing):
            return found
        unannotated = (name for name in parameters(thing) if name.lstrip("*") not in hints(thing))
        return [*found, *unannotated, *(name for name in parameters(thing) if "**" in name)]

    assert faults(vague, PUBLIC) == {}


def test_every_type_that_is_taken_or_given_can_be_imported():
    def hidden(thing):
        doc, types = sections(thing), hints(thing)
        texts = described(doc["Parameters"]) | described(doc["Attributes"]) | {"return": ""}
        return {
            part.__name__
            for name, hint in types.items()
            if name in texts and not is_internal(texts[name])
            for part in parts(hint)
            if inspect.isclass(part) and is_ours(part) and part not in IMPORTABLE
        }

    assert faults(hidden, PUBLIC) == {}


def test_no_result_shows_as_an_address_or_a_dump_of_arrays():
    def has_poor_repr(cls):
        if cls.__repr__ is object.__repr__:
            return True
        is_generated = hasattr(cls.__repr__, "__wrapped__")
        held = [part for hint in hints(cls).values() for part in parts(hint)]
        return is_generated and any(kind in held for kind in (np.ndarray, pd.DataFrame, pd.Series))

    shown_as_text = {name: cls for name, cls in CLASSES.items() if not issubclass(cls, Panel)}
    assert faults(has_poor_repr, shown_as_text) == {}


@pytest.mark.parametrize("name", ["termlens", *PUBLIC])
def test_the_example_gives_what_it_shows(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(termlens.SentenceModel, "fetch", lambda _: pytest.fail("It downloads."))
    text = PUBLIC.get(name, termlens).__doc__
    test = doctest.DocTestParser().get_doctest(text, {"__name__": "__main__"}, name, None, 0)
    assert any(example.want for example in test.examples), "It shows no result."
    try:
        with warnings.catch_warnings(action="error", category=UserWarning):
            doctest.DebugRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    except doctest.DocTestFailure as failure:
        pytest.fail(f"{failure.example.source}shows\n{failure.example.want}gives\n{failure.got}")
    except doctest.UnexpectedException as failure:
        if isinstance(error := failure.exc_info[1], WordNetMissingError):
            pytest.skip(str(error))
        raise error from None


def test_the_package_help_maps_every_name():
    assert set(termlens.__all__) - set(re.findall(r"\w+", termlens.__doc__)) == set()
    assert (files("termlens") / "py.typed").is_file()


def test_importing_and_asking_for_help_load_nothing_heavy():
    code = """
import pydoc, sys, termlens
print(*{"numpy", "pandas"} & set(sys.modules))
import termlens.typing
pydoc.render_doc(termlens.explorer), pydoc.render_doc(termlens.Explorer)
print(*{"sklearn", "nltk", "numba", "plotly"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.split() == []
