"""Which documents repeat each other, for the statistics that must allow for it."""

from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from termlens.core.arrays import Ints
from termlens.core.dependence import Repeats, read_units
from termlens.text.corpus import Corpus
from termlens.text.templates import Matches, match_templates

LETTER_WORDS = 20
LEAST_SHARED = 0.25  # a document with less from its template, such as a footer, is its writer's own

_MATCHES: "WeakKeyDictionary[Corpus, Matches]" = WeakKeyDictionary()


def matches_of(corpus: Corpus) -> Matches:
    """Worked out once for each corpus."""
    if corpus not in _MATCHES:
        _MATCHES[corpus] = match_templates(corpus)
    return _MATCHES[corpus]


def repeats_of(corpus: Corpus, unit: object = None) -> Repeats:
    """The templates and identical texts of a corpus, with a caller's ``unit``."""
    units, found = read_units(unit, corpus.pairing), matches_of(corpus)
    return Repeats(units, np.where(found.shared >= LEAST_SHARED, found.originals, -1), found.texts)


def form_letters(corpus: Corpus) -> Ints:
    """A group number for each document, shared by the copies of a template."""
    found = matches_of(corpus)
    own = np.arange(len(corpus))
    return pd.factorize(np.where(found.shared >= LEAST_SHARED, found.originals, own))[0]
