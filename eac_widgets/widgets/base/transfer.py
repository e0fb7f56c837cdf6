"""Buttons that move a file between the browser and the kernel, in chunks that the server takes."""

import atexit
import re
import shutil
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from eac_widgets.data.limits import check_upload_size
from eac_widgets.widgets.base.assets import asset
from eac_widgets.widgets.base.owner import Owner

_CHUNK_BYTES = 4_000_000


@cache
def _uploads() -> str:
    """A private folder that lasts as long as the kernel, so that ``to_code()`` can name a file."""
    folder = tempfile.mkdtemp(prefix="eac-uploads-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


class _Transfer(anywidget.AnyWidget):
    """Answers each request from the browser. A failure is shown in the dashboard."""

    _esm = asset("transfer.js")

    label = traitlets.Unicode().tag(sync=True)
    hint = traitlets.Unicode().tag(sync=True)
    chunk_bytes = traitlets.Int(0).tag(sync=True)
    """How much of a file the browser sends at a time; 0 on a button that receives one."""

    def __init__(self, owner: Owner, label: str, hint: str, **traits: Any) -> None:
        super().__init__(label=label, hint=hint, **traits)
        self.add_class("eac-transfer")
        self.on_msg(lambda _, request, buffers: owner.guarded(self._receive)(request, buffers))

    def _receive(self, request: dict[str, Any], buffers: list[Any]) -> None:
        reply = {"id": request["id"], "failed": True}
        try:
            reply |= {"name": self._answer(request, buffers), "failed": False}
        finally:
            self.send(reply)

    def _answer(self, request: dict[str, Any], buffers: list[Any]) -> str:
        """Do what is asked, and return the file's name."""
        raise NotImplementedError


class Upload(_Transfer):
    def __init__(self, owner: Owner, on_file: Callable[[Path], object]) -> None:
        hint = "Cluster your own CSV, TSV, text, xlsx or Parquet file"
        super().__init__(owner, "Upload…", hint, chunk_bytes=_CHUNK_BYTES)
        self._on_file = on_file
        self._arriving: tuple[object, Path] | None = None
        self.add_class("eac-upload")

    def _answer(self, request: dict[str, Any], buffers: list[Any]) -> str:
        chunk = buffers[0] if buffers else b""
        check_upload_size(max(request["size"], request["offset"] + len(chunk)))
        if request["offset"] == 0:
            name = re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", request["name"]).strip(". ")[-80:]
            path = Path(tempfile.mkdtemp(dir=_uploads())) / (name or "upload")
            path.touch()
            self._arriving = request["id"], path
        sender, path = self._arriving or (None, Path())
        if sender != request["id"] or path.stat().st_size != request["offset"]:
            raise ValueError("The upload was interrupted. Please choose the file again.")
        with path.open("ab") as file:
            file.write(chunk)
        if path.stat().st_size >= request["size"]:
            self._on_file(path)
        return path.name


class Download(_Transfer):
    """``make`` returns a file's name and content. It runs only when the button is pressed."""

    def __init__(
        self, owner: Owner, label: str, hint: str, make: Callable[[], tuple[str, bytes]]
    ) -> None:
        super().__init__(owner, label, hint)
        self._make = make

    def _answer(self, request: dict[str, Any], buffers: list[Any]) -> str:
        name, content = self._make()
        for start in range(0, len(content), _CHUNK_BYTES):
            self.send({"id": request["id"]}, [content[start : start + _CHUNK_BYTES]])
        return name
