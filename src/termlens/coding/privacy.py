"""Keep any one answer's vector, which gives away much of its text, out of what is saved."""

from dataclasses import replace

import numpy as np

from termlens.coding.assignment import PERSON, Assignment
from termlens.coding.centres import statement
from termlens.coding.examples import find_marks
from termlens.coding.learned import Learned, Scoring
from termlens.coding.prototypes import LEAST_ANSWERS
from termlens.core.arrays import Bools, Floats
from termlens.text.meaning.encoders import unit

TELLING = 0.7  # the cosine with an answer from which a direction says what that answer says
ALONE = 0.3  # by how much the next few answers fall short of it, if it speaks of no others


def without_lone_answers(scoring: Scoring, assignment: Assignment, learned: Learned) -> Learned:
    """A code that was taught by a few answers unlike all others goes back to its own words."""
    space, centres, frame, coder = scoring.space, learned.centres, learned.frame, learned.coder
    if space is None or centres is None or frame is None:
        return learned
    codes, reading = assignment.codebook.codes, space.reading
    marks, cells = find_marks(assignment.codebook, scoring.keys), assignment.matrix.tocoo()
    by_hand = cells.data == PERSON
    given = np.unique(
        np.stack([cells.col[by_hand], reading.first_rows[cells.row[by_hand]]]), axis=1
    )
    few = np.bincount(given[0], minlength=len(codes))[given[0]] < LEAST_ANSWERS
    if not few.any() and not marks.applies.any():
        return learned
    examples = reading.in_context(marks.passages[marks.applies], frame.context)
    taught = unit(np.vstack([reading.document_vectors(given[1][few]), unit(examples)]) - frame.mean)

    def is_lone(rows: Floats) -> Bools:
        closest = (unit(rows) @ taught.T).max(axis=1)
        lone: Bools = closest > TELLING
        others = unit(rows[lone]) @ space.centred.T
        lone[lone] = (others > closest[lone, None] - ALONE).sum(axis=1) < LEAST_ANSWERS
        return lone

    directions, topics = centres.directions.copy(), centres.topics.copy()
    for at in np.flatnonzero(is_lone(directions) | is_lone(topics)):
        said = statement(codes[at].name, codes[at].description)
        own = unit(reading.encoder.encode([said])[0] - frame.centring * frame.mean) * bool(said)
        directions[at], topics[at] = own * np.linalg.norm(directions[at]), own
    centres = replace(centres, directions=directions, topics=topics)
    if coder is not None and (scorer := coder.meaning) is not None:
        slopes = scorer.slopes * ~is_lone(scorer.slopes)[:, None]
        coder = replace(coder, meaning=replace(scorer, centres=centres, slopes=slopes))
    return replace(learned, centres=centres, coder=coder)
