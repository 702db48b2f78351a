"""Three-way merge of settings, led by their structure, so that most need no code for it."""

from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields, is_dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from termlens.coding import merging as codebooks
from termlens.coding.codebook import Codebook
from termlens.coding.merging import Conflict, Side
from termlens.sentiment.lexicon import Lexicon
from termlens.sentiment.lexicon_patch import LexiconPatch

Value = TypeVar("Value")

_TITLES = ("name", "label")  # the fields in which a person names an entry of a list
_WORDS = {
    "by": "group",
    "id": "row id",
    "n": "how many",
    "min_docs": "fewest documents",
    "min_count": "fewest uses",
    "max_terms": "most terms",
    "ngrams": "words in a term",
    "recodes": "merged terms",
    "aggregate": "score of a document",
    "scope": "documents to fit on",
    **dict.fromkeys(("recipe", "options", "lists"), ""),
}


@dataclass(frozen=True)
class Merge:
    """A place in the settings, and the ``conflicts`` found so far anywhere in them.

    ``sides`` says who wins each conflict, by its key. Otherwise ``prefer`` does, or else ours.
    """

    sides: Mapping[str, Side] = field(default_factory=dict)
    prefer: Side | None = None
    conflicts: list[Conflict] = field(default_factory=list)
    path: tuple[str, ...] = ()

    def at(self, words: str) -> "Merge":
        return replace(self, path=(*self.path, words)) if words else self

    def setting(self, name: str) -> "Merge":
        return self.at(_WORDS.get(name, name.replace("n_", "number of ", name.startswith("n_"))))

    def __call__(self, base: Any, ours: Value, theirs: Value) -> Value:
        """Both sides' changes since ``base``. None stands for an entry that is absent."""
        if alike(base, theirs) or alike(ours, theirs):
            return ours
        if alike(base, ours):
            return theirs
        joined: Any = self._parts(base, ours, theirs) if type(ours) is type(theirs) else None
        return self.choose(ours, theirs) if joined is None else joined

    def choose(self, ours: Value, theirs: Value, said: tuple[str, str] | None = None) -> Value:
        """Record a conflict, with each side ``said`` in words, and give the side that wins."""
        key, about = "/".join(self.path), self._about()
        self.conflicts.append(Conflict(key, about, *(said or (_said(ours), _said(theirs)))))
        return theirs if self.sides.get(key, self.prefer) == "theirs" else ours

    def _about(self) -> str:
        words = " › ".join(each if "“" in each else each.replace("_", " ") for each in self.path)
        return words[:1].upper() + words[1:]

    def _parts(self, base: Any, ours: Any, theirs: Any) -> Any:
        """None for values that only make sense whole."""
        if isinstance(ours, Lexicon):
            return self._lexicon(base, ours, theirs)
        if isinstance(ours, Codebook):
            return self._codebook(base, ours, theirs)
        if isinstance(ours, Mapping):
            merged = {
                key: self.at(f"“{key}”")((base or {}).get(key), ours.get(key), theirs.get(key))
                for key in {**ours, **theirs}
            }
            return {key: value for key, value in merged.items() if value is not None}
        if isinstance(ours, tuple) and isinstance(base, tuple | None):
            return self._list(base or (), ours, theirs)
        if type(base) is not type(ours) or not _is_settings(ours):
            return None
        parts = {
            name: self.setting(name)(*(getattr(side, name) for side in (base, ours, theirs)))
            for name in (each.name for each in fields(ours) if each.init)
        }
        try:
            return replace(ours, **parts)
        except ValueError:  # each side's settings are sound, but not the two together
            return None

    def _list(self, *sides: tuple[Any, ...]) -> tuple[Any, ...]:
        """Entries that differ only in their title are one entry, named twice."""
        records: list[Any] = []

        def identity(entry: Any) -> Any:
            if not is_dataclass(entry):
                return entry
            rest = [getattr(entry, one.name) for one in fields(entry) if one.name not in _TITLES]
            if not any(alike(rest, known) for known in records):
                records.append(rest)
            return next((at,) for at, known in enumerate(records) if alike(rest, known))

        base, ours, theirs = ({identity(entry): entry for entry in side} for side in sides)
        merged = (
            self.at(f"entry {at}")(base.get(key), ours.get(key), theirs.get(key))
            for at, key in enumerate(ours | theirs, 1)
        )
        return tuple(entry for entry in merged if entry is not None)

    def _lexicon(self, base: Lexicon, ours: Lexicon, theirs: Lexicon) -> Lexicon:
        origin = ours.origin if theirs.origin == base.origin else theirs.origin
        if base.origin != ours.origin != origin:
            said = ours.base or "None", theirs.base or "None"
            origin = self.at("built-in lexicon").choose(ours.origin, theirs.origin, said)
        base, ours, theirs = (
            each if each.origin == origin else each.onto(origin) for each in (base, ours, theirs)
        )
        patch, kept = LexiconPatch.between(base, theirs), set()
        for term in sorted(patch.terms):
            was, mine, other = (each.lists.entry(term) for each in (base, ours, theirs))
            if mine not in (was, other) and self.at(f"“{term}”").choose(mine, other) is mine:
                kept.add(term)
        return ours.edited(patch.entries.only(patch.terms - kept), patch.removed - kept)

    def _codebook(self, base: Codebook, ours: Codebook, theirs: Codebook) -> Codebook:
        here = "/".join((*self.path, ""))
        sides = {key.removeprefix(here): side for key, side in self.sides.items()}
        merged, found = codebooks.merge(base, ours, theirs, self.prefer or sides)
        self.conflicts.extend(
            replace(each, key=here + each.key, about=f"{self._about()} › {each.about}")
            for each in found
        )
        return merged


def alike(one: Any, other: Any) -> bool:
    """Equal in content, as a fitted model is to its copy read from a file."""
    if one is other:
        return True
    if isinstance(one, np.ndarray) and isinstance(other, np.ndarray):
        return np.array_equal(one, other, equal_nan=one.dtype.kind == other.dtype.kind == "f")
    if isinstance(one, pd.DataFrame) and isinstance(other, pd.DataFrame):
        return one.equals(other)
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        return one.keys() == other.keys() and all(alike(one[key], other[key]) for key in one)
    if isinstance(one, tuple | list) and isinstance(other, tuple | list):
        if len(one) == len(other) and one and isinstance(one[0], str):
            return tuple(one) == tuple(other)
        return len(one) == len(other) and all(map(alike, one, other))
    if is_dataclass(one) and type(one) is type(other):
        names = [each.name for each in fields(one) if not each.metadata.get("incidental")]
        return all(alike(getattr(one, name), getattr(other, name)) for name in names)
    if isinstance(one, float) and isinstance(other, float):
        return one == other or bool(np.isnan(one) and np.isnan(other))
    return type(one) is type(other) and bool(one == other)


def _is_settings(value: Any) -> bool:
    """Settings have a default each. Any other dataclass is a record."""
    return is_dataclass(value) and all(
        each.default is not MISSING or each.default_factory is not MISSING for each in fields(value)
    )


def _said(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return {None: "None", True: "On", False: "Off"}[value]
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, tuple):
        return ", ".join(_said(each) for each in value[:20] if each is not None) or "None"
    if is_dataclass(value):
        parts = {each.name: getattr(value, each.name) for each in fields(value)}
        titles = [parts[name] for name in (*_TITLES, "words") if name in parts]
        return _said(
            tuple(titles or (one for one in parts.values() if isinstance(one, str | tuple)))
        )
    return str(value).replace("_", " ")[:200]
