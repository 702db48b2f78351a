"""Names, descriptions and nets for themes, from their own phrases and a list of common names."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy import sparse

from termlens.coding.codeframe import Code
from termlens.coding.proposals.nets import GENERAL, by_net, choose_nets, common_names, net_numbers
from termlens.coding.proposals.phrases import Phrases, find_phrases
from termlens.coding.proposals.sample import Sample
from termlens.core.arrays import Floats, Ints
from termlens.text.counts import TermCounts
from termlens.text.languages import reducer
from termlens.text.meaning.encoders import Encoder
from termlens.text.tokens import words_of

LEAST_NET = 0.3  # the cosine with a net's names, under which a theme is not in it
LEAST_MERIT = 0.42  # under which a theme is given the general name
OWN_PHRASES = 12  # tried as names for each theme
DESCRIBED_BY = 4  # phrases
RANKED = 2_500  # pieces, enough to tell which are nearest to a name
# Added to a name's cosine with its theme.
NEAREST_BONUS = 0.45
COMMON_BONUS = 0.16  # for being a name that people give to codes
WORDS_BONUS = 0.3  # times how well its words pick out the theme
PHRASE_BONUS = 0.04  # for having several words
UNSAID = 0.06  # taken from a common name for each of its words that a theme hardly uses
SAID = 0.08  # the fit from which a theme uses a word
LONE_WORD = 0.08  # taken from a phrase of one word, by meaning
FIELD = 0.5  # times how much less a name's net suits all the answers than the best net does
NOT_NOUN = 0.3  # taken from a phrase that names no thing
_JOINING = {
    "a",
    "an",
    "the",
    "and",
    "or",
    "of",
    "to",
    "in",
    "on",
    "at",
    "for",
    "by",
    "with",
    "from",
}


@dataclass(frozen=True, eq=False)
class Namer:
    """``members`` is themes by pieces of the sample, and holds their weights."""

    counts: TermCounts
    sample: Sample
    members: sparse.csr_array
    taken: Collection[str]

    def by_meaning(self, vectors: Floats, encoder: Encoder) -> list[Code]:
        """Each theme takes a name that is close to its answers, and closer than to the others."""
        listed = encoder.encode(list(common_names()))
        common = self._likeness(vectors, listed)
        fields = by_net((listed @ vectors.mean(axis=0))[None])[0]
        own = self._likeness(
            vectors, encoder.encode([self.phrases.texts[at] for at in self._tried])
        )
        own += self._own_merits(WORDS_BONUS) - NOT_NOUN * (1 - self.phrases.nouns[self._tried])
        own -= LONE_WORD * (self.phrases.lengths[self._tried] == 1)
        bonus = COMMON_BONUS + WORDS_BONUS * self._common_fit - UNSAID * self._unsaid
        bonus -= FIELD * (fields.max() - fields)[net_numbers()]
        merits = common + (bonus if self._in_english else -1)
        if self._in_english:
            merits[:, list(common_names()).index(GENERAL)] = LEAST_MERIT
        names = self._chosen(merits, own)
        centres = self.members @ vectors / self.members.sum(axis=1)[:, None]
        nets = choose_nets(names, (centres + encoder.encode(names)) @ listed.T / 2, LEAST_NET)
        if not self._in_english:  # a net then takes the name of its largest code
            by_size = np.argsort(self.members.sum(axis=1), kind="stable").tolist()
            largest = {nets[theme]: names[theme] for theme in by_size}
            nets = [largest[net] for net in nets]
        return self._codes(names, nets)

    def _likeness(self, vectors: Floats, names: Floats) -> Floats:
        """Themes by names: the mean cosine, plus credit for the share of the theme that is among
        as many pieces nearest to the name.
        """
        cosines = vectors @ names.T
        ranked = np.sort(cosines[:: len(cosines) // RANKED + 1], axis=0)[::-1]
        likeness = np.empty((self.members.shape[0], len(names)))
        for theme, pieces in enumerate(np.split(self.members.indices, self.members.indptr[1:-1])):
            cut = ranked[max(len(pieces) * len(ranked) // len(cosines) - 1, 0)]
            own = cosines[pieces]
            likeness[theme] = own.mean(axis=0) + NEAREST_BONUS * (own >= cut).mean(axis=0)
        return likeness

    @cached_property
    def phrases(self) -> Phrases:
        return find_phrases(self.counts, self.sample)

    @cached_property
    def _fit(self) -> Floats:
        return self._fit_of(self.phrases.present)

    @cached_property
    def _tried(self) -> Ints:
        merit = self._fit * (0.5 + self.phrases.nouns) * np.sqrt(self.phrases.lengths)
        return np.unique(np.argsort(-merit, axis=1, kind="stable")[:, :OWN_PHRASES])

    @property
    def _in_english(self) -> bool:
        return self.counts.corpus.language == "en"

    def _fit_of(self, present: sparse.csr_array) -> Floats:
        """Themes by columns: the F1 of a column for a theme, beyond what chance would give.

        So a word of the question, which is in answers of every theme, fits none.
        """
        weights, sizes = self.sample.weights, self.members.sum(axis=1)[:, None]
        totals = weights @ present
        expected = sizes * totals / weights.sum() * (len(sizes) > 1)
        fit: Floats = 2 * ((self.members @ present).toarray() - expected) / (sizes + totals)
        return fit.clip(min=0)

    def _own_merits(self, weight: float) -> Floats:
        fit = self._fit[:, self._tried]
        merits = weight * fit + PHRASE_BONUS * (self.phrases.lengths[self._tried] > 1)
        return np.where(fit > 0, merits, -1)

    @cached_property
    def _by_stem(self) -> dict[str, list[int]]:
        """The phrases of one word, under their stems."""
        found: dict[str, list[int]] = {}
        for at in np.flatnonzero(self.phrases.lengths == 1).tolist():
            found.setdefault(" ".join(self._stems(self.phrases.texts[at])), []).append(at)
        return found

    @cached_property
    def _said(self) -> dict[str, Floats]:
        """For each stem, how much each theme uses it; 1 is enough."""
        return {stem: self._fit[:, at].sum(axis=1) / SAID for stem, at in self._by_stem.items()}

    @cached_property
    def _unsaid(self) -> Floats:
        """Themes by common names: how many of a name's words a theme hardly uses, up to 2."""
        said, nothing = self._said, np.zeros(len(self._fit))
        lacking = [
            sum((1 - said.get(stem, nothing).clip(max=1) for stem in self._stems(name)), nothing)
            for name in common_names()
        ]
        return np.column_stack(lacking).clip(max=2)

    @cached_property
    def _common_fit(self) -> Floats:
        """Themes by common names: the fit of having a name's words, or one of its alternatives."""
        return self._names_fit(self._by_stem)

    def _names_fit(self, by_stem: dict[str, list[int]]) -> Floats:
        if not self._in_english:
            return np.zeros((self.members.shape[0], len(common_names())))
        present = self.phrases.present.tocsc()

        @cache
        def having(stem: str) -> frozenset[int]:
            parts = [slice(*present.indptr[at : at + 2]) for at in by_stem.get(stem, [])]
            return frozenset(row for part in parts for row in present.indices[part].tolist())

        rows, columns = list[int](), list[int]()
        for column, parts in enumerate(self._alternatives):
            found = {row for p in parts for row in frozenset.intersection(*map(having, p))}
            rows += found
            columns += [column] * len(found)
        cells = np.ones(len(rows), np.float32), (rows, columns)
        return self._fit_of(sparse.csr_array(cells, (len(self.sample), len(common_names()))))

    @cached_property
    def _alternatives(self) -> list[list[tuple[str, ...]]]:
        """For each common name, the stems on each side of its "and" or "or"."""
        parts = (name.replace(" or ", " and ").split(" and ") for name in common_names())
        return [[*filter(None, map(self._stems, each))] for each in parts]

    def _stems(self, text: str) -> tuple[str, ...]:
        words = words_of(text, self.counts.corpus.language)
        if not self._in_english:
            return tuple(words)
        return tuple(reducer("en", False)(word) for word in words if word not in _JOINING)

    def _chosen(self, common: Floats, own: Floats) -> list[str]:
        """A different name for each theme, best matches first. Forms of one name count as one."""
        texts = [*common_names(), *(self.phrases.texts[at] for at in self._tried)]
        merits, names = np.hstack([common, own]), [""] * len(common)
        used = {frozenset(self._stems(name)) for name in self.taken}
        best = np.argsort(-merits, axis=1, kind="stable")[:, :30]
        merits = np.take_along_axis(merits, best, axis=1)
        for place in np.argsort(-merits, axis=None, kind="stable").tolist():
            theme, rank = divmod(place, best.shape[1])
            text = texts[best[theme, rank]]
            if names[theme] or merits[theme, rank] <= 0:
                continue
            if (key := frozenset(self._stems(text))) not in used:
                if text not in common_names() and " " not in text:
                    text = self._filled_out(theme, text)
                names[theme] = text[0].upper() + text[1:]
                used.add(key)
        spare = (f"Theme {number}" for number in range(1, len(names) + len(self.taken) + 1))
        unused = (name for name in spare if name not in self.taken)
        return [name or next(unused) for name in names]

    def _filled_out(self, theme: int, word: str) -> str:
        """A lone word, with the theme's next noun if that says nearly as much."""
        joint = " and " if self._in_english else ", "
        return joint.join([word, *self._partners(theme, word)[:1]])

    def _partners(self, theme: int, word: str) -> list[str]:
        merit, stems = self._fit[theme] * self.phrases.nouns, set(self._stems(word))
        best = np.argsort(-merit, kind="stable")[:3].tolist()
        others = [self.phrases.texts[at] for at in best if merit[at] >= merit.max() / 2 > 0]
        return [other for other in others if stems.isdisjoint(self._stems(other))]

    def _codes(self, names: Sequence[str], nets: Sequence[str]) -> list[Code]:
        return [
            Code(name, "", net, self._description(theme, name))
            for theme, (name, net) in enumerate(zip(names, nets, strict=True))
        ]

    def _description(self, theme: int, name: str) -> str:
        """The name and a few phrases with no word in common, so never a run of one answer."""
        merit = self._fit[theme] * np.sqrt(self.phrases.lengths) * (1 + self.phrases.nouns)
        seen, listed = set[str](), list[str]()
        for at in np.argsort(-merit, kind="stable")[: 5 * DESCRIBED_BY].tolist():
            stems = set(self._stems(self.phrases.texts[at]))
            if merit[at] > merit.max() / 8 and self._fit[theme, at] >= SAID and not stems & seen:
                seen |= stems
                listed.append(f"“{self.phrases.texts[at]}”")
        words = ", ".join(listed[:DESCRIBED_BY])
        if not self._in_english:
            return f"{name}: {words}." if words else f"{name}."
        return f"{name}, often in words such as {words}." if words else f"{name}."
