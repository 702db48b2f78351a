"""What was learned of the codes by meaning, as a project keeps it."""

from dataclasses import dataclass, replace

from termlens.coding.codeframe import Code, Codeframe
from termlens.coding.learned import Learned
from termlens.engine.digest import digest_of
from termlens.engine.stored import Stored


@dataclass(frozen=True, eq=False)
class StoredCodes(Stored):
    """``definitions`` has a digest of each code's description and themes, as they were."""

    KIND = "codes"
    learned: Learned
    definitions: tuple[str, ...]

    def __post_init__(self) -> None:
        if self.learned.frame is None or len(self.definitions) != len(self.learned.names):
            raise ValueError("What was learned of the codes is damaged.")

    @staticmethod
    def of(learned: Learned, codebook: Codeframe) -> "StoredCodes":
        return StoredCodes(learned, tuple(map(_definition, codebook.codes)))

    def is_for(self, codes: tuple[Code, ...]) -> bool:
        """A new name makes another code only where the name was all that said what it is."""
        learned = self.learned
        taught = set(learned.coder.names if learned.coder else ())
        return tuple(map(_definition, codes)) == self.definitions and all(
            name == code.name or name in taught or code.description or code.prototypes or code.rule
            for name, code in zip(learned.names, codes, strict=True)
        )

    def named(self, names: tuple[str, ...]) -> Learned:
        learned, coder = self.learned, self.learned.coder
        if names == learned.names:
            return learned
        new_name = dict(zip(learned.names, names, strict=True))
        coder = coder and coder.named(tuple(new_name[name] for name in coder.names))
        return replace(learned, names=names, coder=coder)


def needs_learning(codebook: Codeframe) -> bool:
    """Codes that have only rules go by those alone, until answers are coded by hand."""
    return bool(codebook.decisions) or any(
        not code.rule.strip() or code.description or code.prototypes or code.examples
        for code in codebook.codes
    )


def _definition(code: Code) -> str:
    return digest_of(code.description, [each.centre for each in code.prototypes])
