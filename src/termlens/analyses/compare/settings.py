"""What an explorer keeps about comparisons."""

from dataclasses import dataclass

from termlens.compare.shading import Shaded
from termlens.engine.sections import Section

MOST_SHADED = 200


@dataclass(frozen=True)
class CompareSettings:
    shaded: tuple[Shaded, ...] = ()

    def __post_init__(self) -> None:
        if len(self.shaded) > MOST_SHADED:
            raise ValueError(f"At most {MOST_SHADED} periods can be shaded. Remove some.")


COMPARE = Section("compare", CompareSettings)
