"""The examples in the README and the docs run, and their links and pictures lead somewhere."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from traitlets.config import Config

import eac_widgets as ew

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\S*)[^\n]*\n(.*?)^```$", re.DOTALL | re.MULTILINE)
LINK = re.compile(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def anchors(page):
    """As git hosts and MyST derive them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def examples(page):
    """Each block of Python, compiled so that a traceback gives its line on the page."""
    text = page.read_text("utf-8")
    return [
        compile("\n" * text.count("\n", 0, block.start(2)) + block[2], str(page), "exec")
        for block in FENCE.finditer(text)
        if block[1] == "python"
    ]


@pytest.fixture
def readers_files(tmp_path, monkeypatch):
    """Work in a folder with the files that the examples open."""
    monkeypatch.chdir(tmp_path)
    X, y = ew.make_dataset("iris")
    plants = pd.DataFrame(X, columns=["sepal length", "sepal width", "length", "width"])
    plants.insert(0, "plant", [f"P{i:03}" for i in range(len(X))])
    plants["species"] = np.array(["setosa", "versicolor", "virginica"])[y]
    plants.to_csv("plants.csv", index=False)
    plants[::30].drop(columns="species").to_csv("new_plants.csv", index=False)

    samples, treated = pd.Index([f"S{i}" for i in range(20)], name="sample"), np.arange(20) % 2
    levels = np.random.default_rng(0).normal(8 + treated, size=(600, 20)).round(2)
    genes = pd.Index([f"G{i}" for i in range(600)], name="gene")
    pd.DataFrame(levels, genes, samples).to_csv("expression.csv")
    pd.DataFrame({"diet": np.where(treated, "rich", "plain")}, samples).to_csv("samples.csv")


@pytest.mark.slow
@pytest.mark.usefixtures("readers_files")
@each_page
def test_the_examples_run_in_order(page, dashboards, request):
    text = page.read_text("utf-8")
    names = {"c": Config()}  # JupyterHub gives this to its configuration file.
    if "\nimport eac_widgets as ew\n" not in text:  # Such a page goes on from the README.
        X, y = ew.make_dataset("moons", noise=0.05)
        names |= {"ew": ew, "X": X, "y": y}
    if 'backend="dask"' in text:
        request.getfixturevalue("dask_client")
    for example in examples(page):
        exec(example, names)
        # A dashboard shows its errors on the page, where running the example does not notice them.
        for dashboard in dashboards:
            assert not dashboard.wait().status.error


@each_page
def test_links_and_pictures_resolve(page):
    def resolves(path, anchor):
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in LINK.findall(prose(page)) if not resolves(*link)] == []


def test_every_picture_is_shown():
    linked = {page.parent / path for page in PAGES for path, _ in LINK.findall(prose(page))}
    assert set((ROOT / "docs" / "images").iterdir()) <= linked


def test_the_readme_lists_every_page():
    listed = {ROOT / path for path, _ in LINK.findall(prose(PAGES[0]))}
    assert {page.name for page in PAGES if page not in listed} <= {"README.md", "index.md"}
