"""Grow a word list from seeds, through WordNet's synonyms and antonyms."""

from __future__ import annotations

import io
import os
import threading
import warnings
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from termlens.core.inputs import check_count
from termlens.core.progress import report
from termlens.sentiment.lexicon import Lexicon

INSTALL_COMMAND = "python -m nltk.downloader wordnet"
SYSTEM_FOLDER = "/usr/share/wordnet"  # Debian's and Ubuntu's wordnet-base
MOST_STEPS = 3
SENSES = 3  # a word's rarer senses lead away from what the seed meant
FADING = 0.8  # of the score, at each step after the first
LEXICOGRAPHER_FILES = 45

_reading = threading.Lock()  # the reader seeks in files that it keeps open


class WordNetMissingError(ValueError):
    """WordNet is not installed; the message gives the step."""


def grow_from_seeds(
    seeds: Mapping[str, float], *, steps: int = 1, lexicon: Lexicon | None = None
) -> pd.DataFrame:
    """Find English words related to some scored seeds, through WordNet.

    WordNet must be installed: run ``python -m nltk.downloader wordnet``, install Debian's
    wordnet-base, or name its folder in ``WNSEARCHDIR``.

    Parameters
    ----------
    seeds : dict of str to float
        Words, with scores from -100 to 100.
    steps : int, default 1
        How far to go from the seeds, up to 3. Each further step multiplies the score by 0.8.
    lexicon : Lexicon, optional
        Terms that it has are left out.

    Returns
    -------
    DataFrame
        Nearest first: the ``term``, a proposed ``score``, its ``seed``, the ``relation``
        ("synonym", "similar" or "antonym"), the ``steps`` taken and its ``meaning``. An antonym
        takes the opposite sign, and a term that is reached with both signs is left out.

    Examples
    --------
    >>> from termlens import grow_from_seeds
    >>> grow_from_seeds({"rude": -60})[["term", "score", "relation"]].head(3)
               term  score relation
    0  ill-mannered    -60  synonym
    1  bad-mannered    -60  synonym
    2    unmannered    -60  synonym
    """
    check_count("steps", steps, 1, MOST_STEPS)
    scores = Lexicon(seeds).sentiment
    frontier = {term: (term, score) for term, score in scores.items()}
    seen = set(scores)
    rows = []
    with _reading:
        reader = _reader(_find_wordnet())
        for step in range(1, steps + 1):
            found = _step(reader, frontier, seen)
            frontier = {term: (seed, score * FADING) for term, score, seed, _, _ in found}
            rows += [
                (term, round(score), *rest, step, meaning) for term, score, *rest, meaning in found
            ]
    kept = [row for row in rows if lexicon is None or row[0] not in lexicon]
    return pd.DataFrame(kept, columns=["term", "score", "seed", "relation", "steps", "meaning"])


def _step(
    reader: Any, frontier: dict[str, tuple[str, float]], seen: set[str]
) -> list[tuple[str, float, str, str, str]]:
    """The new words next to a frontier: term, score, seed, relation and meaning."""
    found: dict[str, tuple[str, float, str, str, str]] = {}
    disputed = set()
    for word, (seed, score) in frontier.items():
        report("Looking in WordNet…")
        for relation, synset in _neighbours(reader, word):
            signed = -score if relation == "antonym" else score
            for name in synset.lemma_names():
                term = name.replace("_", " ")
                if term.islower() and term not in seen:
                    row = found.setdefault(
                        term, (term, signed, seed, relation, synset.definition())
                    )
                    if row[1] * signed < 0:
                        disputed.add(term)
    seen.update(found)
    return [row for term, row in found.items() if term not in disputed]


def _neighbours(reader: Any, word: str) -> Iterator[tuple[str, Any]]:
    """The senses next to a word, in the part of speech that it is most used in."""
    name = word.replace(" ", "_")

    def uses(senses: list[Any]) -> tuple[bool, int, int]:
        own = [lemma for sense in senses for lemma in sense.lemmas() if lemma.name() == name]
        return bool(own), sum(lemma.count() for lemma in own), bool(senses)

    senses = max((reader.synsets(name, part) for part in "avnr"), key=uses)[:SENSES]
    for sense in senses:
        yield "synonym", sense
    for sense in senses:
        similar = sorted(sense.similar_tos())
        yield from (("similar", other) for other in similar)
        # Only the head of a cluster of adjectives records an antonym.
        for head in similar if sense.pos() == "s" else [sense]:
            for lemma in head.lemmas():
                yield from (("antonym", other.synset()) for other in sorted(lemma.antonyms()))


def _find_wordnet() -> Path:
    """NLTK's download, zipped or not, or else a copy of the database on the system."""
    import nltk.data

    places = [
        Path(folder, "corpora", name)
        for folder in nltk.data.path
        for name in ("wordnet/data.adj", "wordnet.zip")
    ]
    places.append(Path(os.environ.get("WNSEARCHDIR", SYSTEM_FOLDER), "data.adj"))
    for place in places:
        if os.access(place, os.R_OK):
            return place if place.suffix == ".zip" else place.parent
    raise WordNetMissingError(
        f"WordNet is not installed. Run `{INSTALL_COMMAND}` in a terminal (an 11 MB download), "
        "then try again."
    )


@cache
def _reader(place: Path) -> Any:
    import nltk.data
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class EnglishReader(WordNetCorpusReader):  # type: ignore[misc]
        """Needs neither the multilingual tables nor the one file that Debian leaves out."""

        def map_wn(self, version: str = "wordnet") -> None:
            return None

        def open(self, file: str) -> Any:
            if file == "lexnames":
                return io.StringIO("".join(f"{n} {n} 0\n" for n in range(LEXICOGRAPHER_FILES)))
            return super().open(file)

    report("Opening WordNet…")
    if not any(place.is_relative_to(folder) for folder in nltk.data.path):
        nltk.data.path.append(str(place))  # NLTK reads only the folders that are listed there
    is_zipped = place.suffix == ".zip"
    root = nltk.data.ZipFilePathPointer(str(place), "wordnet/") if is_zipped else str(place)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return EnglishReader(root, None)
