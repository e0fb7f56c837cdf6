"""The dashboards as an app: Voilà, with a kernel for each visitor for as long as they stay."""

import asyncio
import math
import os
import tempfile
import time
from pathlib import Path
from typing import Any

import nbformat.v4
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from tornado.web import HTTPError
from traitlets import Float, Int
from voila.app import Voila

_CELL = "from eac_widgets.widgets.app import App\nApp()"
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_SPARE_CORES = max((os.cpu_count() or 1) - 1, 1)  # One is left for those who are at work.
# In milliseconds. A laptop that is shut closes no connection, and only misses its pings.
_PINGS = {"ws_ping_interval": 5_000, "ws_ping_timeout": 45_000}


class Visitors(AsyncMappingKernelManager):
    """Starts kernels in turn, and ends one that no page is connected to.

    A whole class that started at once would starve each other until their pages time out. And
    browsers do not reliably say that they leave.
    """

    most = Int(30, help="Kernels at one time.").tag(config=True)
    at_once = Int(_SPARE_CORES, help="Pages that load at one time.").tag(config=True)
    longest_turn = Float(20, help="Seconds that a loading page holds up the next.").tag(config=True)
    grace = Float(45, help="Seconds that a kernel waits for its page to return.").tag(config=True)

    def __init__(self, **options: Any) -> None:
        # Idleness ends only the kernel of a page that never finished loading.
        self.cull_idle_timeout, self.cull_interval = 90, 5
        self._starting = 0
        self._folders: dict[str, tempfile.TemporaryDirectory[str]] = {}
        self._left_at: dict[str, float] = {}
        self._turn_ends: dict[str, asyncio.TimerHandle] = {}
        super().__init__(**options)  # type: ignore[no-untyped-call]
        self._turns = asyncio.Semaphore(self.at_once)

    async def start_kernel(self, **options: Any) -> str:  # type: ignore[override]
        if len(self._folders) + self._starting >= self.most:
            reason = f"The app is full, with {self.most} visitors. Try again in two minutes."
            raise HTTPError(503, reason=reason)
        # Uploads go to a folder that the server deletes, for a kernel that is killed cannot.
        folder = tempfile.TemporaryDirectory(prefix="eac-visitor-", ignore_cleanup_errors=True)
        options["env"] = {**options.get("env", os.environ), "TMPDIR": folder.name}
        self._starting += 1
        await self._turns.acquire()
        try:
            kernel_id = await super().start_kernel(**options)
        except BaseException:
            self._turns.release()
            raise
        finally:
            self._starting -= 1
        self._folders[kernel_id] = folder
        loop = asyncio.get_running_loop()
        self._turn_ends[kernel_id] = loop.call_later(self.longest_turn, self._end_turn, kernel_id)
        return kernel_id

    def _end_turn(self, kernel_id: str) -> None:
        if timer := self._turn_ends.pop(kernel_id, None):
            timer.cancel()
            self._turns.release()

    def notify_connect(self, kernel_id: str) -> None:
        super().notify_connect(kernel_id)  # type: ignore[no-untyped-call]
        self._end_turn(kernel_id)

    def notify_disconnect(self, kernel_id: str) -> None:
        super().notify_disconnect(kernel_id)  # type: ignore[no-untyped-call]
        if kernel_id in self:
            self._left_at[kernel_id] = time.monotonic()

    async def cull_kernel_if_idle(self, kernel_id: str) -> None:
        """Also one that is not idle: long work reports its progress whether anyone looks or not."""
        overdue = time.monotonic() > self._left_at.get(kernel_id, math.inf) + self.grace
        if overdue and not self.kernel_model(kernel_id)["connections"]:  # type: ignore[no-untyped-call]
            await self.shutdown_kernel(kernel_id)  # type: ignore[no-untyped-call]
        else:
            await super().cull_kernel_if_idle(kernel_id)  # type: ignore[no-untyped-call]

    def remove_kernel(self, kernel_id: str) -> Any:
        self._end_turn(kernel_id)
        self._left_at.pop(kernel_id, None)
        if folder := self._folders.pop(kernel_id, None):
            folder.cleanup()
        return super().remove_kernel(kernel_id)


def serve(ip: str, max_visitors: int, options: list[str]) -> None:
    """``options`` go to Voilà."""
    # Voilà looks for templates in Jupyter's data folders. Ours loads nothing from a CDN.
    folders = [str(Path(__file__).parent / "widgets" / "static"), os.environ.get("JUPYTER_PATH")]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, folders))
    page = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(_CELL)],
        metadata={
            "title": "Evidence Accumulation Clustering",
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        },
    )
    own = [
        f"--Voila.ip={ip}",
        f"--Voila.auto_token={ip not in _LOOPBACK}",
        "--template=offline",
        f"--VoilaConfiguration.multi_kernel_manager_class={__name__}.Visitors",
        f"--Visitors.most={max_visitors}",
    ]
    # Voilà serves files from beside the notebook, so that folder holds nothing else.
    with tempfile.TemporaryDirectory(prefix="eac-widgets-") as folder:
        path = Path(folder, "app.ipynb")
        nbformat.write(page, path)
        Voila.launch_instance([str(path), *own, *options], tornado_settings=_PINGS)
