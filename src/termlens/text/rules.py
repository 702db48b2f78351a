"""The choices that decide what counts as a term."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from numbers import Real
from typing import Any, Literal, get_args

import numpy as np

from termlens.core.errors import InputError
from termlens.core.inputs import check_choice, check_count
from termlens.text.languages import check_language

Stemming = Literal["none", "combine", "all", "lemma"]
Weighting = Literal["count", "binary", "ternary", "log", "tfidf", "entropy", "proportion"]

LONGEST_NGRAM = 6
LONGEST_LIST = 2_000_000


@dataclass(frozen=True)
class TermRules:
    """A ``Vectorizer``'s parameters, checked and frozen, as ``Vectorizer.rules`` gives them.

    They serve wherever a ``vectorizer`` is asked for, and need no import of scikit-learn.

    Attributes
    ----------
    language, stop_words, extra_stop_words, stemming, unstemmed, phrases, recodes
        Which words make a term, as in ``Vectorizer``. Lists are held as tuples.
    ngrams, bridge_stop_words, markers, keep_private, keep_links
        Which other terms are counted, as in ``Vectorizer``.
    min_docs, min_count, max_terms, weighting, word_count
        The matrix's columns and values, as in ``Vectorizer``.

    Examples
    --------
    >>> from termlens import TermRules, Vectorizer
    >>> rules = Vectorizer(phrases=["late fee"], min_docs=5).rules
    >>> rules.phrases, rules.min_docs
    (('late fee',), 5)
    >>> rules == TermRules(phrases=("late fee",), min_docs=5)
    True
    """

    language: str = "en"
    stop_words: Literal["default"] | tuple[str, ...] | None = "default"
    stemming: Stemming = "none"
    phrases: tuple[str, ...] = ()
    recodes: dict[str, str] = field(default_factory=dict, hash=False)
    ngrams: int = 1
    bridge_stop_words: bool = False
    markers: bool = False
    min_docs: int | float = 1
    min_count: int = 1
    max_terms: int | None = None
    weighting: Weighting = "count"
    extra_stop_words: tuple[str, ...] = ()
    unstemmed: tuple[str, ...] = ()
    word_count: bool = False
    keep_private: bool = False
    keep_links: bool = False

    def __eq__(self, other: object) -> bool:
        """A ``min_docs`` of 1 is one document, and of 1.0 is all of them."""
        if not isinstance(other, TermRules):
            return NotImplemented
        return vars(self) == vars(other) and type(self.min_docs) is type(other.min_docs)

    def __post_init__(self) -> None:
        def settle(name: str, value: object) -> None:
            object.__setattr__(self, name, value)

        for name, value in vars(self).items():
            if isinstance(value, np.generic):  # as a parameter grid may give them
                settle(name, value.item())
        settle("language", check_language(self.language))
        if isinstance(self.stop_words, str):
            check_choice("stop_words", self.stop_words, ["default", None, ["your", "own list"]])
        elif self.stop_words is not None:
            settle("stop_words", check_strings("stop_words", self.stop_words))
        for name in ("phrases", "extra_stop_words", "unstemmed"):
            settle(name, check_strings(name, getattr(self, name)))
        settle("recodes", _recodes(self.recodes))
        check_choice("stemming", self.stemming, get_args(Stemming))
        check_choice("weighting", self.weighting, get_args(Weighting))
        for name in ("bridge_stop_words", "markers", "word_count", "keep_private", "keep_links"):
            check_choice(name, getattr(self, name), [False, True])
        check_count("ngrams", self.ngrams, 1, LONGEST_NGRAM)
        check_count("min_count", self.min_count, 0)
        if self.max_terms is not None:
            check_count("max_terms", self.max_terms)
        if not isinstance(self.min_docs, float):
            check_count("min_docs", self.min_docs, 0)
        elif not 0 <= self.min_docs <= 1:
            fault = (
                f"is {self.min_docs}; give a whole number of documents, such as 5, "
                "or a share from 0 to 1, such as 0.01."
            )
            raise InputError(f"min_docs {fault}", f"“Fewest documents” {fault}")


def as_rules(vectorizer: Any, default: TermRules | None = None) -> TermRules:
    """The rules of a ``Vectorizer``; ``None`` gives ``default``."""
    if vectorizer is None:
        return default or TermRules()
    rules = getattr(vectorizer, "rules", vectorizer)
    if not isinstance(rules, TermRules):
        raise TypeError(f"vectorizer is a {type(vectorizer).__name__}; give a termlens.Vectorizer.")
    return rules


def check_strings(name: str, values: object) -> tuple[str, ...]:
    if values is None:
        return ()
    if isinstance(values, str | Real) or not isinstance(values, Iterable):
        raise TypeError(f"{name} is {values!r:.80}; give a list of strings.")
    listed = list(islice(values, LONGEST_LIST + 1))
    if len(listed) > LONGEST_LIST:
        raise ValueError(f"{name} has over {LONGEST_LIST:,} entries, the limit. Shorten it.")
    for value in listed:
        if not isinstance(value, str):
            raise TypeError(f"{name} holds {value!r:.80}; give strings only.")
    return tuple(map(str, sorted(listed) if isinstance(values, set | frozenset) else listed))


def _recodes(recodes: object) -> dict[str, str]:
    if recodes is None:
        return {}
    if not isinstance(recodes, Mapping):
        raise TypeError(
            f"recodes is {recodes!r:.80}; give a dict such as {{'recieved': 'received'}}."
        )
    return dict(
        zip(
            check_strings("recodes", recodes),
            check_strings("recodes", recodes.values()),
            strict=True,
        )
    )
