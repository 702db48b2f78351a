"""Names for themes that were found by words, with no model to say what the words mean."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.coding.codeframe import Code
from termlens.coding.proposals.families import word_families
from termlens.coding.proposals.naming import COMMON_BONUS, SAID, Namer
from termlens.coding.proposals.nets import choose_nets, common_names
from termlens.coding.proposals.vague import is_vague
from termlens.core.arrays import Bools, Floats, Ints, ranges

HEARD = 0.04  # the fit that a family's own word needs, for its other words to stand for it
BY_LENGTH = np.array([0.65, 1, 1.1])  # times the merit of a phrase of one, two or three words
LEAST_FIT = 0.4  # of the fit of a theme's best phrase, which a common name needs
NEAR_TIE = 0.8  # of a common name's fit, from which its opposite suits a theme too
LEAST_PLURAL = 0.1  # uses of a plural for each of its singular, for it to be the name
LEAST_PAIRS = 3  # uses of "x and y", for that to be a name
SET_PHRASE = 0.6  # of a word's uses, which follow one preposition, as in "on hold"
_OPPOSITES = [("large", "small"), ("high", "low"), ("good", "poor"), ("fast", "slow")]


class WordNamer(Namer):
    """Here "bag" and "suitcase" count toward a common name with "baggage" in it."""

    def by_words(self) -> list[Code]:
        """Each theme takes the name whose words pick it out best."""
        own = self._own_merits(1) * (0.3 + 0.7 * self.phrases.nouns[self._tried])
        own *= BY_LENGTH[self.phrases.lengths[self._tried] - 1]
        fit = self._common_fit * (1 - self._unsaid)
        least = np.maximum(SAID, LEAST_FIT * self._fit.max(axis=1, initial=0, keepdims=True))
        merits = np.where(fit > least, fit + np.minimum(fit / 2, COMMON_BONUS), -1)
        names = self._chosen(np.where(self._one_sided(fit), -1, merits), own)
        return self._codes(
            names, choose_nets(names, fit, SAID) if self._in_english else [""] * len(names)
        )

    def _one_sided(self, fit: Floats) -> Bools:
        """Themes by common names: those like "Runs large" where "Runs small" fits as well."""
        places = {name.lower(): at for at, name in enumerate(common_names())}
        sided = np.zeros(fit.shape, bool)
        for name, at in places.items():
            for one, other in _OPPOSITES:
                if one in name and (rival := places.get(name.replace(one, other))) is not None:
                    pair = fit[:, [at, rival]]
                    sided[:, [at, rival]] = (pair.min(axis=1) >= NEAR_TIE * pair.max(axis=1))[
                        :, None
                    ]
        return sided

    @cached_property
    def _fit(self) -> Floats:
        """A phrase of vague words alone fits only a theme that has no other."""
        fit, texts = self._fit_of(self.phrases.present), self.phrases.texts
        if not self._in_english:
            return fit
        labels, lengths = pa.array(texts, pa.large_string()), self.sample.stops - self.sample.starts
        specific = fit * ~is_vague(labels, self.phrases.present, lengths, self.sample.weights)
        return np.where(specific.any(axis=1, keepdims=True), specific, fit)

    @cached_property
    def _common_fit(self) -> Floats:
        """With a family's other words beside its own, or alone, as "size" is in every theme."""
        families = [
            (stem, *each) for each in word_families().items() for stem in self._stems(each[0])
        ]
        beside = {stem: self._phrases_of(f"{forms} {kinds}") for stem, forms, kinds in families}
        alone = {stem: self._phrases_of(kinds) for stem, _, kinds in families}
        return np.maximum(self._names_fit(self._by_stem | beside), self._names_fit(alone))

    @cached_property
    def _said(self) -> dict[str, Floats]:
        said = dict(super()._said)
        for forms, kinds in word_families().items():
            heard = self._fit[:, self._phrases_of(forms)].sum(axis=1) >= HEARD
            used = self._fit[:, self._phrases_of(f"{forms} {kinds}")].sum(axis=1) / SAID
            said |= dict.fromkeys(self._stems(forms), used * heard)
        return said

    @cached_property
    def _unsaid(self) -> Floats:
        """As for any namer, but of a name's alternatives all but one need only be heard."""
        nothing, lacking = np.zeros(len(self._fit)), []
        for parts in self._alternatives:
            said = [
                np.min([self._said.get(stem, nothing) for stem in part], axis=0) for part in parts
            ] or [nothing]
            lacking.append(
                1 - np.minimum(np.max(said, axis=0), np.min(said, axis=0) * SAID / HEARD)
            )
        return np.column_stack(lacking).clip(min=0)

    def _phrases_of(self, words: str) -> list[int]:
        return [at for stem in self._stems(words) for at in self._by_stem.get(stem, [])]

    def _filled_out(self, theme: int, word: str) -> str:
        """A lone word as the answers put it: after its usual preposition, paired, or plural."""
        if not self._in_english:
            return super()._filled_out(theme, word)
        before = self._beside(word, -1)
        for preposition in ("on", "in", "at", "by"):
            if len(before) and np.mean(before == preposition) >= SET_PHRASE:
                return f"{preposition} {word}"
        for other in self._partners(theme, word):
            for first, second in ((word, other), (other, word)):
                joined = np.isin(self._beside(first, 1), ("and", "or"))
                if np.sum(joined & (self._beside(first, 2) == second.lower())) >= LEAST_PAIRS:
                    return f"{first} and {second}"
        plural = len(self._beside(f"{word}s", 0)) > LEAST_PLURAL * len(before)
        return f"{word}s" if plural else word

    @cached_property
    def _words(self) -> Ints:
        sample = self.sample
        return self.counts.corpus.words_at(ranges(sample.starts, sample.stops - sample.starts))

    def _beside(self, word: str, step: int) -> np.ndarray:
        """The words that stand ``step`` places after each use of one."""
        corpus = self.counts.corpus
        uses = np.flatnonzero(self._words == pc.index(corpus.word_array, word.lower()).as_py())
        beside: np.ndarray = corpus.words[self._words.take(uses + step, mode="clip")]
        return beside
