"""Compiled kernels on disk, in a file for each kernel, signature and processor.

numba's own cache does not serve. It reads only a folder that it can write to, so the users of a hub
could not share one. It misses edits to a callee in another file. And two processes that save
different signatures at once can leave its index pointing to the wrong code.
"""

import hashlib
import os
import pickle
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from numba.misc.appdirs import AppDirs

_SOURCES = Path(__file__).parent


def folders() -> list[Path]:
    """Where kernels are looked for. They are saved in the first that can be written to."""
    if numba.config.CACHE_DIR:
        roots = [Path(numba.config.CACHE_DIR)]
    else:
        roots = [_SOURCES / "__pycache__", _user_root()]
    return [root / f"eac_widgets-{_build()}" for root in roots]


def writable_folder() -> Path | None:
    for folder in folders():
        with suppress(OSError):
            _write(folder / "writable", b"")
            return folder
    return None


def use_only(folder: Path) -> None:
    """Pass over the other ``folders`` from now on, so that this one gets every kernel."""
    numba.config.CACHE_DIR = str(folder.parent)


def is_private(folder: Path) -> bool:
    """Whether it is the one that other users do not look in."""
    return folder.parent == _user_root()


class DiskCache(NullCache):  # type: ignore[misc]
    """What a numba dispatcher asks before it compiles, and tells afterwards."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        for folder in folders():
            # A file that is missing or cut short is compiled again.
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                saved = (folder / self._file(signature, context)).read_bytes()
                return CompileResult._rebuild(context, *pickle.loads(saved))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        name, content = self._file(signature, compiled.target_context), dumps(compiled._reduce())
        for folder in folders():
            with suppress(OSError):
                return _write(folder / name, content)

    def _file(self, signature: Any, context: Any) -> str:
        return f"{self._name}-{_digest(tuple(signature), context.codegen().magic_tuple())}.pickle"


def _user_root() -> Path:
    return Path(AppDirs("numba", appauthor=False).user_cache_dir)


def _write(path: Path, content: bytes) -> None:
    """All at once, as another process may be reading."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(uuid.uuid4().hex)
    try:
        draft.write_bytes(content)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


@cache
def _build() -> str:
    """Names every kernel's source, and what compiles it."""
    sources = [path.read_bytes() for path in sorted(_SOURCES.rglob("*.py"))]
    versions = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__
    return _digest(sources, versions, numba.config.BOUNDSCHECK)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
