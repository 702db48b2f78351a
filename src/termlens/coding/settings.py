"""What an explorer keeps about coding, besides the codebook."""

from dataclasses import dataclass

from termlens.coding.coder import MODELS, Coder, check_accuracy
from termlens.core.inputs import check_choice


@dataclass(frozen=True)
class CodingSettings:
    """``coder`` is the last one trained. It codes answers only once it is ``accepted``, and then
    only those on which it reaches ``accuracy``."""

    model: str = "auto"
    accuracy: float = 0.9
    coder: Coder | None = None
    accepted: bool = False

    def __post_init__(self) -> None:
        check_choice("model", self.model, MODELS)
        check_accuracy(self.accuracy)
