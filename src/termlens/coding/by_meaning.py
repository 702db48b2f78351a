"""How well passages fit the themes of proposed codes."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np

from termlens.coding.codeframe import Code, Codeframe
from termlens.coding.prototypes import PROBE, Prototype, unpack
from termlens.core.arrays import Floats, Ints, blocks
from termlens.text.corpus import Corpus
from termlens.text.meaning.choice import Meaning
from termlens.text.meaning.encoders import Encoder
from termlens.text.meaning.models import DEFAULTS
from termlens.text.meaning.reading import PASSAGES_AT_ONCE, Reading, read_meaning

RIVAL_SHARE = 0.58  # of a passage's best score, which another theme needs for it to apply too
SCORE_SCALE, COSINE_SCALE = 0.1, 0.03  # the margins that move the log-odds by 1


def reading_for(codebook: Codeframe, corpus: Corpus, meaning: Meaning) -> Reading:
    """``True`` stands for the default model that the codes were proposed with, if there is one."""
    used = [each.model for code in codebook.codes for each in code.prototypes]
    if meaning is True:
        meaning = next((DEFAULTS[name] for name in used if name in DEFAULTS), True)
    return read_meaning(corpus, meaning)


class Themes:
    """The prototypes of some codes that were made with one model. ``owners`` are their codes."""

    def __init__(self, codes: Sequence[Code], encoder: Encoder) -> None:
        owners, prototypes = _usable_prototypes(codes, encoder)
        self.n_codes, self.owners = len(codes), np.array(owners, np.intp)
        numbers = [(p.context, p.bias, p.least_score, p.least_cosine) for p in prototypes]
        self.contexts, self._bias, self._least_score, self._least_cosine = (
            np.array(numbers, np.float32).reshape(-1, 4).T
        )
        self.centres = np.array([unpack(each.centre) for each in prototypes])
        self.directions = np.array([*(unpack(each.weights) for each in prototypes), *self.centres])

    def odds(self, products: Callable[[float], Floats]) -> Floats:
        """Passages by codes: log-odds, which are 0 at the edge of a theme.

        ``products`` gives those of the passages with ``directions``, at some context.
        """
        first, *others = np.unique(self.contexts).tolist()
        both = products(first)
        for context in others:
            both = np.where(np.tile(self.contexts == context, 2), products(context), both)
        scores, cosines = np.split(both, 2, axis=1)
        scores = scores + self._bias
        needed = np.maximum(self._least_score, RIVAL_SHARE * scores.max(axis=1, keepdims=True))
        found = np.minimum(
            (scores - needed) / SCORE_SCALE, (cosines - self._least_cosine) / COSINE_SCALE
        )
        odds = np.full((len(found), self.n_codes), -np.inf, np.float32)
        coded, firsts = np.unique(self.owners, return_index=True)
        odds[:, coded] = found[:, firsts]
        for extra in np.setdiff1d(np.arange(len(self.owners)), firsts):
            odds[:, self.owners[extra]] = np.maximum(odds[:, self.owners[extra]], found[:, extra])
        return odds


def passage_odds(codes: Sequence[Code], reading: Reading, at: Ints) -> Floats:
    """Some passages by codes, of which one at least has a theme: the log-odds of each."""
    themes = Themes(codes, reading.encoder)

    def odds(part: Ints) -> Floats:
        return themes.odds(lambda context: reading.in_context(part, context) @ themes.directions.T)

    return np.concatenate([odds(at[part]) for part in blocks(len(at), PASSAGES_AT_ONCE)])


def _usable_prototypes(
    codes: Sequence[Code], encoder: Encoder
) -> tuple[list[int], list[Prototype]]:
    every = [(at, each) for at, code in enumerate(codes) for each in code.prototypes]
    probe = encoder.encode([PROBE])[0] if every else np.empty(0)
    usable = [(at, each) for at, each in every if each.suits(probe)]
    if others := {each.model for _, each in every if not each.suits(probe)}:
        warnings.warn(
            f"Some codes were proposed with {', '.join(sorted(others))}, but the texts are read "
            f"with {encoder.name}, so those go by their descriptions alone. Give the same "
            "model to get the themes as they were proposed.",
            stacklevel=2,
        )
    return [at for at, _ in usable], [each for _, each in usable]
