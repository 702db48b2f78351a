"""The copies of one template, the rows that repeat, and each of them once."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from termlens.analyses.templates.results import templates
from termlens.core.arrays import Bools, Floats, Ints
from termlens.engine.basics import repeats
from termlens.engine.cache import Snapshot
from termlens.engine.filters import Filter, Highlights
from termlens.engine.repeated_rows import identical_rows, shared_ids
from termlens.text.template_wording import aligned, runs_of

TEMPLATE, ONCE = "template", "counted once"


def later_copies(numbers: Ints) -> Bools:
    """Each row that has the number of an earlier one; -1 is no number."""
    later: Bools = (numbers >= 0) & pd.Index(numbers).duplicated()
    return later


@dataclass(frozen=True)
class InTemplate(Filter):
    """It marks the words in which each copy departs from the most typical one."""

    SLOT = TEMPLATE
    LABEL = "Template {number}"
    number: int

    def applies(self, now: Snapshot) -> bool:
        return 1 <= self.number <= len(templates(now))

    def mask(self, now: Snapshot) -> Bools:
        mask: Bools = templates(now).members == self.number - 1
        return mask

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights | None:
        found, runs = templates(now), []
        for row in rows[found.members[rows] == self.number - 1].tolist():
            matched = aligned(found.corpus, int(found.originals[self.number - 1]), row)[1]
            runs.append(np.array(runs_of(~matched)) + found.corpus.offsets[row])
        return Highlights(*np.hstack(runs)) if runs else None


@dataclass(frozen=True)
class Repeated(Filter):
    """Rows that repeat, side by side."""

    SLOT = TEMPLATE
    LABEL = "Repeated {what}"
    what: Literal["rows", "ids"]

    def mask(self, now: Snapshot) -> Bools:
        return self.rank(now) >= 0

    def rank(self, now: Snapshot) -> Floats:
        return (identical_rows if self.what == "rows" else shared_ids)(now).astype(float)


@dataclass(frozen=True)
class CountedOnce(Filter):
    """Leaves out each later copy of a whole row, and with ``templates``, of a template too."""

    SLOT = ONCE
    templates: bool = True

    @property
    def label(self) -> str:
        return "Each template once" if self.templates else "Each repeated row once"

    def mask(self, now: Snapshot) -> Bools:
        later = later_copies(identical_rows(now))
        if self.templates and (numbers := repeats(now).templates) is not None:
            later |= later_copies(numbers)
        return ~later
