"""What an explorer keeps about drivers."""

from dataclasses import dataclass, field

from termlens.core.inputs import check_count
from termlens.drivers.model import Findings
from termlens.drivers.settings import HOLDOUT, FitSettings, Method, Tuning
from termlens.engine.sections import Section
from termlens.engine.stored import Stored
from termlens.engine.variables import Encoder
from termlens.text.rules import Weighting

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
    predictors: tuple[str, ...] = ()
    control_by: bool = True
    controls: tuple[str, ...] = ()
    length: bool = False
    as_groups: tuple[str, ...] = ()  # controls whose numbers or dates are taken as categories

    @property
    def candidates(self) -> tuple[bool, tuple[str, ...]]:
        return self.words, self.predictors

    def __post_init__(self) -> None:
        FitSettings((), self.method, self.tuning, self.holdout, self.words, self.length)
        check_count("max_terms", self.max_terms, 1, MOST_TERMS)
        object.__setattr__(self, "predictors", tuple(sorted(set(self.predictors))))
        object.__setattr__(self, "controls", tuple(sorted(set(self.controls))))


@dataclass(frozen=True)
class Target:
    """The ``levels`` that count as yes. They apply only while ``outcome`` is the outcome."""

    outcome: str
    levels: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class StoredDrivers(Stored):
    """``encoders`` give the predictors that were learned from the rows, by their keys."""

    KIND = "drivers"
    findings: Findings
    recipe: Recipe
    levels: tuple[str, ...]
    encoders: dict[str, Encoder] = field(default_factory=dict)
    held_out_score: float | None = None


@dataclass(frozen=True)
class DriversSettings:
    """``tried`` lists the recipes used so far, oldest first, once there has been a second.

    With ``prefer_codes``, any codes are the candidates, until the user chooses others.
    """

    recipe: Recipe = field(default_factory=Recipe)
    tried: tuple[Recipe, ...] = ()
    target: Target | None = None
    prefer_codes: bool = True


SETTINGS = Section("drivers", DriversSettings, per_question=True)
