"""Run the notebooks, and store their outputs small: ``python -m scripts.refresh_notebooks``.

A live widget is stored as its picture alone, which any reader can show without a kernel.
"""

import base64
import io
import sys
from pathlib import Path

import nbformat
from PIL import Image

from eac_widgets.course.notebooks import notebook_paths
from eac_widgets.course.running import run

WIDGET = "application/vnd.jupyter.widget-view+json"
# A student sees slow panels fill in. A stored picture must wait for them.
_FINISH_BEFORE_SHOWING = """from eac_widgets.widgets.dashboard import Dashboard
Dashboard._await_first_picture = Dashboard.wait"""


def refresh(path):
    notebook = nbformat.read(path, as_version=4)
    run([nbformat.v4.new_code_cell(_FINISH_BEFORE_SHOWING), *notebook.cells])
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in code:
        # What is displayed on the way is a progress bar or a notice.
        cell.outputs = [output for output in cell.outputs if output.output_type != "display_data"]
        cell.execution_count = None
        for output in cell.outputs:
            if output.output_type == "execute_result":
                output.execution_count = None
                output.data.pop(WIDGET, None)
                if "image/png" in output.data:
                    output.data["image/png"] = _with_palette(output.data["image/png"])
    nbformat.write(notebook, path)


def _with_palette(png):
    image = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")
    image = image.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE)
    image.save(small := io.BytesIO(), "png", optimize=True)
    return base64.b64encode(small.getvalue()).decode()


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or notebook_paths()):
        refresh(path)
        print(f"{path.name}: {path.stat().st_size / 1000:.0f} kB")
