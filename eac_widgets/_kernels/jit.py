"""How kernels are compiled: on first use, without the GIL, and cached on disk.

A user waits for the compiler, so kernels keep to plain loops over arrays that Python allocates.
Each NumPy function that a kernel calls is compiled too, and so is the counting of references to
every array, which only the ``allocating`` forms have.
"""

import gc
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np
from numba import extending, types
from numba.core.registry import CPUDispatcher
from numpy.typing import DTypeLike, NDArray

from eac_widgets._kernels.disk_cache import DiskCache

Function = TypeVar("Function", bound=Callable[..., Any])

overload: Callable[..., Any] = extending.overload
_COMMON = {"error_model": "numpy", "no_cfunc_wrapper": True}
_CALLED = _COMMON | {"_nrt": False}


class Kernel(CPUDispatcher):  # type: ignore[misc]
    def enable_caching(self) -> None:
        self._cache = DiskCache(self.py_func)

    def compile(self, signature: Any) -> Any:
        # The compiler's many objects would set off full collections again and again.
        collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile(signature)
        finally:
            if collecting:
                gc.enable()


class _Subroutine(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        # numba would compile it anew for each constant that it is called with.
        return super().get_call_template(tuple(map(types.unliteral, arguments)), keywords)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It can neither make nor return an array."""
    return _compiled(Kernel, function, nogil=True, _nrt=False)


def allocating_kernel(function: Function) -> Function:
    """The same for one that learns only as it goes how much memory it needs."""
    return _compiled(Kernel, function, nogil=True, _nrt=True)


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call, to be inlined. It must not return an array."""
    return _compiled(_Subroutine, function, no_cpython_wrapper=True, forceinline=True, _nrt=False)


def allocating_subroutine(function: Function) -> Function:
    """The same for one that makes arrays. Only allocating code may receive them."""
    return _compiled(_Subroutine, function, no_cpython_wrapper=True, forceinline=True, _nrt=True)


def shared(function: Function) -> Function:
    """A subroutine that Python calls too, and then runs as it is written."""
    return cast(Function, extending.register_jitable(**_CALLED)(function))


def pasted(function: Function) -> Function:
    """A short subroutine that calls long ones, which would be optimised once more as its parts."""
    return _compiled(_Subroutine, function, inline="always")


def method(function: Function) -> Function:
    """Make ``function(self, …)`` call the method of that name of the named tuple it is given.

    So one kernel serves each kind of tuple, and is compiled for each.
    """

    @wraps(function)
    def choose(self: Any, *arguments: Any) -> Any:
        return getattr(self.instance_class, function.__name__)

    overload(function, jit_options=_CALLED, strict=False)(choose)
    return function


def read_only(array: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    """A C-contiguous view or copy. numba compiles anew for each layout, and for writable or not."""
    view = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view


def _compiled(kind: type[Any], function: Function, **options: object) -> Function:
    dispatcher = kind(function, targetoptions={"nopython": True, **_COMMON, **options})
    if kind is Kernel:
        dispatcher.enable_caching()
    return cast(Function, dispatcher)
