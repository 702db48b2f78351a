"""Which answers a rule matches, and where."""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from termlens.coding.syntax import parse
from termlens.core.arrays import Bools
from termlens.text.cleaning import MERGED
from termlens.text.corpus import Corpus
from termlens.text.finding import Places, find_phrases
from termlens.text.languages import any_stop_words
from termlens.text.merges import final_targets
from termlens.text.queries import And, Matcher, Near, Node, Not, Or
from termlens.text.rules import TermRules

MOST_WORDINGS = 200  # of a phrase, in which several words may each have other spellings
RULES_KEPT = 1_000


class Merges:
    """Reads a rule so that its words also find what the word lists count as the same term.

    As in a search, quotes keep to what is written, unless they hold a phrase merged into.
    """

    def __init__(self, rules: TermRules) -> None:
        self._language = rules.language
        self._groups: dict[str, list[str]] = {}
        for old, new in final_targets(rules).items():
            if new and new != old:
                self._groups.setdefault(" ".join(new), []).append(" ".join(old))
        self._members = [(each, new) for new, olds in self._groups.items() for each in (new, *olds)]
        self.tree = lru_cache(RULES_KEPT)(self._tree)

    def _tree(self, rule: str) -> Node:
        return self._widened(parse(rule)) if self._groups else parse(rule)

    def _widened(self, node: Node) -> Node:
        match node:
            case Not(part):
                return Not(self._widened(part))
            case And(parts):
                return And(tuple(map(self._widened, parts)))
            case Or(parts):  # kept flat, since its phrases are then found in one pass
                wide = map(self._widened, parts)
                return Or(
                    tuple(
                        p for each in wide for p in (each.parts if isinstance(each, Or) else [each])
                    )
                )
            case Near(left, right, distance):
                return Near(self._widened(left), self._widened(right), distance)
        words = node.text.split()
        if node.exact:
            others = self._groups.get(" ".join(words).lower(), []) if len(words) > 1 else []
        else:
            others = self._wordings(words)[1:]
        return Or((node, *(replace(node, text=each) for each in others))) if others else node

    def _wordings(self, words: list[str]) -> list[str]:
        """Every way to put merged words in the place of some, the words as typed first."""
        rests = {len(words): [""]}
        for start in reversed(range(len(words))):
            rests[start] = [f"{words[start]} {rest}" for rest in rests[start + 1]]
            for stop in range(start + 1, min(start + self._longest, len(words)) + 1):
                others = self._alike(" ".join(words[start:stop]))
                rests[start] += [f"{other} {rest}" for rest in rests[stop] for other in others]
            if len(words) > 1:
                del rests[start][MOST_WORDINGS:]
        return [each.strip() for each in rests[0]]

    def _alike(self, typed: str) -> list[str]:
        """What is merged with some typed words. A wildcard is tried on the terms merged into."""
        texts, is_open = self._texts, "*" in typed or MERGED in typed
        first, last = Places.join(find_phrases(texts, [(typed, False)]))
        rows = texts.rows_of(first)
        rows = rows[(first == texts.offsets[rows]) & (last + 1 == texts.offsets[rows + 1])]
        found = [self._members[row] for row in np.unique(rows).tolist()]
        terms = dict.fromkeys(new for each, new in found if each == new or not is_open)
        # A stop word only names a term, and its own uses stay out.
        named = [new for new in terms if new not in any_stop_words(texts.language_codes)]
        alike = [*named, *(old for new in terms for old in self._groups[new])]
        return [each for each in alike if (each, each) not in found and each != typed]

    @cached_property
    def _texts(self) -> Corpus:
        return Corpus([each for each, _ in self._members], self._language)

    @cached_property
    def _longest(self) -> int:
        return max(each.count(" ") for each, _ in self._members) + 1


NO_MERGES = Merges(TermRules())


def rule_matches(corpus: Corpus, rule: str, merges: Merges = NO_MERGES) -> Bools:
    """Whether each answer meets a rule. An answer with no words meets none, even with ``not``."""
    return Matcher(corpus).rows(merges.tree(rule))


def rule_places(corpus: Corpus, *rules: str, merges: Merges = NO_MERGES) -> Places:
    """The words that make answers meet any of some rules, for highlighting."""
    return Places.join([Matcher(corpus).evidence(merges.tree(rule)) for rule in rules])


def without_matches(corpus: Corpus, rules: list[str], merges: Merges = NO_MERGES) -> list[str]:
    """The texts, less the words that make them meet any of some rules."""
    texts = [list(text) for text in corpus.texts.to_pylist()]
    first, last = rule_places(corpus, *rules, merges=merges)
    for row, start, end in zip(corpus.rows_of(first), *corpus.spans(first, last), strict=True):
        texts[row][start:end] = " " * (end - start)
    return ["".join(letters) for letters in texts]
