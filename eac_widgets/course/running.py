"""Running a notebook's cells without a browser."""

import os
import tempfile
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient


def run(cells: list[Any]) -> None:
    """Fill in the outputs of these cells, in a new kernel and an empty folder."""
    notebook = nbformat.v4.new_notebook()
    notebook.cells = cells
    with tempfile.TemporaryDirectory() as folder:
        kernel = AsyncKernelManager(
            # An installed kernel called "python3" may belong to another environment.
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            # Over TCP, the kernel warns that it is not encrypted. Windows has nothing else.
            transport="tcp" if os.name == "nt" else "ipc",
            connection_file=os.path.join(folder, "kernel.json"),
        )
        client = NotebookClient(notebook, kernel, record_timing=False, coalesce_streams=True)
        client.execute(cwd=folder, cleanup_kc=True)
