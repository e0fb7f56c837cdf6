"""The dashboards as an app: Voilà, with a kernel for each visitor for as long as they stay."""

import os
import tempfile
from pathlib import Path
from typing import Any

import nbformat.v4
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from tornado.web import HTTPError
from traitlets import Int
from voila.app import Voila

_CELL = "from eac_widgets.widgets.app import App\nApp()"
_LOOPBACK = ("127.0.0.1", "::1", "localhost")


class Visitors(AsyncMappingKernelManager):
    """Ends a kernel that no page is connected to. Browsers do not reliably say that they leave."""

    most = Int(30, help="Kernels at one time.").tag(config=True)
    _starting = 0

    def __init__(self, **options: Any) -> None:
        self.cull_idle_timeout, self.cull_interval, self.cull_busy = 60, 10, True
        super().__init__(**options)  # type: ignore[no-untyped-call]

    async def start_kernel(self, **options: Any) -> str:  # type: ignore[override]
        if len(self.list_kernel_ids()) + self._starting >= self.most:
            reason = f"The app is full, with {self.most} visitors. Try again in two minutes."
            raise HTTPError(503, reason=reason)
        self._starting += 1
        try:
            return await super().start_kernel(**options)
        finally:
            self._starting -= 1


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
        Voila.launch_instance([str(path), *own, *options])
