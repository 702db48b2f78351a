"""Proposed codes, while a person looks them over."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

import numpy as np

from termlens.analyses.codes import messages
from termlens.analyses.codes.evidence import quotes
from termlens.analyses.codes.filters import Drafted, listed
from termlens.analyses.codes.results import drafted, has_meaning
from termlens.analyses.terms.lists import stopped
from termlens.coding.codebook import Codebook
from termlens.coding.proposals.themes import EXAMPLES, Theme, propose_themes, split_theme
from termlens.engine.basics import corpus, has_text, rows_mask, term_counts
from termlens.engine.cache import Snapshot, derived
from termlens.engine.meaning import reading
from termlens.text.corpus import Corpus
from termlens.text.counts import TermCounts, count_terms
from termlens.text.languages import LANGUAGES, any_stop_words, reducer
from termlens.text.rules import TermRules
from termlens.text.tokens import words_of
from termlens.topics.passages import Passage

QUICK_SAMPLE = 20_000  # answers


@dataclass(frozen=True)
class Proposal:
    """Themes whose examples are tokens of ``texts``, and so are of no use on other answers."""

    texts: Corpus
    by_meaning: bool
    themes: tuple[Theme, ...] = ()

    def waiting(self, codebook: Codebook) -> list[Theme]:
        """One that has been kept is back among these if that is undone."""
        return [theme for theme in self.themes if theme.code.name not in codebook.names]

    def added_to(self, codebook: Codebook, names: Sequence[str] | None = None) -> Codebook:
        codes = [theme.code for theme in self.waiting(codebook)]
        chosen = [code for code in codes if names is None or code.name in names]
        return replace(codebook, codes=(*codebook.codes, *chosen))

    def theme(self, name: str) -> Theme:
        for theme in self.themes:
            if theme.code.name == name:
                return theme
        raise ValueError(f"There is no proposed code named {name!r:.80}.")

    def replacing(self, names: Sequence[str], new: Sequence[Theme]) -> "Proposal":
        """With some themes in the place of the first of ``names``, and the rest of those gone."""
        first, themes = self.theme(names[0]), list[Theme]()
        for theme in self.themes:
            themes += new if theme is first else [theme] * (theme.code.name not in names)
        return replace(self, themes=tuple(themes))

    def merged(self, names: Sequence[str]) -> "Proposal":
        """As one theme, with the name of the first."""
        parts = [self.theme(name) for name in dict.fromkeys(names)]
        (code,) = Codebook(part.code for part in parts).combine(names, names[0]).codes
        typical = _in_turn([part.typical for part in parts])
        borderline = _in_turn([part.borderline for part in parts])
        return self.replacing(names, [Theme(code, parts[0].size, typical, borderline)])


def with_more(now: Snapshot, proposal: Proposal, n: int | None) -> Proposal:
    """With the themes of the answers that neither a code nor a proposed one has."""
    codebook = proposal.added_to(now.state.codebook)
    among = drafted(now, codebook).assignment.uncoded if codebook.codes else None
    if among is not None and not among.any():
        raise ValueError("Every answer has a code, so there is nothing left to propose from.")
    found = propose_themes(_counts(now), n, reading(now), among=among, beside=codebook.codes)
    new = [theme for theme in found if _is_new(now, theme, codebook)]
    return replace(proposal, themes=(*proposal.themes, *new))


def first_themes(now: Snapshot) -> Codebook:
    """For an empty codebook. By words, a sample serves, so that only its words need stemming."""
    rows = np.flatnonzero(has_text(now))
    if has_meaning(now) or len(rows) <= QUICK_SAMPLE:
        counts = _counts(now)
    else:
        sample = np.sort(np.random.default_rng(0).choice(rows, QUICK_SAMPLE, replace=False))
        counts = count_terms(corpus(now).take(sample), _rules(now))
    empty = now.state.codebook
    found = propose_themes(counts, None, reading(now))
    return replace(empty, codes=tuple(each.code for each in found if _is_new(now, each, empty)))


def with_split(now: Snapshot, proposal: Proposal, name: str) -> Proposal:
    codebook, code = proposal.added_to(now.state.codebook), proposal.theme(name).code
    members = rows_mask(now, drafted(now, codebook).assignment.rows(name))
    found = split_theme(_counts(now), code, members, 2, reading(now), beside=codebook.codes)
    parts = [part for part in found if _is_new(now, part, codebook.without(name))]
    if len(parts) < 2:
        raise ValueError(f"The answers under “{name}” do not fall into separate themes.")
    return proposal.replacing([name], parts)


def proposal_view(now: Snapshot, proposal: Proposal) -> messages.ProposalView:
    """The sizes are those that the codes will have if all are kept."""
    codebook, picked = now.state.codebook, listed(now)
    coded = drafted(now, proposal.added_to(codebook)).assignment
    nets: dict[str, list[Theme]] = {}
    for theme in proposal.waiting(codebook):
        nets.setdefault(theme.code.group, []).append(theme)

    def size(themes: list[Theme]) -> int:
        rows = np.concatenate([coded.rows(theme.code.name) for theme in themes])
        return int(rows_mask(now, rows).sum())

    def described(theme: Theme) -> messages.ProposedCode:
        return {
            "name": theme.code.name,
            "description": theme.code.description,
            "rule": theme.code.rule,
            "size": len(coded.rows(theme.code.name)),
            "typical": _examples(proposal.texts, theme.typical),
            "borderline": _examples(proposal.texts, theme.borderline),
        }

    return {
        "proposal": {
            "nets": [
                {"name": name, "size": size(themes), "codes": list(map(described, themes))}
                for name, themes in nets.items()
            ],
            "answers": has_text(now).sum(),
            "uncoded": coded.uncoded.sum(),
            "byMeaning": proposal.by_meaning,
            "meaning": has_meaning(now),
            "picked": picked.names if isinstance(picked, Drafted) else [],
        }
    }


def _examples(texts: Corpus, passages: Sequence[Passage]) -> list[messages.Quote]:
    first, last = np.array([(each.first, each.last) for each in passages], int).reshape(-1, 2).T
    return [
        {"first": each.first, "last": each.last, "text": text}
        for each, text in zip(passages, quotes(texts, first, last), strict=True)
    ]


def _in_turn(lists: list[tuple[Passage, ...]]) -> tuple[Passage, ...]:
    return tuple(filter(None, chain.from_iterable(zip_longest(*lists))))[:EXAMPLES]


@derived
def _question_words(now: Snapshot) -> frozenset[str]:
    """Those of the question's wording and of its column's name, in all their forms."""
    name, language = now.state.text, now.state.language
    asked = words_of(f"{name.replace('_', ' ')} {now.state.table.labels.get(name, '')}", language)
    stem = reducer(language, False) if language in LANGUAGES else str
    stems, starts = set(map(stem, asked)), tuple(word[:2] for word in asked)
    alike = (word for word in corpus(now).words if word.startswith(starts))
    return frozenset(word for word in alike if stem(word) in stems)


@derived
def _counts(now: Snapshot) -> TermCounts:
    return count_terms(corpus(now), _rules(now)) if _question_words(now) else term_counts(now)


def _rules(now: Snapshot) -> TermRules:
    return stopped(now.state.terms, sorted(_question_words(now)))


def _is_new(now: Snapshot, theme: Theme, codebook: Codebook) -> bool:
    """Neither a code already, nor just the question said again."""
    words = set(words_of(theme.code.name, now.state.language))
    asked, empty = _question_words(now), any_stop_words(corpus(now).language_codes)
    is_echo = bool(words & asked) and all(word in asked or word in empty for word in words)
    return theme.code.name not in codebook.names and not is_echo
