"""What an explorer keeps about coding, besides the codebook."""

from dataclasses import dataclass, field, replace

from termlens.coding.codebook import Codebook
from termlens.coding.coder import MODELS, Coder, check_accuracy
from termlens.coding.lineage import successors
from termlens.core.inputs import check_choice
from termlens.engine.basis import Basis
from termlens.engine.merging import Merge, alike
from termlens.engine.sections import Section
from termlens.engine.state import CODEBOOK


@dataclass(frozen=True)
class ConfusionCell:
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
    ``later_names`` leads from any name that a code has had, for what was learned by meaning.
    """

    model: str = "auto"
    accuracy: float = 0.9
    coder: Coder | None = None
    basis: Basis | None = None
    tested: tuple[ConfusionCell, ...] = ()
    from_rules: bool = False
    accepted: bool = False
    combined: dict[str, str] = field(default_factory=dict)
    later_names: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_choice("model", self.model, MODELS)
        check_accuracy(self.accuracy)

    def renamed(self, name: str, new_name: str) -> "CodingSettings":
        return self._moved(name, new_name, new_name)

    def combining(self, name: str, into: str) -> "CodingSettings":
        """The coder goes on telling the two apart, and both count as ``into``."""
        return self._moved(name, into, f"{into} ({name})")  # frees the old name for another code

    def following(self, before: Codebook, after: Codebook) -> "CodingSettings":
        """With the codes renamed and combined as they were between two codebooks."""
        settings, taken = self, set(before.names)
        for name, now in successors(before, after).items():
            if now is not None and now != name:
                settings = (settings.combining if now in taken else settings.renamed)(name, now)
                taken.add(now)
        return settings

    def _moved(self, name: str, new_name: str, in_coder: str) -> "CodingSettings":
        if name == new_name:
            return self

        def led(names: dict[str, str], added: str) -> dict[str, str]:
            moved = {old: new_name if now == name else now for old, now in names.items()}
            return {old: now for old, now in (moved | {added: new_name}).items() if old != now}

        settings = replace(self, later_names=led(self.later_names, name))
        if self.coder is None:
            return settings
        coder = self.coder.renamed(name, in_coder)
        return replace(settings, coder=coder, combined=led(self.combined, in_coder))


def _merged(merge: Merge, *sides: CodingSettings) -> CodingSettings:
    """A coder goes with its own figures, and with the decision to accept it."""
    later_names = sides[2].later_names | sides[1].later_names
    base, ours, theirs = (replace(side, later_names=later_names) for side in sides)
    if alike(ours.coder, theirs.coder):
        return merge(base, ours, theirs)
    if alike(base.coder, ours.coder) or alike(base.coder, theirs.coder):
        trained = ours if alike(base.coder, theirs.coder) else theirs
    else:
        trained = merge.at("coder").choose(ours, theirs, ("Trained here", "Trained there"))
    chosen = {
        name: merge.setting(name)(*(getattr(side, name) for side in sides))
        for name in ("model", "accuracy")
    }
    return replace(trained, **chosen)


CODING = Section(
    "coding",
    CodingSettings,
    per_question=True,
    merge=_merged,
    follows=(CODEBOOK, CodingSettings.following),
)
