"""Keeping a process small, for a server that runs one for each visitor.

Allocators hold on to freed memory so as to use it again quickly, which suits a lone analyst.
"""

import ctypes
import platform

import pyarrow as pa

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # options of glibc's mallopt
SPARE_BYTES = 4 << 20  # for each thread; with less, fresh pages slow the work by half


def keep_little_memory() -> None:
    """Have Arrow share NumPy's allocator, and stop that keeping up to 64 MB for each thread."""
    pa.default_memory_pool().release_unused()
    pa.set_memory_pool(pa.system_memory_pool())
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_TRIM_THRESHOLD, SPARE_BYTES)
        mallopt(M_MMAP_THRESHOLD, 2 * SPARE_BYTES)


def give_back_memory() -> None:
    """Return freed memory to the operating system."""
    pa.system_memory_pool().release_unused()
