"""What was learned of the codes by meaning, as a project keeps it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from termlens.coding.codeframe import Code, Codeframe
from termlens.coding.learned import Learned
from termlens.core.arrays import Bools, Ints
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
        taught = self.learned.taught
        return len(codes) == len(self.definitions) and all(
            _means(code, name, digest, taught)
            for code, name, digest in zip(codes, self.learned.names, self.definitions, strict=True)
        )

    def heirs(self, codebook: Codeframe, later_names: Mapping[str, str]) -> tuple[Ints, Bools]:
        """Each code's place in an edited codebook, or -1, and whether its meaning is the same."""
        places, taught = {name: at for at, name in enumerate(codebook.names)}, self.learned.taught
        names = self.learned.names
        heirs = [places.get(name, places.get(later_names.get(name, ""), -1)) for name in names]
        same = [
            heirs.count(at) == 1 and at >= 0 and _means(codebook.codes[at], name, digest, taught)
            for at, name, digest in zip(heirs, names, self.definitions, strict=True)
        ]
        return np.array(heirs, np.intp), np.array(same, bool)

    def named(self, names: tuple[str, ...]) -> Learned:
        learned, coder = self.learned, self.learned.coder
        if names == learned.names:
            return learned
        new_name = dict(zip(learned.names, names, strict=True))
        if coder is not None and not learned.heirs:
            coder = coder.named(tuple(new_name[name] for name in coder.names))
        return replace(learned, names=names, coder=coder)


def needs_learning(codebook: Codeframe) -> bool:
    """Codes that have only rules go by those alone, until answers are coded by hand."""
    return bool(codebook.decisions) or any(
        not code.rule.strip() or code.description or code.prototypes or code.examples
        for code in codebook.codes
    )


def _means(code: Code, name: str, definition: str, taught: set[str]) -> bool:
    """A new name makes another code only where the name was all that said what it is."""
    says_more = name in taught or code.description or code.prototypes or code.rule
    return _definition(code) == definition and bool(name == code.name or says_more)


def _definition(code: Code) -> str:
    return digest_of(code.description, [each.centre for each in code.prototypes])
