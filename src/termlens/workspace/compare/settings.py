"""What an explorer keeps about compare."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CompareSettings:
    pass
