"""Every notebook runs cleanly, with its solutions, and its text says what its cells compute.

A text cell's metadata lists its ``claims``: each is a phrase of the text as an f-string, such as
``"the ARI is {score:.2f}"``. It is evaluated where the cell stands, after any solution in it.
What a solution's claims compute must also stand on a dashboard while that solution runs.
"""

import json
import re
from collections import Counter

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from eac_widgets.course.notebooks import notebook_paths
from eac_widgets.course.running import run
from scripts.refresh_notebooks import WIDGET

NOTEBOOKS = notebook_paths()
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
SOLUTION = re.compile(r"```python\n(.*?)```", re.DOTALL)
NOT_A_RESULT = re.compile(
    r"```.*?```|`.*?`|\]\(.*?\)"  # code and links
    r"|^(# )?\d\. |[Ll]essons? \d( and \d)?|2005"  # numbering, and the paper's year
    r"|(?<![\d.])[01](?!\.?\d)",  # the ends of a scale
    re.DOTALL | re.MULTILINE,
)
WATCH_THE_SCREEN = """from eac_widgets.course.exhibits import description, words_on
from eac_widgets.widgets.dashboard import Dashboard

def screen(d):
    return " ".join([d.status.summary, description(d), *words_on(d.tab(d.view).board)])

def holds(condition):
    assert condition
    return ""

def _watch(d, show=Dashboard._show_status):
    show(d)
    _dashboards.add(d)
    if not d._worker.stale:
        _screens.add(screen(d))

_screens, _dashboards, Dashboard._show_status = set(), set(), _watch"""
FINISH = "for _d in list(_dashboards): _d.wait()"
# A dashboard shows its errors on the page, where running the cell does not notice them.
NO_DASHBOARD_FAILED = """errors = [d.wait().status.error for d in list(_dashboards)]
assert errors and not any(errors), errors"""

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, as_version=4)


def claims_cell(text_cell):
    claims = ", ".join(f'f"""{claim}"""' for claim in text_cell.metadata.get("claims", []))
    answer = f"[[{claims}], ' '.join(_screens)]"
    return new_code_cell(f"{FINISH}\nprint(__import__('json').dumps({answer}))")


def work_through(notebook):
    """Run the cells and the solutions. Returns all that ran, and the texts.

    Each text comes with its true claims, and with what the dashboards said during its solution.
    """
    cells, texts = [new_code_cell(WATCH_THE_SCREEN)], []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cells.append(cell)
        else:
            texts.append((cell, claims_cell(cell)))
            cells.append(new_code_cell(f"{FINISH}\n_screens.clear()"))
            cells += [*map(new_code_cell, SOLUTION.findall(cell.source)), texts[-1][1]]
    run([*cells, new_code_cell(NO_DASHBOARD_FAILED)])
    return cells, [(cell, *json.loads(probe.outputs[-1].text)) for cell, probe in texts]


def disagreements(text, facts):
    """The computed phrases that the text lacks, and the numbers in it that nothing computed."""
    missing = [fact for fact in facts if not re.search(_whole(fact), text)]
    for fact in facts:
        text = re.sub(_whole(fact), "", text)
    return missing + re.findall(r"\d+(?:\.\d+)?", NOT_A_RESULT.sub("", text))


def not_on_screen(claims, facts, screen):
    """The numbers that the claims computed, and that no dashboard showed."""
    written = NUMBER.findall(re.sub(r"\{.*?\}", " ", " ".join(claims)))
    computed = Counter(NUMBER.findall(" ".join(facts))) - Counter(written)
    return sorted(computed.keys() - NUMBER.findall(re.sub(r"(?<=\d),(?=\d{3})", "", screen)))


def _whole(phrase):
    return rf"(?<![\d.-]){re.escape(phrase)}(?!\.?\d)"


def printed(cell):
    """A cell's text output, without pictures and progress bars."""
    return [
        output.get("text") or output.data["text/plain"]
        for output in cell.outputs
        if output.output_type != "display_data"
        and not {WIDGET, "image/png"} & output.get("data", {}).keys()
    ]


@pytest.mark.slow
@each_notebook
def test_it_runs_cleanly_and_says_what_it_computes(path):
    stored, fresh = read(path), read(path)
    cells, texts = work_through(fresh)
    assert not [out.text for cell in cells for out in cell.outputs if out.get("name") == "stderr"]
    assert not [wrong for cell, facts, _ in texts for wrong in disagreements(cell.source, facts)]
    for cell, facts, screen in texts:
        if SOLUTION.search(cell.source) and not cell.metadata.get("by_hand"):
            assert screen, f"No dashboard follows the solution of {cell.source}"
            assert not not_on_screen(cell.metadata.get("claims", []), facts, screen), facts
    for before, now in zip(stored.cells, fresh.cells, strict=True):
        if now.cell_type == "code":
            assert printed(before) == printed(now), "Run python -m scripts.refresh_notebooks."
            if any(WIDGET in out.get("data", {}) for out in now.outputs[-1:] if not printed(now)):
                assert "image/png" in before.outputs[-1].data


def test_a_wrong_or_unchecked_number_is_noticed():
    assert not disagreements("As in lesson 3, the ARI is 0.98.", ["the ARI is 0.98"])
    assert disagreements("So the ARI is 0.98.", ["the ARI is 0.97"]) == ["the ARI is 0.97", "0.98"]
    assert disagreements("It finds 21.", ["It finds 2"]) == ["It finds 2", "21"]
    assert disagreements("It scores 1.00 in 50 runs.", []) == ["1.00", "50"]


def test_a_number_from_a_script_with_other_settings_is_noticed():
    claims, screen = ["{score:.2f} with 5 partitions"], "ARI 0.07, of 1,200 points"
    assert not not_on_screen(claims, ["0.07 with 5 partitions"], screen)
    assert not_on_screen(claims, ["0.30 with 5 partitions"], screen) == ["0.30"]


@each_notebook
def test_it_is_small_and_its_links_lead_to_notebooks(path):
    notebook, content = read(path), path.read_text("utf-8")
    nbformat.validate(notebook)
    assert len(content) < 250_000
    assert "vnd.jupyter.widget" not in content
    links = re.findall(r"\]\((.*?\.ipynb)\)", content)
    assert links
    assert set(links) <= {other.name for other in NOTEBOOKS}


def test_there_are_eight_lessons_each_with_a_question_and_folded_solutions():
    *lessons, explorer = NOTEBOOKS
    assert len(lessons) == 8
    for path in lessons:
        assert path.name in read(explorer).cells[-1].source
        cells = read(path).cells
        assert cells[0].source.splitlines()[0].endswith("?")
        folded = [cell.source.partition("<details>")[2] for cell in cells]
        assert sum(bool(SOLUTION.search(text)) for text in folded) == 3
