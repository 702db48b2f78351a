"""The data files that hold the built-in lexicons and the rules' words."""

import csv
import tomllib
from functools import cache
from pathlib import Path

import numpy as np

from termlens.sentiment.rules import DEGREE_FACTOR, MILD_DEGREE_FACTOR

LEXICONS = Path(__file__).parent / "lexicons"


def read_values(path: Path) -> dict[str, float]:
    """A ``term,value,forms`` file, in which the forms, parted by "|", share their term's value."""
    values = {}
    with path.open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    for term, text, forms in rows:
        values[term] = value = float(text)
        if forms:
            for form in forms.split("|"):
                values[form] = value
    return values


@cache
def cue_lists(file: str = "cues") -> dict[str, list[str]]:
    """The words that the context rules look for, by list: "cues" or "neighbours"."""
    lists = tomllib.loads((LEXICONS / f"{file}.toml").read_text(encoding="utf-8"))
    return {name: [cue.strip() for cue in text.split(",")] for name, text in lists.items()}


@cache
def cue_bits(names: str, file: str = "cues") -> np.uint64:
    """The flags of those of some lists, named with spaces between, that are in a file."""
    wanted = set(names.split())
    if unknown := wanted - {*cue_lists(), *cue_lists("neighbours")}:
        raise KeyError(unknown)
    return np.uint64(sum(1 << bit for bit, name in enumerate(cue_lists(file)) if name in wanted))


@cache
def sizes() -> dict[str, float]:
    """Words for big and small, scored as for a thing that should be big."""
    return read_values(LEXICONS / "sizes.csv")


@cache
def directions() -> dict[str, float]:
    """Words for up and down, scored as for a quantity of which more is good."""
    return read_values(LEXICONS / "finance" / "directions.csv")


@cache
def degree_words() -> dict[str, float]:
    """Scored words that only intensify before another, as in "super slow", with their factors."""
    cues = cue_lists()
    mild = dict.fromkeys(cues["mild_degree"], MILD_DEGREE_FACTOR)
    return dict.fromkeys(cues["degree"], DEGREE_FACTOR) | mild
