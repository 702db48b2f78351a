"""The choices that decide which topics are found."""

from dataclasses import dataclass
from typing import Literal

from termlens.core.inputs import check_choice, check_count

Items = Literal["documents", "terms"]
Measure = Literal["count", "pmi", "npmi", "dice", "log_likelihood"]

WIDEST_WINDOW = 100


@dataclass(frozen=True)
class TopicOptions:
    """The arguments of ``find_topics``, checked."""

    n: int = 10
    center: bool = True
    scale: bool = False
    rotate: bool = True
    balance: bool = True

    def __post_init__(self) -> None:
        check_count("n", self.n)
        for name in ("center", "scale", "rotate", "balance"):
            check_choice(name, getattr(self, name), (True, False))
