"""The three word lists that sentiment is scored with, and the built-in that they came from."""

import warnings
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import Any

import pandas as pd

from termlens.core.inputs import check_choice
from termlens.core.saving import replacing
from termlens.core.sheets import read_bytes
from termlens.sentiment import built_ins, formats
from termlens.sentiment.built_ins import BuiltIn
from termlens.sentiment.lists import MAX_SCORE as MAX_SCORE
from termlens.sentiment.lists import Entry, Lists, checked_terms
from termlens.sentiment.lists import fold_term as fold_term


@dataclass(frozen=True)
class LexiconEdits:
    """A lexicon as plain data: a built-in's name and version, and the user's edits to it.

    With no ``base``, the lists are the whole lexicon.
    """

    base: str | None = None
    version: str | None = None
    sentiment: dict[str, float] = field(default_factory=dict)
    intensifiers: dict[str, float] = field(default_factory=dict)
    negators: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()


class Lexicon:
    """Sentiment terms (-100 to 100), intensifiers (a factor) and negators. Immutable.

    A term is a word, several words or an emoji, is held in lower case, and is in one list only.
    A sentiment term may end in ``*``, for any further letters. A score of 0 hides the words inside
    an expression, as in "credit card" or "kind regards". Without negators or intensifiers of its
    own, a lexicon is scored with the usual ones of the text's language.
    """

    lists: Lists
    origin: BuiltIn | None  # the built-in, in the version that was edited
    # Edits that make no difference to this built-in but may to another, such as the removal of a
    # term that it lacks.
    dormant: frozenset[str]

    def __init__(
        self,
        sentiment: Mapping[str, float] | None = None,
        intensifiers: Mapping[str, float] | None = None,
        negators: Iterable[str] | None = None,
    ) -> None:
        lists = Lists.checked(sentiment, intensifiers, negators)
        vars(self).update(lists=lists, origin=built_ins.copied_from(lists), dormant=frozenset())

    @property
    def sentiment(self) -> Mapping[str, float]:
        return MappingProxyType(self.lists.sentiment)

    @property
    def intensifiers(self) -> Mapping[str, float]:
        return MappingProxyType(self.lists.intensifiers)

    @property
    def negators(self) -> frozenset[str]:
        return self.lists.negators

    @property
    def terms(self) -> set[str]:
        """The terms of all three lists."""
        return self.lists.terms

    @property
    def base(self) -> str | None:
        """The name of the built-in that this came from, however much it has been edited."""
        return self.origin.name if self.origin else None

    @property
    def version(self) -> str:
        """A digest of the entries, the same on every machine."""
        return self.lists.version

    def entry(self, term: str) -> Entry | None:
        """The list that has a term ("sentiment", "intensifier" or "negator"), and its value."""
        return self.lists.entry(fold_term(term))

    @staticmethod
    def builtin(name: str = "general") -> "Lexicon":
        """A lexicon that ships with termlens: "general" or "finance" for English, or else a
        language's code, such as "de".
        """
        check_choice("name", name, tuple(built_ins.BUILT_IN))
        return unedited(built_ins.installed(name))

    @staticmethod
    def read(path: str | PathLike[str]) -> "Lexicon":
        return read_lexicon(path)

    def write(self, path: str | PathLike[str]) -> None:
        data = lexicon_bytes(self)
        with replacing(path) as file:
            file.write(data)

    def with_sentiment(self, sentiment: Mapping[str, float]) -> "Lexicon":
        """A copy with these scores. Like the other edits, it moves a term out of its old list."""
        return self.edited(Lists.checked(sentiment=sentiment))

    def with_intensifiers(self, intensifiers: Mapping[str, float]) -> "Lexicon":
        return self.edited(Lists.checked(intensifiers=intensifiers))

    def with_negators(self, negators: Iterable[str]) -> "Lexicon":
        return self.edited(Lists.checked(negators=negators))

    def without(self, terms: Iterable[str]) -> "Lexicon":
        """A copy with these terms in no list. Terms that it lacks are ignored."""
        return self.edited(Lists(), checked_terms("terms", terms))

    def edited(self, added: Lists, removed: Set[str] = frozenset()) -> "Lexicon":
        lists, touched = self.lists.edited(added, removed), added.terms.union(removed)
        changed = None
        if self.origin:
            theirs = self.origin.lists
            differing = {term for term in touched if lists.entry(term) != theirs.entry(term)}
            changed = (self._changed - touched) | differing
        return assemble(lists, self.origin, self.dormant - touched, changed)

    def with_base(self, name: str | None) -> "Lexicon":
        """The same edits, made to the installed version of a built-in or to none."""
        return self.onto(None if name is None else Lexicon.builtin(name).origin)

    def onto(self, origin: BuiltIn | None) -> "Lexicon":
        """The same edits, made to any version of a built-in or to none."""
        own = self._changed | self.dormant
        entries = self.lists.only(own)
        moved = unedited(origin).edited(entries, own)
        # A negator or intensifier that the built-in has as well is nobody's edit.
        dormant = own - moved._changed - entries.negators.union(entries.intensifiers)
        return assemble(moved.lists, origin, dormant, moved._changed)

    def as_built_in(self) -> "Lexicon":
        """These entries as a version of their built-in, so that none counts as an edit."""
        return unedited(built_ins.version_of(self.base, self.lists)) if self.base else self

    def with_usual_modifiers(self, language: str) -> "Lexicon":
        """This as it is scored: a list that has none of a language's usual words gets them all."""
        if self.origin:
            return self
        usual = built_ins.modifiers(language)
        pairs = (usual.negators, self.negators), (usual.intensifiers, self.intensifiers)
        lacking = {term for theirs, own in pairs if set(theirs).isdisjoint(own) for term in theirs}
        lacking = {term for term in lacking - self.dormant if not self.lists.entry(term)}
        return self.edited(usual.only(lacking)) if lacking else self

    def with_file(self, file: formats.LexiconFile) -> "Lexicon":
        """A copy with a file's entries added. An empty lexicon takes the file's base too."""
        if self or self.origin:
            return self.edited(file.entries_for(self.lists, self.origin is not None))
        if not file.is_complete:
            usual = built_ins.modifiers(file.language)
            return assemble(usual.edited(file.entries_for(usual, False)), None)
        origin = file.origin
        theirs = origin.lists if origin else Lists()
        dormant = {term for term in file.edited if file.lists.entry(term) == theirs.entry(term)}
        return assemble(file.lists, origin, frozenset(dormant))

    @cached_property
    def _changed(self) -> frozenset[str]:
        return self.lists.differing(self.origin.lists) if self.origin else frozenset(self.terms)

    @cached_property
    def changes(self) -> "Lexicon":
        """The entries that the built-in lacks or has otherwise; all of them if there is none."""
        return assemble(self.lists.only(self._changed), None) if self.origin else self

    @cached_property
    def removed(self) -> frozenset[str]:
        """The built-in's terms that are in none of these lists."""
        return self._changed - self.changes.terms

    def edits(self) -> LexiconEdits:
        terms = self._changed | self.dormant
        own = self.lists.only(terms)
        return LexiconEdits(
            self.base,
            self.origin.lists.version if self.origin else None,
            own.sentiment,
            own.intensifiers,
            tuple(sorted(own.negators)),
            tuple(sorted(terms - own.terms)),
        )

    @staticmethod
    def from_edits(edits: LexiconEdits, origin: BuiltIn | None = None) -> "Lexicon":
        """The edits made to a version of their built-in, by default the installed one."""
        lists = Lists.checked(edits.sentiment, edits.intensifiers, edits.negators)
        own = assemble(lists, None, checked_terms("removed", edits.removed) - lists.terms)
        return own.onto(origin) if origin else own.with_base(edits.base)

    def differences(self) -> pd.DataFrame:
        """A row for each term that differs from the built-in, in alphabetical order.

        ``list`` is missing for a removed term and ``built_in_list`` for an added one.
        """
        base = unedited(self.origin).lists
        rows = [
            (term, *(self.lists.entry(term) or (None, None)), *(base.entry(term) or (None, None)))
            for term in sorted(self._changed)
        ]
        columns = ["term", "list", "value", "built_in_list", "built_in_value"]
        return pd.DataFrame(rows, columns=columns).astype({"value": float, "built_in_value": float})

    def __len__(self) -> int:
        return len(self.lists)

    def __contains__(self, term: object) -> bool:
        return isinstance(term, str) and self.entry(term) is not None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Lexicon) or self._hash != other._hash:
            return False
        same_rest = self.origin is not None or self.dormant == other.dormant
        return same_rest and (self.origin, self.lists) == (other.origin, other.lists)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.base, len(self), frozenset(self.changes.sentiment.items())))

    def __reduce__(self) -> tuple[Any, ...]:
        return assemble, (self.lists, self.origin, self.dormant)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(
            f"A Lexicon is immutable, so {name} cannot be set. "
            "with_sentiment, with_intensifiers, with_negators and without give edited copies."
        )

    def __repr__(self) -> str:
        return (
            f"<Lexicon: {len(self.sentiment):,} sentiment terms, "
            f"{len(self.intensifiers):,} intensifiers, {len(self.negators):,} negators>"
        )


