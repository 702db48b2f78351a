"""What an explorer keeps about drivers."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from termlens.analyses.drivers.themes import Themes
from termlens.core.inputs import check_choice, check_count
from termlens.drivers.model import Findings
from termlens.drivers.settings import HOLDOUT, FitSettings, Method, Tuning
from termlens.text.rules import Weighting

Source = Literal["sentiment", "categories", "codes", "topics", "clusters"]

MOST_TERMS = 20_000
MOST_TRIED = 8


@dataclass(frozen=True)
class Recipe:
    """One way to fit the outcome. ``validation`` names a column that marks the held-out rows."""

    method: Method = "elastic_net"
    tuning: Tuning = "aicc"
    holdout: float = HOLDOUT
    validation: str | None = None
    words: bool = True
    max_terms: int = 1000
    weighting: Weighting = "binary"
    predictors: tuple[Source, ...] = ()
    control_by: bool = True
    controls: tuple[str, ...] = ()
    length: bool = False

    def __post_init__(self) -> None:
        FitSettings((), self.method, self.tuning, self.holdout, self.words, self.length)
        check_count("max_terms", self.max_terms, 1, MOST_TERMS)
        for source in self.predictors:
            check_choice("predictors", source, get_args(Source))
        object.__setattr__(self, "predictors", tuple(sorted(set(self.predictors))))
        object.__setattr__(self, "controls", tuple(sorted(set(self.controls))))


@dataclass(frozen=True)
class Target:
    """The ``levels`` that count as yes. They apply only while ``outcome`` is the outcome."""

    outcome: str
    levels: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class KeptDrivers:
    """A fit to one ``question``, with any ``themes`` that were among its predictors."""

    findings: Findings
    recipe: Recipe
    levels: tuple[str, ...]
    question: str
    themes: Themes | None = None
    held_out_score: float | None = None
    of_selection: bool = False


@dataclass(frozen=True)
class DriversSettings:
    """``tried`` lists the recipes used so far, oldest first, once there has been a second."""

    recipe: Recipe = field(default_factory=Recipe)
    tried: tuple[Recipe, ...] = ()
    target: Target | None = None
    kept: KeptDrivers | None = None

    @property
    def recipes(self) -> tuple[Recipe, ...]:
        return tuple(dict.fromkeys([*self.tried, self.recipe]))[-MOST_TRIED:]
