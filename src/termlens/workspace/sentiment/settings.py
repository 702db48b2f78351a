"""What an explorer keeps about sentiment."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SentimentSettings:
    pass
