"""Compile inner loops with Numba, which importing this module loads."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

Kernel = TypeVar("Kernel", bound=Callable[..., Any])


def compiled(*, fastmath: bool = False) -> Callable[[Kernel], Kernel]:
    """A decorator. The loop releases the GIL, and is kept on disk if any folder can hold it."""

    def decorate(function: Kernel) -> Kernel:
        options = {"nogil": True, "fastmath": fastmath, "error_model": "numpy"}
        loop = numba.njit(no_cfunc_wrapper=True, **options)(function)
        with suppress(RuntimeError):  # the package's folder and the user's cache are read-only
            loop.enable_caching()
        return cast(Kernel, loop)

    return decorate