def assemble(
    lists: Lists,
    origin: BuiltIn | None,
    dormant: frozenset[str] = frozenset(),
    changed: frozenset[str] | None = None,
) -> Lexicon:
    """A lexicon from checked lists. ``changed`` saves comparing them with the built-in's."""
    lexicon = Lexicon.__new__(Lexicon)
    vars(lexicon).update(lists=lists, origin=origin, dormant=dormant)
    if changed is not None:
        vars(lexicon).update(_changed=changed)
    return lexicon


def unedited(origin: BuiltIn | None) -> Lexicon:
    """A version of a built-in as a lexicon, or with none an empty one."""
    return assemble(origin.lists if origin else Lists(), origin, changed=frozenset())


def lexicon_bytes(lexicon: Lexicon) -> bytes:
    return formats.file_bytes(lexicon.lists, lexicon.origin, lexicon._changed | lexicon.dormant)


def read_lexicon(
    path: str | PathLike[str],
    *more: str | PathLike[str],
    format: str | None = None,
    language: str = "en",
    scale: tuple[float, float] | None = None,
) -> Lexicon:
    """Read a lexicon from one file or several, such as Bing Liu's two.

    Parameters
    ----------
    path, *more : path
        Of two scores for one term the later wins, and a warning names the term.
    format : str, optional
        Recognised from the contents unless it is given.
    language : str
        Whose negators and intensifiers go with a file that lists only scores.
    scale : (float, float), optional
        The file's scores that become -100 and 100. By default it is judged from the file.
    """
    lexicon, earlier = Lexicon(), dict[str, float]()
    for each in (path, *more):
        data, name = read_bytes(each), Path(each).name
        file = formats.parse_file(data, name, format=format, language=language, scale=scale)
        for doubt in (*file.doubts, *file.conflicts_with(earlier)):
            warnings.warn(f"{name}: {doubt}", stacklevel=2)
        lexicon, earlier = lexicon.with_file(file), earlier | file.lists.sentiment
    return lexicon
