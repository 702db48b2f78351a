"""A colleague's codebook on its way into this one."""

import re
from dataclasses import dataclass, field

import numpy as np

from termlens.analyses.codes.results import answer_keys
from termlens.coding.answers import AnswerKeys
from termlens.coding.codebook import Codebook
from termlens.coding.merging import Conflict, Preference, Side, merge
from termlens.core.arrays import Ints
from termlens.engine.cache import Snapshot, derived
from termlens.engine.state import CODEBOOK
from termlens.project.contents import FORMAT, parse_project

_PROJECT = re.compile(rb'"format":\s*"%s"' % FORMAT.encode())


@dataclass(frozen=True)
class Incoming:
    """A file's codebook, the ``question`` it is for, and the side chosen in each conflict."""

    name: str
    question: str
    codebook: Codebook
    sides: dict[str, Side] = field(default_factory=dict)

    def conflicts(self, now: Snapshot) -> list[Conflict]:
        return _conflicts(now, self.codebook)

    def outcome(self, keys: AnswerKeys, before: Codebook, after: Codebook) -> str:
        """What the import changed, for the reader."""
        if after == before:
            return f"Joining {self.name} changed nothing."
        numbers: dict[tuple[str, ...], int] = {}  # one for each set of codes given

        def given(book: Codebook) -> Ints:
            of_way = [numbers.setdefault(way.yes, len(numbers)) for way in book.decisions]
            of_row: Ints = np.array([*of_way, -1])[keys.find(book.decisions)]
            return of_row[keys.corpus.n_tokens > 0]

        was, now = given(before), given(after)
        said = (
            f"Joined {self.name}. New codes: {len(after.codes) - len(before.codes):,}. "
            f"Answers newly coded by hand: {((was < 0) & (now >= 0)).sum():,}. "
            f"Your answers with changed codes: {((was >= 0) & (was != now)).sum():,}."
        )
        if self.codebook.decisions and (keys.find(self.codebook.decisions) < 0).all():
            said += " None of the answers that it codes is in this text column."
        return said


def read_incoming(name: str, data: bytes, question: str) -> Incoming:
    if _PROJECT.search(data):
        project = parse_project(name, data)
        theirs = question if question in project.questions else project.text
        return Incoming(name, question, project.sections.get((CODEBOOK.name, theirs), Codebook()))
    return Incoming(name, question, Codebook.parse(name, data))


def joined(
    keys: AnswerKeys, ours: Codebook, theirs: Codebook, prefer: Preference = None
) -> tuple[Codebook, list[Conflict]]:
    """The two may have been coded under different id columns."""
    return merge(None, keys.rekeyed(ours), keys.rekeyed(theirs), prefer)


@derived
def _conflicts(now: Snapshot, theirs: Codebook) -> list[Conflict]:
    return joined(answer_keys(now), now.state.codebook, theirs)[1]
