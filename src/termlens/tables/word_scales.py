"""Put the labels of a rating scale in order, from the word lists in ``scale_words``."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files

PLAIN = 2.0  # the degree of a word that stands alone
MOST_WORDS = 9  # in a label
CENTRED = "polarity"  # the scale that is numbered outward from 0
YES_NO = "yes_no"
TWO_SIDED = ("agreement", "satisfaction", "likelihood", "ease", "change", "polarity")
_MIRRORED = {-4, -3, -2, 2, 3, 4}  # levels that such a scale has on both sides or on neither

# Apostrophes, accents, and second endings as in "satisfait(e)" and "satisfecho/a".
_SILENT = re.compile(r"['’´`\u0300-\u036f]|(?<=\w{4})(?:\(\w{1,2}\)|[/·][aeo]\b)")


class _Words:
    """Phrases with a level each. One that ends in * stands for all that start so."""

    def __init__(self) -> None:
        self._whole: dict[str, float] = {}
        self._stems: dict[str, float] = {}

    def add(self, listed: str, level: float = 0.0) -> None:
        for entry in listed.split(","):
            (self._stems if entry.endswith("*") else self._whole)[_plain(entry)] = level

    def get(self, phrase: str) -> float | None:
        if phrase in self._whole:
            return self._whole[phrase]
        # A stem stands for endings and not for further words, unless it is a phrase itself.
        stems = (stem for stem in self._stems if " " in stem or " " not in phrase)
        return next((self._stems[stem] for stem in stems if phrase.startswith(stem)), None)

    def __contains__(self, phrase: str) -> bool:
        return self.get(phrase) is not None


class _Lists:
    """The lists of every language, together."""

    def __init__(self) -> None:
        self.fillers, self.opposites, self.neither = _Words(), _Words(), _Words()
        self.middle, self.no_answer, self.degrees = _Words(), _Words(), _Words()
        self.scales: dict[str, _Words] = {}
        for path in sorted((files("termlens.tables") / "scale_words").iterdir(), key=str):
            lists = tomllib.loads(path.read_text("utf-8"))
            for level, listed in lists.pop("degrees").items():
                self.degrees.add(listed, float(level))
            for name, levels in lists.pop("scales").items():
                for level, listed in levels.items():
                    self.scales.setdefault(name, _Words()).add(listed, float(level))
            for name, listed in lists.items():
                getattr(self, name).add(listed)


_lists = cache(_Lists)


def _plain(label: str) -> str:
    bare = _SILENT.sub("", unicodedata.normalize("NFKD", label.casefold()))
    return " ".join(re.findall(r"[^\W_]+", bare))


def _forms(label: str) -> tuple[str, str]:
    """A label's words, and those that are not fillers."""
    plain = _plain(label)
    return plain, " ".join(word for word in plain.split() if word not in _lists().fillers)


def is_no_answer(label: str) -> bool:
    """Whether a label is such as "Don't know", "n/a" or a dash."""
    if not label.strip("-–—.?_ "):
        return True
    opening = re.split(r"[/(,]| or ", label)[0]  # as in "Not sure / haven't used it"
    return any(form in _lists().no_answer for form in (*_forms(label), *_forms(opening)))


def _is_middle(label: str) -> bool:
    lists, forms = _lists(), _forms(label)
    openings = (" ".join(form.split()[:size]) for form in forms for size in range(1, 5))
    return forms[0] in lists.middle or any(opening in lists.neither for opening in openings)


@lru_cache(maxsize=4096)
def _readings(label: str) -> dict[str, float]:
    """Each way to take a label as a head and its degree, the shortest head first.

    The degree may stand on either side of the head, or around it: "not satisfied at all".
    """
    plain, bare = _forms(re.sub(r" \(.*\)$", "", label))  # "Often (once a week)"
    words, found = bare.split(), {}
    for size in range(len(words) if len(words) <= MOST_WORDS else 0):
        for start in range(len(words) - size + 1):
            degree = _lists().degrees.get(" ".join(words[:start] + words[start + size :]))
            if degree is not None:
                found[" ".join(words[start : start + size])] = degree
    return found | dict.fromkeys([bare, plain] if bare else [], PLAIN)


def _level(label: str, scale: _Words) -> float | None:
    readings = _readings(label)
    for head in sorted(readings, key=lambda head: readings[head] != PLAIN):  # whole labels first
        degree = readings[head]
        if (level := scale.get(head)) is not None:
            return level * degree / PLAIN if level else (degree - PLAIN) / 10
    return 0.0 if _is_middle(label) else None


def _own_scales(labels: Sequence[str]) -> Iterator[_Words]:
    """A scale for each word that has a degree here, with its opposites: "helpful", "unhelpful"."""
    heads = dict.fromkeys(head for label in labels for head in _readings(label))
    graded = [head for label in labels for head, by in _readings(label).items() if by != PLAIN]
    for head in dict.fromkeys(graded):
        scale = _Words()
        scale.add(head, PLAIN)
        for other in heads:
            if head and other.endswith(head) and other.removesuffix(head) in _lists().opposites:
                scale.add(other, -PLAIN)
        yield scale


def _best_scale(labels: Sequence[str]) -> tuple[str, list[float | None]]:
    """The scale that knows the most labels, and each label's level on it."""
    scales = [*_lists().scales.items(), *(("", scale) for scale in _own_scales(labels))]
    read = ((name, [_level(label, scale) for label in labels]) for name, scale in scales)
    return min(read, key=lambda each: each[1].count(None))


def word_levels(labels: Sequence[str]) -> list[float | None]:
    """Numbers that put labels in order, with 0 in the middle; None for one that is not known."""
    return _best_scale(labels)[1]


def word_points(labels: Sequence[str]) -> list[float | None]:
    """Each label's point, counted from 1. No and yes are 0 and 1, and "negative" is below 0.

    A scale with two sides keeps a place for an answer that nobody gave.
    """
    name, levels = _best_scale(labels)
    steps = {level for level in levels if level is not None}
    if name == YES_NO and steps <= {-PLAIN, PLAIN}:
        return [level and float(level > 0) for level in levels]
    unused = {-level for level in steps} - steps
    one_sided = min(steps, default=0) >= 0 or max(steps, default=0) <= 0
    if name in TWO_SIDED and unused <= _MIRRORED and len(unused) <= 1 + one_sided:
        steps |= unused
    order = sorted(steps | {0.0} if name == CENTRED else steps)
    first = -order.index(0) if name == CENTRED else 1
    return [None if level is None else float(first + order.index(level)) for level in levels]


def direction(labels: Sequence[str]) -> int:
    """1 if the labels that are known run from low to high, -1 for the reverse, and otherwise 0."""
    known = [level for level in word_levels(labels) if level is not None]
    if len(set(known)) < 2:
        return 0
    return 1 if known == sorted(known) else -1 if known == sorted(known, reverse=True) else 0
