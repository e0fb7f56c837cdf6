import ast
import os
import subprocess
import sys
from pathlib import Path

import pytest

import eac_widgets as ew

PACKAGE = Path(ew.__file__).parent
LAYERS = ["core", "data", "estimator", "analysis", "plots", "widgets", "cli"]
FIRST_USER = {"matplotlib": "plots", "ipywidgets": "widgets", "anywidget": "widgets"}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_those_before_it(layer):
    paths = [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]
    assert paths
    for path in paths:
        for name in imports_of(path):
            top, _, rest = name.partition(".")
            needs = rest.partition(".")[0] if top == "eac_widgets" else FIRST_USER.get(top, "core")
            assert LAYERS.index(needs) <= LAYERS.index(layer), f"{path.name} imports {name}"
            assert "pyplot" not in name


def test_every_public_name_exists():
    assert all(getattr(ew, name) is not None for name in ew.__all__)


def test_clustering_loads_no_widget_or_plotting_library():
    script = (
        "import sys, eac_widgets as ew; ew.EAC().fit(ew.make_dataset('moons')[0]);"
        "print({'matplotlib', 'ipywidgets', 'anywidget', 'IPython', 'PIL'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_it_works_where_no_folder_can_hold_the_cache(tmp_path):
    (tmp_path / "file").touch()
    nowhere = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": str(tmp_path / "file" / "cache"),
    }
    script = "import eac_widgets as ew; print(ew.cut([[0, 1, 1, 2], [2, 3, 2, 3]], 2))"
    output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | nowhere)
    assert output.strip() == b"[0 0 1]"
