"""What a user may settle about reading a file, and what the reader found for itself."""

import codecs
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from termlens.tables.suffixes import DELIMITED, EXCEL, PARQUET

MAX_SKIPPED_ROWS = 100
MAX_HEADER_ROWS = 10


@dataclass(frozen=True)
class Choices:
    """The arguments of ``read_table``. Each that is None is found from the file."""

    sheet: str | int | None = None
    encoding: str | None = None
    skip_rows: int | None = None
    header_rows: int | None = None
    text: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name, most in (("skip_rows", MAX_SKIPPED_ROWS), ("header_rows", MAX_HEADER_ROWS)):
            count = getattr(self, name)
            is_whole = isinstance(count, Integral) and not isinstance(count, bool)
            if count is not None and not (is_whole and 0 <= count <= most):
                raise ValueError(f"{name} is {count!r:.80}; give a whole number from 0 to {most}.")
        if self.encoding is not None:
            try:
                b"a".decode(self.encoding, "ignore")  # refuses codecs that are not for text
                object.__setattr__(self, "encoding", codecs.lookup(self.encoding).name)
            except (LookupError, TypeError, ValueError):
                raise ValueError(
                    f"encoding is {self.encoding!r:.80}; give a name such as 'utf-8', "
                    "'windows-1250' or 'shift_jis'."
                ) from None

    def check_for(self, suffix: str) -> None:
        """Refuse a choice that such a file does not offer. A folder has no suffix."""
        for name in ("sheet", "encoding", "skip_rows", "header_rows"):
            if (value := getattr(self, name)) is not None and name not in offered(suffix):
                raise ValueError(
                    f"{name} is {value!r}, but this kind of file has no such choice. Leave it out."
                )


def offered(suffix: str) -> list[str]:
    names = ["sheet"] if suffix in EXCEL else [] if suffix in PARQUET else ["encoding"]
    return names + ["skip_rows", "header_rows"] * (suffix in DELIMITED + EXCEL)


@dataclass
class Found:
    """How a file was read, as far as the reader got. ``top`` is its first rows, by number."""

    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    encoding: str | None = None
    skip_rows: int | None = None
    header_rows: int | None = None
    top: dict[int, list[str]] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)


class Labels(dict[str, str]):
    """Question wording by column, for ``attrs``, which pandas copies deeply at every step."""

    def __deepcopy__(self, memo: Any) -> "Labels":
        return Labels(self)
