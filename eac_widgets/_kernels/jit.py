"""How kernels are compiled: on first use, without the GIL, and cached on disk."""

import zlib
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba import extending

Function = TypeVar("Function", bound=Callable[..., Any])


overload: Callable[..., Any] = extending.overload


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    # numba's cache misses edits to a callee in another file, but it does file by qualified name.
    function.__qualname__ += f"_{_fingerprint():08x}"
    try:
        compiled = numba.njit(function, nogil=True, error_model="numpy", cache=True)
    except RuntimeError:  # No folder is writable.
        compiled = numba.njit(function, nogil=True, error_model="numpy")
    return cast(Function, compiled)


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call, to be inlined into them."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(function, error_model="numpy", **options))


def method(function: Function) -> Function:
    """Make ``function(self, …)`` call the method of that name of the named tuple it is given.

    So one kernel serves each kind of tuple, and is compiled for each.
    """

    @wraps(function)
    def choose(self: Any, *arguments: Any) -> Any:
        return getattr(self.instance_class, function.__name__)

    overload(function, jit_options={"error_model": "numpy"}, strict=False)(choose)
    return function


@cache
def _fingerprint() -> int:
    """A checksum of every kernel's source."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return zlib.crc32(b"".join(path.read_bytes() for path in sources))
