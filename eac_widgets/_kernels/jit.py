"""How kernels are compiled: on first use, without the GIL, and cached on disk."""

import sys
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])
_KERNELS = __name__.rpartition(".")[0]


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    # numba's cache misses edits to a callee in another file, but it does file by qualified name.
    function.__qualname__ += f"_{_fingerprint(function.__module__):08x}"
    try:
        compiled = numba.njit(function, nogil=True, error_model="numpy", cache=True)
    except RuntimeError:  # No folder is writable.
        compiled = numba.njit(function, nogil=True, error_model="numpy")
    return cast(Function, compiled)


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call, to be inlined into them."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(function, error_model="numpy", **options))


@cache
def _fingerprint(module_name: str) -> int:
    """A checksum of a module's source and of the kernel modules that it imports from."""
    module = sys.modules[module_name]
    imported = {
        value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        for value in vars(module).values()
    }
    checksum = zlib.crc32(Path(str(module.__file__)).read_bytes())
    for name in sorted(name for name in imported - {module_name} if name.startswith(_KERNELS)):
        checksum = zlib.crc32(_fingerprint(name).to_bytes(4), checksum)
    return checksum
