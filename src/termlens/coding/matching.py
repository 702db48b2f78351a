"""Which answers a rule matches, and where."""

from termlens.coding.syntax import parse
from termlens.core.arrays import Bools
from termlens.text.corpus import Corpus
from termlens.text.finding import Places
from termlens.text.queries import Matcher


def rule_matches(corpus: Corpus, rule: str) -> Bools:
    """Whether each answer meets a rule. An answer with no words meets none, even with ``not``."""
    return Matcher(corpus).rows(parse(rule))


def rule_places(corpus: Corpus, *rules: str) -> Places:
    """The words that make answers meet any of some rules, for highlighting."""
    return Places.join([Matcher(corpus).evidence(parse(rule)) for rule in rules])


def without_matches(corpus: Corpus, rules: list[str]) -> list[str]:
    """The texts, less the words that make them meet any of some rules."""
    texts = [list(text) for text in corpus.texts.to_pylist()]
    first, last = rule_places(corpus, *rules)
    for row, start, end in zip(corpus.rows_of(first), *corpus.spans(first, last), strict=True):
        texts[row][start:end] = " " * (end - start)
    return ["".join(letters) for letters in texts]
