"""Start-up without the garbage collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """Pause the collector, which would search new modules and word lists over and over in vain."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            if not gc.get_freeze_count():  # this moves it all to the oldest generation, unsearched
                gc.freeze()
                gc.unfreeze()
            gc.enable()
