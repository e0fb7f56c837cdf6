"""The course's notebooks, and copies of them with or without the solutions."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat

_PACKAGE = Path(__file__).parents[1]
_SOLUTION = re.compile(r"\s*<details>\s*<summary>Solution</summary>.*?</details>", re.DOTALL)


def notebook_folder() -> Path:
    """A wheel holds the notebooks inside the package, and a checkout beside it."""
    inside = _PACKAGE / "notebooks"
    return inside if inside.is_dir() else _PACKAGE.parent / "notebooks"


def notebook_paths() -> list[Path]:
    """The lessons in order, and then the explorer."""
    return sorted(notebook_folder().glob("*.ipynb"))


def copy_notebooks(folder: Path, *, solutions: bool = True) -> tuple[int, int]:
    """Copy the notebooks that ``folder`` lacks. Returns how many were copied and how many kept.

    Without ``solutions``, each exercise is followed by an empty cell to work in.
    """
    folder.mkdir(parents=True, exist_ok=True)
    paths, copied = notebook_paths(), 0
    for path in paths:
        # The content alone, so that a copy from a read-only package can be edited.
        content = path.read_bytes() if solutions else _for_students(path)
        with suppress(FileExistsError), (folder / path.name).open("xb") as copy:
            copy.write(content)
            copied += 1
    return copied, len(paths) - copied


def remove_solution(cell: Any) -> bool:
    """Returns whether the cell had one."""
    cell.source, count = _SOLUTION.subn("", cell.source)
    if count:
        cell.metadata.clear()  # Its claims quote the solution.
    return bool(count)


def _for_students(path: Path) -> bytes:
    notebook, cells = nbformat.read(path, as_version=4), []
    for cell in notebook.cells:
        cells.append(cell)
        if remove_solution(cell):
            cells.append(nbformat.v4.new_code_cell())
    notebook.cells = cells
    text: str = nbformat.writes(notebook)
    return text.encode()
