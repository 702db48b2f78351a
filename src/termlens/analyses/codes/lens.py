"""The codes shown under each answer while the Codes panel is open."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from termlens.analyses.codes import results
from termlens.analyses.codes.agreement import coding_of
from termlens.analyses.codes.evidence import reasons
from termlens.analyses.codes.filters import Disagrees, HasCode, listed
from termlens.analyses.codes.messages import AnswerCodes, GivenCode
from termlens.coding.assignment import MODEL, PERSON, SOURCES
from termlens.coding.scoring import Scoring
from termlens.core.arrays import Ints
from termlens.engine.cache import Snapshot
from termlens.engine.filters import Lens


@dataclass(frozen=True)
class CodingLens(Lens):
    """Each answer's codes with their sources, and the coder's suggestion while it has none.

    In a list of disagreements, also what each of the two codings gave it. ``scoring`` makes it
    another lens once the text has been read for meaning, so that the documents are drawn again.
    """

    name: ClassVar[str] = "codes"
    scoring: Scoring | None = None

    def details(self, now: Snapshot, rows: Ints) -> list[AnswerCodes]:
        found, names = results.at_hand(now), now.state.codebook.names
        coded, why = found.assignment, reasons(now, found, rows)
        guessed, shown = results.guesses(now), listed(now)
        by_coder = results.before_meaning(now, now.state.codebook).matrix
        compared = (shown.first, shown.second) if isinstance(shown, Disagrees) else ()
        codings = [(name or "The codes here", coding_of(now, name)) for name in compared]

        def given(row: int, code: np.intp, source: int) -> GivenCode:
            plain: GivenCode = {"name": names[code], "source": SOURCES[source]}
            reason = why.get((row, names[code]))
            by_meaning = source == MODEL and not by_coder[row, code]
            return plain | {"reason": reason} if reason and by_meaning else plain

        return [
            {
                "names": names,
                "multiple": coded.codebook.multiple,
                "codes": [given(row, code, sources[code]) for code in np.flatnonzero(sources)],
                "codings": [{"by": by, "codes": each.of(row)} for by, each in codings],
                "suggested": results.suggested(now, row),
                "confidence": guessed.confidence[row] if guessed else None,
                "dismissed": coded.source[row] == PERSON and not sources.any(),
                "decided": coded.decided[row] >= 0,
                "meaning": results.has_meaning(now),
                "listed": shown.name if isinstance(shown, HasCode) else None,
            }
            for row, sources in zip(rows.tolist(), coded.matrix[rows].toarray(), strict=True)
        ]
