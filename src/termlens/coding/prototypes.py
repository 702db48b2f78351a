"""What a proposed code carries, so that it finds its theme again in any answers."""

import base64
import math
from dataclasses import dataclass

import numpy as np

from termlens.core.arrays import Floats

LEAST_ANSWERS = 4  # behind a prototype, so that no one answer can be read back from it
PROBE = "A fixed sentence, whose vector tells one model from another."
SAME_MODEL = 0.95  # the cosine between two vectors of ``PROBE``
PROBE_LENGTH = 48


@dataclass(frozen=True, repr=False)
class Prototype:
    """A theme in the space of one sentence model. Vectors are stored as ``pack`` gives them.

    A passage is first mixed with its document, which has the share ``context``. Its score is then
    its product with ``weights``, plus ``bias``: near 1 in the theme and near 0 outside. It fits
    with a score of ``least_score`` and a cosine with ``centre`` of ``least_cosine``.
    """

    model: str
    fingerprint: str  # the model's, which is the same from the Hub, a folder or another library
    centre: str
    weights: str
    bias: float
    least_score: float
    least_cosine: float
    context: float = 0.0

    def __post_init__(self) -> None:
        numbers = self.bias, self.least_score, self.least_cosine, self.context
        vectors = [unpack(each) for each in (self.centre, self.weights, self.fingerprint)]
        if not (
            all(map(math.isfinite, numbers))
            and 0 <= self.context <= 1
            and len(vectors[0]) == len(vectors[1])
            and all(len(vector) and np.isfinite(vector).all() for vector in vectors)
        ):
            raise ValueError("A proposed code's theme is damaged. Propose the code again.")

    def __repr__(self) -> str:
        return f"<Prototype for {self.model}>"

    def suits(self, probe: Floats) -> bool:
        """Whether it was made with the model that gives this vector for ``PROBE``."""
        own, other = unpack(self.fingerprint), probe[:PROBE_LENGTH]
        if len(unpack(self.centre)) != len(probe) or len(own) != len(other):
            return False
        return bool(own @ other >= SAME_MODEL * np.linalg.norm(own) * np.linalg.norm(other))


def pack(vector: Floats) -> str:
    """Little-endian float16 in base 64."""
    return base64.b64encode(vector.astype("<f2").tobytes()).decode()


def unpack(packed: str) -> Floats:
    return np.frombuffer(base64.b64decode(packed), "<f2").astype(np.float32)
