"""What an explorer keeps about topics."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TopicsSettings:
    pass
