"""Where one of a coder's terms stands, found without counting every run of words."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Bools, gather
from termlens.text.cleaning import Occurrences, clean
from termlens.text.corpus import Corpus
from termlens.text.grams import MARKERS, Layer, layers
from termlens.text.vocabulary import Vocabulary


class TermLocator:
    def __init__(self, corpus: Corpus, vocabulary: Vocabulary) -> None:
        self.corpus, self.vocabulary = corpus, vocabulary
        units, cleaned = clean(corpus, vocabulary.rules, vocabulary.keys)
        self._text = cleaned.located
        self._keys = pa.concat_arrays([units.keys, pa.array(MARKERS, pa.large_string())])

    def find(self, label: str) -> Occurrences | None:
        """The places of the term with this label; None if the coder or the texts lack it."""
        if (column := pc.index(self.vocabulary.labels, label).as_py()) < 0:
            return None
        words = self.vocabulary.keys[column].as_py().split(" ")
        parts = np.array([pc.index(self._keys, word).as_py() for word in words])
        text, n_units = self._text, len(self._keys) - len(MARKERS)
        # With their neighbours and each answer's opening, the term's units read as they do in full.
        own = gather(np.isin(np.arange(n_units), parts), text.ids)
        kept = own | np.roll(own, 1) | np.roll(own, -1)
        kept[text.offsets[text.offsets < len(kept)]] = True
        layer = Layer(np.arange(n_units)[:, None], _only(text, own if len(parts) == 1 else kept))
        if len(parts) > 1:
            marked = bool(parts.max() >= n_units)
            rules = replace(
                self.vocabulary.rules, ngrams=1 if marked else len(parts), markers=marked
            )
            *_, layer = layers(self.corpus, layer.found, n_units, rules)
        wanted = np.flatnonzero((layer.parts == parts).all(axis=1))
        return _only(layer.found, layer.found.ids == wanted[0]) if len(wanted) else None


def _only(found: Occurrences, kept: Bools) -> Occurrences:
    at = np.flatnonzero(kept)
    offsets = np.searchsorted(at, found.offsets)
    return Occurrences(found.ids[at], found.first[at], found.last[at], offsets)
