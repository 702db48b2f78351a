"""The data files that hold the built-in lexicons and the rules' words, a folder a language."""

import csv
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from termlens.sentiment import notation
from termlens.sentiment.grammar import LEXICONS, grammar_of
from termlens.sentiment.rules import DEGREE_FACTOR, MILD_DEGREE_FACTOR

REFERENCE = "en"  # its files name and explain every cue list, even those that it leaves empty


class ValuedTerms(NamedTuple):
    values: dict[str, float]
    verbs: frozenset[str]  # those of the terms that are or hold a verb


def read_values(paths: Iterable[Path], language: str) -> ValuedTerms:
    """The terms of some files. A form that is written out wins over one made by inflection."""
    grammar = grammar_of(language)
    written: dict[str, float] = {}
    made: dict[str, float] = {}
    verbs: set[str] = set()
    for path in sorted(paths):
        if path.suffix == ".csv":
            written |= _read_csv(path)
            continue
        for value, pattern in valued_patterns(path):
            for choice in notation.choices(pattern, grammar):
                forms = notation.inflected(choice, grammar)
                written[forms[0]] = value
                made.update(dict.fromkeys(forms[1:], value))
                if notation.has_verb(choice, grammar):
                    verbs.update(forms)
    return ValuedTerms(made | written if made else written, frozenset(verbs))


def _read_csv(path: Path) -> dict[str, float]:
    """A ``term,value,forms`` file, in which the forms, parted by "|", share their term's value."""
    values = {}
    with path.open(encoding="utf-8", newline="") as file:
        for term, text, forms in islice(csv.reader(file), 1, None):
            values[term] = value = float(text)
            if forms:
                for form in forms.split("|"):
                    values[form] = value
    return values


def _lines(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8").splitlines() if path.is_file() else []
    return [line for line in lines if line.strip() and not line.startswith("#")]


def valued_patterns(path: Path) -> Iterator[tuple[float, str]]:
    """The patterns of a file of ``value: pattern, pattern``. An indented line carries on."""
    value = 0.0
    for line in _lines(path):
        if not line.startswith(" "):
            number, _, line = line.partition(":")
            value = float(number)
        for pattern in notation.patterns_in(line):
            yield value, pattern


@cache
def values_in(language: str, name: str) -> dict[str, float]:
    """A language's "intensifiers", "sizes" or "directions", if it has them.

    Sizes are scored as for a thing that should be big, and directions as for a quantity of which
    more is good.
    """
    return read_values((LEXICONS / language).rglob(f"{name}.*"), language).values


def negators(language: str) -> list[str]:
    lines = _lines(LEXICONS / language / "negators.txt")
    return notation.spelled("\n".join(lines), grammar_of(language))


@cache
def _listed(language: str, file: str) -> dict[str, str]:
    path = LEXICONS / language / f"{file}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}


def list_names(file: str) -> list[str]:
    return list(_listed(REFERENCE, file))


@cache
def cue_lists(language: str, file: str = "cues") -> dict[str, list[str]]:
    """The words that the rules look for, by list: "cues", "neighbours" or "nouns"."""
    own, names = _listed(language, file), list_names(file)
    if unknown := own.keys() - names:
        raise ValueError(f"{language}/{file}.toml has lists that no rule reads: {sorted(unknown)}.")
    return {name: notation.spelled(own.get(name, ""), grammar_of(language)) for name in names}


@cache
def cue_bits(names: str, file: str = "cues") -> np.uint64:
    """The flags of those of some lists, named with spaces between, that are in a file."""
    wanted = set(names.split())
    if unknown := wanted - {*list_names("cues"), *list_names("neighbours")}:
        raise KeyError(unknown)
    return np.uint64(sum(1 << bit for bit, name in enumerate(list_names(file)) if name in wanted))


@cache
def degree_words(language: str) -> dict[str, float]:
    """Scored words that only intensify before another, as in "super slow", with their factors."""
    cues = cue_lists(language)
    mild = dict.fromkeys(cues["mild_degree"], MILD_DEGREE_FACTOR)
    return dict.fromkeys(cues["degree"], DEGREE_FACTOR) | mild
