"""An attribute that is worked out on first use, in objects that threads work on side by side."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class lazy(Generic[Value]):
    """``functools.cached_property``, without the one lock for all instances of Python 3.11."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: object, _: type) -> Value:
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value
