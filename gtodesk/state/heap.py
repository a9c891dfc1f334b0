"""Returns freed memory to the system."""

import ctypes
import sys


def release_freed_memory() -> None:
    """glibc keeps what each thread has freed, and each solve has new threads, so the process would swell."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(ctypes.c_size_t(0))
