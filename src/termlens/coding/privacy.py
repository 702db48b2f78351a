"""Keep any one answer's vector, which gives away much of its text, out of what is saved."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from termlens.coding.assignment import PERSON, Assignment
from termlens.coding.centres import statement
from termlens.coding.examples import find_marks
from termlens.coding.learned import Learned
from termlens.coding.prototypes import LEAST_ANSWERS
from termlens.coding.scoring import Scoring
from termlens.coding.space import Space
from termlens.core.arrays import Bools, Floats
from termlens.text.meaning.encoders import unit

TELLING = 0.8  # the cosine with an answer from which a direction says what that answer says
ALONE = 0.35  # by how much the next few answers fall short of it, if it speaks of no others


def without_lone_slopes(scoring: Scoring, assignment: Assignment, learned: Learned) -> Learned:
    """The regression for a code that one answer has is that answer, so its centre serves alone."""
    coder, space = learned.coder, scoring.space
    if space is None or coder is None or (scorer := coder.meaning) is None:
        return learned
    slopes = scorer.slopes * ~_lone(scoring, space, assignment)(scorer.slopes)[:, None]
    return replace(learned, coder=replace(coder, meaning=replace(scorer, slopes=slopes)))


def without_lone_centres(scoring: Scoring, assignment: Assignment, learned: Learned) -> Learned:
    """A code that was taught by an answer unlike all others goes back to its own words."""
    space, centres, coder = scoring.space, learned.centres, learned.coder
    if space is None or centres is None:
        return learned
    is_lone, frame = _lone(scoring, space, assignment), space.frame
    if not (lone := is_lone(centres.directions) | is_lone(centres.topics)).any():
        return learned
    directions, topics = centres.directions.copy(), centres.topics.copy()
    for at in np.flatnonzero(lone):
        code = assignment.codebook.codes[at]
        said = statement(code.name, code.description)
        own = unit(space.reading.encoder.encode([said])[0] - frame.centring * frame.mean)
        topics[at] = own * bool(said)
        directions[at] = topics[at] * np.linalg.norm(directions[at])
    before, centres = centres, replace(centres, directions=directions, topics=topics)
    if coder is not None and (scorer := coder.meaning) is not None:
        kept = centres
        if not scorer.centres.same_as(before):  # it has the codes of an earlier table
            changed = np.flatnonzero(np.append(lone, False)[learned.columns])
            kept = scorer.centres.with_rows(
                scorer.columns[changed], centres, learned.columns[changed]
            )
        coder = replace(coder, meaning=replace(scorer, centres=kept))
    return replace(learned, centres=centres, coder=coder)


def _lone(scoring: Scoring, space: Space, assignment: Assignment) -> Callable[[Floats], Bools]:
    """Tells which directions point at one example, or at one of a code's few hand-coded answers."""
    reading, frame, matrix = space.reading, space.frame, assignment.matrix
    marks, at = find_marks(assignment.codebook, scoring.keys), np.flatnonzero(matrix.data == PERSON)
    cells = np.searchsorted(matrix.indptr, at, "right"), reading.first_rows[matrix.indices[at]]
    codes, rows = np.unique(np.stack(cells), axis=1)
    answers = reading.document_vectors(rows[np.bincount(codes)[codes] < LEAST_ANSWERS])
    examples = unit(reading.in_context(marks.passages[marks.applies], frame.context))
    taught = unit(np.vstack([answers, examples]) - frame.mean)

    def is_lone(directions: Floats) -> Bools:
        closest = (unit(directions) @ taught.T).max(axis=1, initial=0)
        lone: Bools = closest > TELLING
        others = unit(directions[lone]) @ space.centred.T
        lone[lone] = (others > closest[lone, None] - ALONE).sum(axis=1) < LEAST_ANSWERS
        return lone

    return is_lone
