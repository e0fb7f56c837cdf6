import ast
import os
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import eac_widgets as ew

PACKAGE = Path(ew.__file__).parent
LAYERS = [
    *("_support", "_kernels", "core", "recipes", "rivals", "hierarchy", "data", "estimator"),
    *("combining", "analysis", "plots", "widgets", "course", "precompile", "serving", "cli"),
]
FIRST_USER = {"matplotlib": "plots", "ipywidgets": "widgets", "anywidget": "widgets"}
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
    if path != PACKAGE / "__init__.py"
}


@cache
def imports_of(module):
    """Every module that it imports, also inside functions and for types alone."""
    names = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            inner = {f"{node.module}.{alias.name}" for alias in node.names}
            names |= inner & MODULES.keys() or {node.module}
        elif isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
    return names


def layer_of(name):
    top, *rest = name.split(".")
    return LAYERS.index(rest[0] if top == "eac_widgets" else FIRST_USER.get(top, LAYERS[0]))


def test_a_layer_imports_only_from_those_before_it():
    assert {layer_of(module) for module in MODULES} == set(range(len(LAYERS)))
    for module in MODULES:
        for name in imports_of(module):
            assert layer_of(name) <= layer_of(module), f"{module} imports {name}"
            assert "pyplot" not in name


def test_no_imports_run_in_a_circle():
    graph = {module: imports_of(module) & MODULES.keys() for module in MODULES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_numba_code_stands_in_the_kernels():
    users = [module for module in MODULES if "eac_widgets._kernels.jit" in imports_of(module)]
    assert {module.split(".")[1] for module in users} == {"_kernels"}


def test_every_public_name_exists():
    assert all(getattr(ew, name) is not None for name in ew.__all__)


@pytest.mark.slow
def test_clustering_loads_no_widget_or_plotting_library():
    script = (
        "import sys, eac_widgets as ew; ew.EAC().fit(ew.make_dataset('moons')[0]);"
        "print({'matplotlib', 'ipywidgets', 'anywidget', 'IPython', 'PIL'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.slow
def test_it_works_where_no_folder_can_hold_the_cache(tmp_path):
    (tmp_path / "file").touch()
    nowhere = {"NUMBA_CACHE_DIR": str(tmp_path / "file" / "cache")}
    script = "import eac_widgets as ew; print(ew.cut([[0, 1, 1, 2], [2, 3, 2, 3]], 2))"
    output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | nowhere)
    assert output.strip() == b"[0 0 1]"
