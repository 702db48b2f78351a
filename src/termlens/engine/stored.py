"""Fitted models as plain data in a project, each tagged with its kind."""

from collections.abc import Iterable
from typing import Any, ClassVar

Shapes = Iterable[tuple[Any, tuple[int, ...]]]  # a part, or None if it is absent, and its shape


class Stored:
    """Subclasses are frozen dataclasses. A file names the ``KIND``, and never a class."""

    KIND: ClassVar[str]
    kinds: ClassVar[dict[str, type["Stored"]]] = {}

    def __init_subclass__(cls) -> None:
        if "KIND" in vars(cls):
            Stored.kinds[cls.KIND] = cls

    def shapes(self) -> Shapes:
        """What must fit together in one read from a file, as the types cannot say."""
        return ()
