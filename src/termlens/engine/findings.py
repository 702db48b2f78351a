"""What an analysis offers the Overview: sentences that could be findings, with their evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from scipy import sparse

from termlens.core.arrays import Bools, Ints
from termlens.core.matrices import presence
from termlens.engine.filters import Filter
from termlens.engine.variables import Items

Kind = Literal["size", "sentiment", "group", "change", "driver", "template"]

SHARES = ".1%"


@dataclass(frozen=True, eq=False)
class Subject:
    """The themes that findings are about, under their variable's ``key``, and the documents."""

    key: str
    themes: Items
    rows: Bools

    def present(self, some: Ints) -> sparse.csr_array:
        """Rows by some of the themes, as 0 and 1."""
        return presence(self.themes.matrix[:, some])


@dataclass(frozen=True, eq=False)
class Bars:
    """The figures behind a finding. The bar named ``marked`` is the one that it speaks of."""

    title: str
    values: Mapping[str, float]
    marked: str
    style: str = SHARES  # a format that Python and Plotly read alike


@dataclass(frozen=True, eq=False)
class Finding:
    """``filters`` list its documents, by the part that each plays, such as "item" or "group".

    ``logworth`` is None for a plain fact. ``brief`` is its entry in its theme's row, and ``panel``
    shows it under ``options``. A ``sign`` says that a quote must be positive, or negative.
    """

    kind: Kind
    sentence: str
    filters: Mapping[str, Filter]
    bars: Bars
    panel: str
    options: Mapping[str, str | None] = field(default_factory=dict)
    logworth: float | None = None
    theme: str | None = None
    brief: str = ""
    sign: float = 0

    @property
    def key(self) -> str:
        about = [self.theme] * (self.logworth is not None) + [self.brief] * (self.kind == "driver")
        return ": ".join(map(str, [self.kind, *about]))


@dataclass(frozen=True, eq=False)
class Search:
    """The candidates that some tests gave. All ``tests`` count toward the false discovery rate."""

    candidates: Sequence[Finding]
    tests: int = 0
