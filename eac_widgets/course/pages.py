"""The course as HTML pages, for a class with no Python and no network."""

import errno
import os
import re
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import nbformat
from nbclient.exceptions import CellExecutionError
from nbconvert import HTMLExporter
from pygments.formatters import HtmlFormatter  # type: ignore[import-untyped]
from tqdm.auto import tqdm

from eac_widgets.course.notebooks import notebook_paths, remove_solution
from eac_widgets.course.running import run

_LINK = re.compile(r"(?<=\]\()[\w-]+\.ipynb(?=\))")
_EXHIBIT = """from eac_widgets.course.exhibits import exhibit_dashboards
exhibit_dashboards({!r})"""


def write_pages(
    folder: Path, *, solutions: bool = True, overwrite: bool = False, progress: bool = True
) -> Path:
    """Run each notebook, and write it to ``folder`` as one page that loads nothing else.

    Returns the path of ``index.html``, which has the explorer and links to the lessons. If one of
    the pages exists, ``FileExistsError`` is raised before any work, unless ``overwrite`` is set.
    """
    pages = {path: folder / _page_name(path.name) for path in notebook_paths()}
    for page in pages.values():
        if page.exists() and not overwrite:
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(page))
    folder.mkdir(parents=True, exist_ok=True)
    for path, page in tqdm(pages.items(), unit="page", disable=not progress):
        page.write_text(lesson_html(path, solutions=solutions), "utf-8")
    return folder / "index.html"


def lesson_html(path: Path, *, solutions: bool = True) -> str:
    """One notebook's page. A code cell's metadata may give a ``vary`` for its dashboard."""
    notebook = nbformat.read(path, as_version=4)
    texts = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    for cell in texts:
        cell.source = _LINK.sub(lambda link: _page_name(link[0]), cell.source)
        if not solutions:
            remove_solution(cell)
    _run_with_exhibits([cell for cell in notebook.cells if cell.cell_type == "code"])
    exporter = HTMLExporter(  # type: ignore[no-untyped-call]
        template_name="basic",
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        exclude_anchor_links=True,
    )
    heading = re.match(r"# (.*)", texts[0].source)
    return Template((files("eac_widgets.course") / "lesson.html").read_text("utf-8")).substitute(
        title=escape(heading[1] if heading else "Evidence Accumulation Clustering"),
        code_style=HtmlFormatter().get_style_defs(".highlight"),
        body=exporter.from_notebook_node(notebook)[0],
    )


def _run_with_exhibits(code: list[Any]) -> None:
    steps = []
    for cell in code:
        steps += [nbformat.v4.new_code_cell(_EXHIBIT.format(cell.metadata.get("vary", {}))), cell]
    run(steps)
    for cell in code:
        for output in cell.outputs:
            if output.output_type == "error":  # A kernel need not fail a cell whose display does.
                raise CellExecutionError.from_cell_and_msg(cell, output)
        cell.outputs = [output for output in cell.outputs if not _is_progress_bar(output)]


def _is_progress_bar(output: Any) -> bool:
    return "application/vnd.jupyter.widget-view+json" in output.get("data", {})


def _page_name(notebook: str) -> str:
    return "index.html" if notebook == "explorer.ipynb" else f"{Path(notebook).stem}.html"
