"""Keeping a process small, for a server that runs one for each visitor.

Allocators hold on to freed memory so as to use it again quickly, which suits a lone analyst.
"""

import pyarrow as pa


def use_system_memory() -> None:
    """Have Arrow share NumPy's allocator. Its own keeps tens of megabytes for each thread."""
    pa.default_memory_pool().release_unused()
    pa.set_memory_pool(pa.system_memory_pool())


def give_back_memory() -> None:
    """Return freed memory to the operating system."""
    pa.system_memory_pool().release_unused()
