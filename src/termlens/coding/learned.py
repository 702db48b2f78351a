"""What was learned of a codebook, as plain data."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from termlens.coding.centres import Centres
from termlens.coding.coder import Coder
from termlens.coding.space import Frame
from termlens.core.arrays import Floats, Ints
from termlens.core.wording import counted

ENOUGH_TO_MEASURE = 20  # hand-coded answers


@dataclass(frozen=True, eq=False, repr=False)
class Learned:
    """What ``Codebook.learn`` found. With it, each answer is coded on its own.

    Attributes
    ----------
    names : tuple of str
        The codes, in order.
    coder : Coder or None
        Trained on the hand codes, once there are enough, with their cross-validated figures.
    trust : float
        The coder's share in each chance: 1 if the hand-coded answers are like the rest.
    frame, centres, allowed, by_theme, heirs
        Internal.

    Examples
    --------
    >>> import re
    >>> from termlens import Codebook
    >>> class Model:  # stands in for a sentence model
    ...     def encode(self, texts):
    ...         themes = ["late|slow|wait|delay", "rude|staff|manners"]
    ...         return [[0.1 + len(re.findall(t, s.lower())) for t in themes] for s in texts]
    >>> codebook = Codebook(["Delay", "Rude staff"])
    >>> answers = ["A long wait", "No manners", "So slow"]
    >>> codebook.learn(answers, meaning=Model()).names
    ('Delay', 'Rude staff')
    """

    names: tuple[str, ...]
    frame: Frame | None
    centres: Centres | None
    coder: Coder | None
    trust: float
    allowed: Floats  # how much of its chance a code keeps if the coder does not know it
    by_theme: Floats  # the share of a proposed code's theme in its chance
    # If the codes were edited since the coder learned them: the place of each of its own, or -1.
    heirs: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        shape = (len(self.names), *(() if self.frame is None else self.frame.mean.shape))
        if (
            not self.allowed.shape == self.by_theme.shape == shape[:1]
            or (shape[:1] if self.centres is None else self.centres.topics.shape) != shape
            or len(self.columns) != len(self.coder.names if self.coder else ())
            or not all(-1 <= place < len(self.names) for place in self.heirs)
        ):
            raise ValueError("What was learned of the codes is damaged. Learn them again.")

    def __repr__(self) -> str:
        return f"<Learned: {counted(len(self.names), 'code')}. {self.note}>"

    @property
    def columns(self) -> Ints:
        """Internal: the place in ``names`` of each of the coder's codes; -1 if deleted."""
        own = self.coder.names if self.coder else ()
        return np.array(
            self.heirs or [self.names.index(n) for n in own if n in self.names], np.intp
        )

    @property
    def taught(self) -> set[str]:
        """Internal: the codes that the coder speaks for."""
        return {self.names[place] for place in self.columns.tolist() if place >= 0}

    @property
    def accuracy(self) -> float | None:
        """The share of the hand-coded answers that the model got right without seeing them.

        Returns
        -------
        float or None
            None until 20 are coded by hand, or if those are unlike the other answers.

        Examples
        --------
        >>> import re
        >>> from termlens import Codebook
        >>> class Model:  # stands in for a sentence model
        ...     def encode(self, texts):
        ...         themes = ["late|slow|wait|delay", "rude|staff|manners"]
        ...         return [[0.1 + len(re.findall(t, s.lower())) for t in themes] for s in texts]
        >>> answers = ["A long wait", "So slow", "No manners", "Rude driver"] * 6
        >>> codes = ["Delay", "Delay", "Staff", "Staff"] * 6
        >>> codebook = Codebook().with_decisions(answers, codes, ids=range(24))
        >>> learned = codebook.learn(answers, ids=range(24), meaning=Model())
        >>> learned.accuracy
        1.0
        """
        return self.coder.accuracy if self._is_tested and self.coder else None

    @property
    def _is_tested(self) -> bool:
        return bool(self.coder and self.coder.n_answers >= ENOUGH_TO_MEASURE and self.trust > 0.5)

    @property
    def note(self) -> str:
        """The accuracy, as a sentence for a reader.

        Returns
        -------
        str
            It says so if the accuracy is unmeasured.

        Examples
        --------
        >>> import re
        >>> from termlens import Codebook
        >>> class Model:  # stands in for a sentence model
        ...     def encode(self, texts):
        ...         themes = ["late|slow|wait|delay", "rude|staff|manners"]
        ...         return [[0.1 + len(re.findall(t, s.lower())) for t in themes] for s in texts]
        >>> codebook = Codebook(["Delay", "Rude staff"])
        >>> answers = ["A long wait", "No manners", "So slow"]
        >>> codebook.learn(answers, meaning=Model()).note
        'Accuracy is unmeasured. Code 20 or more random answers by hand to measure it.'
        """
        if self.coder is None or self.accuracy is None:
            return "Accuracy is unmeasured. Code 20 or more random answers by hand to measure it."
        return (
            f"{self.accuracy:.0%} right on {self.coder.n_answers:,} hand-coded answers, "
            "each tested unseen."
        )
