import nbformat
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook

import eac_widgets as ew
from eac_widgets.course.exhibits import exhibit
from eac_widgets.course.notebooks import notebook_paths
from eac_widgets.course.pages import lesson_html, write_pages


def test_an_existing_page_is_kept_and_nothing_is_written(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(FileExistsError, match=r"index\.html"):
        write_pages(tmp_path)
    assert [page.read_text() for page in tmp_path.iterdir()] == ["mine"]


def test_an_exhibit_leaves_the_settings_to_the_cells_after_it():
    ex = ew.HierarchyExplorer("blobs", n_samples=20, n_clusters=4, view="clusters")
    assert exhibit(ex, {"dataset": ["blobs", "moons"]}).count("<figure") == 2
    assert (ex.dataset, ex.result.n_clusters) == ("blobs", 4)


@pytest.mark.slow
def test_a_dashboard_that_fails_is_not_written_as_a_traceback(tmp_path):
    notebook = new_notebook(cells=nbformat.read(notebook_paths()[-1], 4).cells[1:])
    source = "import eac_widgets as ew\new.HierarchyExplorer(linkage='ward', metric='manhattan')"
    notebook.cells.append(new_code_cell(source))
    nbformat.write(notebook, path := tmp_path / "broken.ipynb")
    with pytest.raises(CellExecutionError, match="ValueError"):
        lesson_html(path)


@pytest.mark.slow
def test_a_page_can_leave_out_the_solutions():
    page = lesson_html(notebook_paths()[1], solutions=False)
    assert "are tiny ones better?" in page
    assert "Solution" not in page
