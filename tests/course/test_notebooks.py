import nbformat

from eac_widgets.course.notebooks import copy_notebooks, notebook_paths


def test_without_solutions_each_exercise_keeps_its_question_and_gets_an_empty_cell(tmp_path):
    assert copy_notebooks(tmp_path, solutions=False) == (9, 0)
    for path in notebook_paths()[:-1]:
        copy = nbformat.read(tmp_path / path.name, 4)
        nbformat.validate(copy)
        cells = iter(copy.cells)
        for original in nbformat.read(path, 4).cells:
            question, folded, _ = original.source.partition("\n\n<details>")
            cell = next(cells)
            assert cell.source == question
            if folded:
                assert not cell.metadata
                empty = next(cells)
                assert (empty.cell_type, empty.source) == ("code", "")
        assert "Solution" not in nbformat.writes(copy)


def test_a_students_work_is_kept(tmp_path):
    mine = tmp_path / notebook_paths()[0].name
    mine.write_text("my answers")
    assert copy_notebooks(tmp_path, solutions=False) == (8, 1)
    assert mine.read_text() == "my answers"
