"""What an explorer keeps about coding, besides the codebook."""

from dataclasses import dataclass, field, replace

from termlens.coding.coder import MODELS, Coder, check_accuracy
from termlens.core.inputs import check_choice
from termlens.engine.basis import Basis
from termlens.engine.sections import Section


@dataclass(frozen=True)
class Tested:
    """The keys of the answers in one cell of a coder's confusion table."""

    row: int
    column: int
    answers: tuple[str, ...]


@dataclass(frozen=True)
class CodingSettings:
    """``coder`` is the last one trained, and ``tested`` holds the answers behind its figures.

    It codes answers only once it is ``accepted``, and then only those on which it reaches
    ``accuracy``. ``from_rules`` says that it learned from rules' answers as well as people's.
    ``combined`` leads from a code of the coder's to the code that it has since become part of.
    """

    model: str = "auto"
    accuracy: float = 0.9
    coder: Coder | None = None
    basis: Basis | None = None
    tested: tuple[Tested, ...] = ()
    from_rules: bool = False
    accepted: bool = False
    combined: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_choice("model", self.model, MODELS)
        check_accuracy(self.accuracy)

    def renamed(self, name: str, new_name: str) -> "CodingSettings":
        if self.coder is None or name == new_name:
            return self
        coder = self.coder.renamed(name, new_name)
        return replace(self, coder=coder, combined=self._leading_to(name, new_name))

    def combining(self, name: str, into: str) -> "CodingSettings":
        """The coder goes on telling the two apart, and both count as ``into``."""
        if self.coder is None or name == into:
            return self
        part = f"{into} ({name})"  # frees the old name for another code
        combined = self._leading_to(name, into) | {part: into}
        return replace(self, coder=self.coder.renamed(name, part), combined=combined)

    def _leading_to(self, name: str, new_name: str) -> dict[str, str]:
        return {part: new_name if now == name else now for part, now in self.combined.items()}


CODING = Section("coding", CodingSettings, per_question=True)
