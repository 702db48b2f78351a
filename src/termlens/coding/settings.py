"""What an explorer keeps about coding, besides the codebook."""

from dataclasses import dataclass

from termlens.coding.coder import MODELS, Coder, check_accuracy
from termlens.core.inputs import check_choice


@dataclass(frozen=True)
class Tested:
    """The keys of the answers in one cell of a coder's confusion table."""

    row: int
    column: int
    answers: tuple[str, ...]


@dataclass(frozen=True)
class CodingSettings:
    """``coder`` is the last one trained, and ``tested`` holds the answers behind its figures.

    It codes answers only once it is ``accepted``, and then only those on which it reaches
    ``accuracy``. ``from_rules`` says that it learned from rules' answers as well as people's.
    """

    model: str = "auto"
    accuracy: float = 0.9
    coder: Coder | None = None
    tested: tuple[Tested, ...] = ()
    from_rules: bool = False
    accepted: bool = False

    def __post_init__(self) -> None:
        check_choice("model", self.model, MODELS)
        check_accuracy(self.accuracy)
