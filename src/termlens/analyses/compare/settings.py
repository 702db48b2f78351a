"""What an explorer keeps about comparisons."""

from dataclasses import dataclass

from termlens.compare.shading import Shaded
from termlens.engine.sections import Section

MOST_SHADED, MOST_IN_BANNER = 200, 12


@dataclass(frozen=True)
class CompareSettings:
    shaded: tuple[Shaded, ...] = ()
    banner: tuple[str, ...] | None = None  # its columns; None follows the groups

    def __post_init__(self) -> None:
        if len(self.shaded) > MOST_SHADED:
            raise ValueError(f"At most {MOST_SHADED} periods can be shaded. Remove some.")
        if len(self.banner or ()) > MOST_IN_BANNER:
            raise ValueError(f"A banner table holds at most {MOST_IN_BANNER} columns. Remove one.")


COMPARE = Section("compare", CompareSettings)
