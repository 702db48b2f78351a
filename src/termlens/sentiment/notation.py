"""The compact notation of the word lists: "(sehr|) gut/A" and "<sein> kaputt"."""

import re
from collections.abc import Iterator
from itertools import product

from termlens.sentiment.grammar import Grammar

_SET = re.compile(r"<(\w+)>")
_CHOICE = re.compile(r"\(([^()]*)\)")
_CLASS = re.compile(r"/([A-Z]\w*)")
_MARKS = re.compile("[<()|]")
_BRACKETS = re.compile("[()|]")
_NO_ENDING = "-"


def patterns_in(text: str) -> list[str]:
    """The patterns of a list, which commas or line ends part."""
    return [pattern for piece in re.split("[,\n]", text) if (pattern := piece.strip())]


def choices(pattern: str, grammar: Grammar) -> list[str]:
    """A pattern with each of its sets and choices made in every way."""
    if not _MARKS.search(pattern):
        return [" ".join(pattern.split())]
    while found := _SET.search(pattern):
        if found[1] not in grammar.sets:
            raise ValueError(f"{pattern!r} names the set {found[1]!r}, which grammar.toml lacks.")
        pattern = pattern.replace(found[0], f"({'|'.join(patterns_in(grammar.sets[found[1]]))})")
    return list(dict.fromkeys(" ".join(each.split()) for each in _chosen(pattern)))


def _chosen(pattern: str) -> Iterator[str]:
    waiting, seen = [pattern], {pattern}
    for each in waiting:  # which grows
        if found := _CHOICE.search(each):
            before, after = each[: found.start()], each[found.end() :]
            made = dict.fromkeys(before + option + after for option in found[1].split("|"))
            waiting += [text for text in made if text not in seen]
            seen.update(made)
        elif _BRACKETS.search(each):
            raise ValueError(f"{pattern!r} has a bracket with no partner, or a | outside brackets.")
        else:
            yield each


def inflected(choice: str, grammar: Grammar) -> list[str]:
    """Every form of some words, the one that is written first."""
    if "/" not in choice:
        return [choice]
    words = [_forms(word, grammar) for word in choice.split(" ")]
    return words[0] if len(words) == 1 else [" ".join(each) for each in product(*words)]


def _forms(marked: str, grammar: Grammar) -> list[str]:
    word, *classes = _CLASS.split(marked)
    forms = [word]
    for name in classes[::2]:
        table = grammar.inflections.get(name, {})
        ending = max(filter(word.endswith, table), key=len, default=None)
        if ending is None:
            raise ValueError(f"grammar.toml has no inflection {name!r} that fits {word!r}.")
        stem = word.removesuffix(ending)
        forms += [stem + other.removeprefix(_NO_ENDING) for other in table[ending].split()]
    return list(dict.fromkeys(forms))


def has_verb(choice: str, grammar: Grammar) -> bool:
    return "/" in choice and any(name in grammar.verbs for name in _CLASS.findall(choice))


def spelled(text: str, grammar: Grammar) -> list[str]:
    """Everything that a list of patterns stands for."""
    patterns = patterns_in(text)
    if not re.search("[(</|]", text):
        return patterns
    chosen = (choice for pattern in patterns for choice in choices(pattern, grammar))
    return list(dict.fromkeys(form for each in chosen for form in inflected(each, grammar)))
