"""The choices that decide how terms are selected."""

from dataclasses import dataclass
from numbers import Real
from typing import Literal, get_args

from termlens.core.inputs import check_choice, check_count

Method = Literal["elastic_net", "adaptive", "lasso", "ridge", "stepwise"]
Tuning = Literal["aicc", "bic", "cv", "cv_1se", "holdout"]

ALPHA = 0.99
HOLDOUT = 0.25

METHOD_NAMES: dict[Method, str] = {
    "elastic_net": "Elastic net",
    "adaptive": "Adaptive elastic net",
    "lasso": "Lasso",
    "ridge": "Ridge",
    "stepwise": "Stepwise",
}
TUNING_NAMES: dict[Tuning, str] = {
    "aicc": "AICc",
    "bic": "BIC",
    "cv": "Cross-validation",
    "cv_1se": "Cross-validation, one standard error",
    "holdout": "Holdout",
}


@dataclass(frozen=True)
class FitSettings:
    """How to fit. ``target`` lists the levels that count as yes, or holds one band of a rating."""

    target: tuple[str, ...] = ()
    method: Method = "elastic_net"
    tuning: Tuning = "aicc"
    holdout: float = HOLDOUT
    words: bool = True
    length: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("method", self.method, get_args(Method))
        check_choice("tuning", self.tuning, get_args(Tuning))
        check_choice("words", self.words, [True, False])
        check_choice("length", self.length, [True, False])
        check_count("seed", self.seed, 0)
        if not isinstance(self.holdout, Real) or not 0 < self.holdout < 1:
            raise ValueError(
                f"holdout is {self.holdout!r:.80}; give a share between 0 and 1, such as 0.25, "
                "or a column that marks the validation rows."
            )
