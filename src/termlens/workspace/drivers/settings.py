"""What an explorer keeps about drivers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DriversSettings:
    pass
