"""The three word lists that sentiment is scored with, and the built-in that they came from."""

from __future__ import annotations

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
    """The word lists that sentiment is scored with. Every edit gives a new lexicon.

    A term is a word, several words or an emoji, is held in lower case, and is in one list only.
    The longest entry wins, and none runs across punctuation. To edit a lexicon that ships with
    termlens, start from ``Lexicon.builtin()``.

    Parameters
    ----------
    sentiment : dict of str to float, optional
        Scores from -100 to 100. A final ``*`` stands for any ending. A score of 0 hides the
        words inside an expression, as in "kind regards".
    intensifiers : dict of str to float, optional
        Factors from 0 to 10. If none is a usual one of the text's language, those are used too.
    negators : list of str, optional
        Words that turn a score round. The usual ones are added in the same way.

    Examples
    --------
    >>> from termlens import Lexicon, score_sentiment
    >>> own = Lexicon({"flattering": 60, "disappoint*": -70})
    >>> score_sentiment(["Not flattering", "A disappointment"], own).scores.round().tolist()
    [-54.0, -70.0]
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
        """The sentiment terms.

        Returns
        -------
        mapping of str to float
            Each term's score from -100 to 100, read-only.

        Examples
        --------
        >>> from termlens import Lexicon
        >>> Lexicon.builtin().sentiment["awful"]
        -87.0
        """
        return MappingProxyType(self.lists.sentiment)

    @property
    def intensifiers(self) -> Mapping[str, float]:
        """The words that strengthen or soften a sentiment term.

        Returns
        -------
        mapping of str to float
            Each one's factor, read-only.

        Examples
        --------
        >>> from termlens import Lexicon
        >>> Lexicon.builtin().intensifiers["very"]
        1.3
        """
        return MappingProxyType(self.lists.intensifiers)

    @property
    def negators(self) -> frozenset[str]:
        """The words that turn a sentiment term round.

        Returns
        -------
        frozenset of str
            In lower case.

        Examples
        --------
        >>> from termlens import Lexicon
        >>> "never" in Lexicon.builtin().negators
        True
        """
        return self.lists.negators

    @property
    def terms(self) -> set[str]:
        """The terms of all three lists.

        Returns
        -------
        set of str
            In lower case.

        Examples
        --------
        >>> from termlens import Lexicon
        >>> sorted(Lexicon({"Snug": 40}, {"hella": 1.5}, ["nae"]).terms)
        ['hella', 'nae', 'snug']
        """
        return self.lists.terms

    @property
    def base(self) -> str | None:
        """The built-in lexicon that this one came from, however much it has been edited.

        Returns
        -------
        str or None
            Its name, or None for a lexicon that is all your own.

        Examples
        --------
        >>> from termlens import Lexicon
        >>> Lexicon.builtin("finance").with_sentiment({"haircut": -40}).base
        'finance'
        """
        return self.origin.name if self.origin else None

    @property
    def version(self) -> str:
        """A digest of the entries, to tell whether two lexicons hold the same.

        Returns
        -------
        str
            The same on every machine.

        Examples
        --------
        >>> from termlens import Lexicon
        >>> Lexicon({"snug": 40}).version == Lexicon({"snug": 45}).version
        False
        """
        return self.lists.version

    def entry(self, term: str) -> Entry | None:
        """Look up a term in all three lists.

        Parameters
        ----------
        term : str
            In any case.

        Returns
        -------
        (str, float or None) or None
            The list that has it ("sentiment", "intensifier" or "negator") and its score or
            factor. None if no list has it.

        Examples
        --------
        >>> from termlens import Lexicon
        >>> lexicon = Lexicon.builtin()
        >>> lexicon.entry("Very"), lexicon.entry("not"), lexicon.entry("table")
        (('intensifier', 1.3), ('negator', None), None)
        """
        return self.lists.entry(fold_term(term))

    @staticmethod
    def builtin(name: str = "general") -> Lexicon:
        """Give a lexicon that ships with termlens. Its scores are model-labelled.

        Parameters
        ----------
        name : str, default "general"
            "general" or "finance" for English; or "de", "es", "fr", "it" or "pt".

        Returns
        -------
        Lexicon
            It keeps that name as its ``base`` through any edit.

        Examples
        --------
        >>> from termlens import Lexicon
        >>> Lexicon.builtin("de").entry("wunderbar")
        ('sentiment', 88.0)
        """
        check_choice("name", name, tuple(built_ins.BUILT_IN))
        return unedited(built_ins.installed(name))

    @staticmethod
    def read(path: str | PathLike[str]) -> Lexicon:
        """Read a lexicon file. ``read_lexicon`` does the same, with more choices.

        Parameters
        ----------
        path : str or path
            A file from ``write``, or in any format that ``read_lexicon`` knows.

        Returns
        -------
        Lexicon
            Equal to the one that was written.

        Examples
        --------
        >>> from termlens import Lexicon
        >>> Lexicon({"snug": 40}).write("example_lexicon.csv")
        >>> Lexicon.read("example_lexicon.csv").entry("snug")
        ('sentiment', 40.0)
        """
        return read_lexicon(path)

    def write(self, path: str | PathLike[str]) -> None:
        """Save every entry as CSV in UTF-8, to edit in a spreadsheet or to share.

        Parameters
        ----------
        path : str or path
            The file gets the columns term, list and value. For an edited built-in, a fourth
            marks your edits.

        Examples
        --------
        >>> from pathlib import Path
        >>> from termlens import Lexicon
        >>> Lexicon({"snug": 40}, negators=["nae"]).write("example_lexicon.csv")
        >>> Path("example_lexicon.csv").read_text("utf-8-sig").split()
        ['term,list,value', 'snug,sentiment,40', 'nae,negator,']
        """
        data = lexicon_bytes(self)
        with replacing(path) as file:
            file.write(data)

    def with_sentiment(self, sentiment: Mapping[str, float]) -> Lexicon:
        """Add or change some scores.

        Parameters
        ----------
        sentiment : dict of str to float
            Scores from -100 to 100. A term leaves any other list.

        Returns
        -------
        Lexicon
            An edited copy.

        Examples
        --------
        >>> from termlens import Lexicon, score_sentiment
        >>> lexicon = Lexicon.builtin().with_sentiment({"on back order": -50})
        >>> score_sentiment(["It is on back order"], lexicon).scores.tolist()
        [-50.0]
        """
        return self.edited(Lists.checked(sentiment=sentiment))

    def with_intensifiers(self, intensifiers: Mapping[str, float]) -> Lexicon:
        """Add or change some intensifiers.

        Parameters
        ----------
        intensifiers : dict of str to float
            Factors from 0 to 10. A term leaves any other list.

        Returns
        -------
        Lexicon
            An edited copy.

        Examples
        --------
        >>> from termlens import Lexicon, score_sentiment
        >>> lexicon = Lexicon({"snug": 40}).with_intensifiers({"hella": 1.5})
        >>> score_sentiment(["hella snug"], lexicon).scores.tolist()
        [60.0]
        """
        return self.edited(Lists.checked(intensifiers=intensifiers))

    def with_negators(self, negators: Iterable[str]) -> Lexicon:
        """Add some negators.

        Parameters
        ----------
        negators : list of str
            A term leaves any other list.

        Returns
        -------
        Lexicon
            An edited copy.

        Examples
        --------
        >>> from termlens import Lexicon, score_sentiment
        >>> lexicon = Lexicon({"snug": 40}).with_negators(["nae"])
        >>> score_sentiment(["nae snug"], lexicon).scores.round().tolist()
        [-36.0]
        """
        return self.edited(Lists.checked(negators=negators))

    def without(self, terms: Iterable[str]) -> Lexicon:
        """Take some terms out of whichever list has them.

        Parameters
        ----------
        terms : list of str
            Those that the lexicon lacks are ignored.

        Returns
        -------
        Lexicon
            An edited copy.

        Examples
        --------
        >>> from termlens import Lexicon
        >>> "cheap" in Lexicon.builtin(), "cheap" in Lexicon.builtin().without(["cheap"])
        (True, False)
        """
        return self.edited(Lists(), checked_terms("terms", terms))

    def edited(self, added: Lists, removed: Set[str] = frozenset()) -> Lexicon:
        """Internal: a copy with some checked entries added, and some terms removed."""
        lists, touched = self.lists.edited(added, removed), added.terms.union(removed)
        changed = None
        if self.origin:
            theirs = self.origin.lists
            differing = {term for term in touched if lists.entry(term) != theirs.entry(term)}
            changed = (self._changed - touched) | differing
        return assemble(lists, self.origin, self.dormant - touched, changed)

    def with_base(self, name: str | None) -> Lexicon:
        """Make the same edits to another built-in, or to the installed version of this one.

        Parameters
        ----------
        name : str or None
            A built-in's name, or None to keep the edits alone.

        Returns
        -------
        Lexicon
            A copy on that base.

        Examples
        --------
        >>> from termlens import Lexicon
        >>> moved = Lexicon.builtin().with_sentiment({"haircut": -40}).with_base("finance")
        >>> moved.base, moved.entry("haircut")
        ('finance', ('sentiment', -40.0))
        """
        return self.onto(None if name is None else Lexicon.builtin(name).origin)

    def onto(self, origin: BuiltIn | None) -> Lexicon:
        """Internal: the same edits, made to any version of a built-in or to none."""
        own = self._changed | self.dormant
        entries = self.lists.only(own)
        moved = unedited(origin).edited(entries, own)
        # A negator or intensifier that the built-in has as well is nobody's edit.
        dormant = own - moved._changed - entries.negators.union(entries.intensifiers)
        return assemble(moved.lists, origin, dormant, moved._changed)

    def as_built_in(self) -> Lexicon:
        """Internal: these entries as a version of their built-in, so that none counts as an
        edit.
        """
        return unedited(built_ins.version_of(self.base, self.lists)) if self.base else self

    def with_usual_modifiers(self, language: str) -> Lexicon:
        """Give the lexicon as it is scored: with a language's negators and intensifiers.

        Parameters
        ----------
        language : str
            A code such as "en". They are added only to a list that has none of them, in a
            lexicon with no built-in.

        Returns
        -------
        Lexicon
            This one, or an edited copy.

        Examples
        --------
        >>> from termlens import Lexicon
        >>> own = Lexicon({"snug": 40})
        >>> "never" in own, "never" in own.with_usual_modifiers("en")
        (False, True)
        """
        if self.origin:
            return self
        usual = built_ins.modifiers(language)
        pairs = (usual.negators, self.negators), (usual.intensifiers, self.intensifiers)
        lacking = {term for theirs, own in pairs if set(theirs).isdisjoint(own) for term in theirs}
        lacking = {term for term in lacking - self.dormant if not self.lists.entry(term)}
        return self.edited(usual.only(lacking)) if lacking else self

    def with_file(self, file: formats.LexiconFile) -> Lexicon:
        """Internal: a copy with a file's entries added. An empty lexicon takes the file's base
        too.
        """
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
    def changes(self) -> Lexicon:
        """The entries that you have added or changed.

        Returns
        -------
        Lexicon
            Those that the built-in lacks or has otherwise; all of them if there is no built-in.

        Examples
        --------
        >>> from termlens import Lexicon
        >>> dict(Lexicon.builtin().with_sentiment({"on hold": -55}).changes.sentiment)
        {'on hold': -55.0}
        """
        return assemble(self.lists.only(self._changed), None) if self.origin else self

    @cached_property
    def removed(self) -> frozenset[str]:
        """The built-in's terms that you have taken out.

        Returns
        -------
        frozenset of str
            Empty if there is no built-in.

        Examples
        --------
        >>> from termlens import Lexicon
        >>> Lexicon.builtin().without(["cheap"]).removed
        frozenset({'cheap'})
        """
        return self._changed - self.changes.terms

    def edits(self) -> LexiconEdits:
        """Internal: the edits to the built-in as plain data, as a project keeps them."""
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
    def from_edits(edits: LexiconEdits, origin: BuiltIn | None = None) -> Lexicon:
        """Internal: the edits made to a version of their built-in, by default the installed
        one.
        """
        lists = Lists.checked(edits.sentiment, edits.intensifiers, edits.negators)
        own = assemble(lists, None, checked_terms("removed", edits.removed) - lists.terms)
        return own.onto(origin) if origin else own.with_base(edits.base)

    def differences(self) -> pd.DataFrame:
        """List every term that differs from the built-in.

        Returns
        -------
        DataFrame
            In alphabetical order: the ``term``, its ``list`` and ``value`` here, and its
            ``built_in_list`` and ``built_in_value``. The first two are missing for a removed
            term, and the last two for an added one.

        Examples
        --------
        >>> from termlens import Lexicon
        >>> lexicon = Lexicon.builtin().with_sentiment({"chatbot": -30}).without(["cheap"])
        >>> lexicon.differences()[["term", "value", "built_in_value"]]
              term  value  built_in_value
        0  chatbot  -30.0             NaN
        1    cheap    NaN           -40.0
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
    r"""Read a lexicon from one file or several, in any common format.

    Parameters
    ----------
    path : str or path
        The file. A bad line is reported with its number.
    *more : str or path
        Further files, such as the second of Bing Liu's. Of two files' scores for one term the
        later wins, and a warning names the term.
    format : str, optional
        Recognised from the contents unless it is given.

        - "termlens": as ``Lexicon.write`` saves it.
        - "scores": terms with numbers, or with "positive" and "negative" (60 and -60).
        - "vader", "afinn", "sentiws": scores are multiplied by 25, 20 and 100.
        - "nrc", "liu", "loughran-mcdonald", "liwc": words score 60 or -60.
    language : str, default "en"
        Whose negators and intensifiers go with a file that lists only scores.
    scale : (float, float), optional
        The file's scores that become -100 and 100. By default, the narrowest of ±1, ±5, ±10 and
        ±100 that holds them; ratings such as 1 to 9 are centred.

    Returns
    -------
    Lexicon
        With scores from -100 to 100.

    Examples
    --------
    >>> from pathlib import Path
    >>> from termlens import read_lexicon
    >>> _ = Path("example_scores.csv").write_text("word,score\nsnug,2\nflimsy,-3\n")
    >>> dict(read_lexicon("example_scores.csv", scale=(-4, 4)).sentiment)
    {'snug': 50.0, 'flimsy': -75.0}
    """
    lexicon, earlier = Lexicon(), dict[str, float]()
    for each in (path, *more):
        data, name = read_bytes(each), Path(each).name
        file = formats.parse_file(data, name, format=format, language=language, scale=scale)
        for doubt in (*file.doubts, *file.conflicts_with(earlier)):
            warnings.warn(f"{name}: {doubt}", stacklevel=2)
        lexicon, earlier = lexicon.with_file(file), earlier | file.lists.sentiment
    return lexicon
