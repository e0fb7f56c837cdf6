"""A notebook that a student has copied is never replaced, so its code must keep running."""

import json
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from eac_widgets.course.running import run
from tests.test_course import NO_DASHBOARD_FAILED, WATCH_THE_SCREEN

CODE = json.loads(Path(__file__).with_name("first_edition.json").read_text("utf-8"))


@pytest.mark.slow
@pytest.mark.parametrize("lesson", CODE)
def test_its_cells_and_solutions_run_without_an_error_or_a_warning(lesson):
    cells = list(map(new_code_cell, [WATCH_THE_SCREEN, *CODE[lesson], NO_DASHBOARD_FAILED]))
    run(cells)
    assert not [out.text for cell in cells for out in cell.outputs if out.get("name") == "stderr"]
