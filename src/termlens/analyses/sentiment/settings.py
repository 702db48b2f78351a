"""What an explorer keeps about sentiment."""

from dataclasses import dataclass, field
from typing import Literal

from termlens.engine.sections import Section


@dataclass(frozen=True)
class SentimentSettings:
    """``groups`` name features made of several terms, and ``columns`` are the features to export.

    ``dismissed`` holds suggested terms that were turned down.
    """

    rules: Literal["context", "basic"] = "context"
    aggregate: Literal["mean", "minmax"] = "mean"
    groups: dict[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    columns: tuple[str, ...] = ()
    category_measure: Literal["count", "proportion"] = "count"
    dismissed: tuple[str, ...] = ()


SENTIMENT = Section("sentiment", SentimentSettings)
