"""What a model was fitted on, and how the screen says so."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass

from termlens import __version__
from termlens.core.wording import counted, listed
from termlens.engine.cache import Snapshot
from termlens.engine.digest import digest_of, table_digest

RELEASE: str = f"termlens {__version__}"


@dataclass(frozen=True)
class Basis:
    """``table`` is a digest, and ``source`` the table's file if it is known.

    ``selection`` is in words, and empty for all rows. ``settings`` has a digest of each other
    input, under the name that the screen gives it.
    """

    table: str = ""
    source: str = ""
    documents: int = 0
    selection: str = ""
    settings: dict[str, str] = field(default_factory=dict)
    release: str = RELEASE

    @staticmethod
    def of(
        now: Snapshot,
        documents: int,
        settings: Mapping[str, object],
        selection: str = "",
    ) -> "Basis":
        table = now.state.table
        digests = {name: _digest(value) for name, value in settings.items()}
        return Basis(table_digest(table), table.name, documents, selection, digests)

    def is_of(self, now: Snapshot) -> bool:
        """A fit that did not record its table is not said to be of another."""
        return self.table in ("", table_digest(now.state.table))

    def described(self, now: Snapshot, noun: str = "document") -> str:
        """Such as "3,822 documents (airline: United) of jan.csv"."""
        words = counted(self.documents, noun) + f" ({self.selection})" * bool(self.selection)
        if self.is_of(now):
            return words
        same_name = self.source in ("", now.state.table.name)
        return f"{words} of {'an earlier table' if same_name else self.source}"

    def changes(self, now: Snapshot, settings: Mapping[str, object]) -> str | None:
        """A sentence on what is no longer as it was at the fit."""
        changed = ["the table"] * (not self.is_of(now)) + [
            name
            for name, value in settings.items()
            if self.settings.get(name) not in (None, _digest(value))
        ]
        return f"Changed since: {listed(changed)}." if changed else None


def _digest(value: object) -> str:
    """Of settings, only those that are set count, so that a release may add others."""
    if is_dataclass(value) and not isinstance(value, type):
        default = type(value)()
        pairs = [(each.name, getattr(value, each.name)) for each in fields(value)]
        value = [pair for pair in pairs if repr(pair[1]) != repr(getattr(default, pair[0]))]
    return digest_of(value)
