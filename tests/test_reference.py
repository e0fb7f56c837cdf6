"""The API reference is complete, and its examples run."""

import doctest
import inspect
import pkgutil
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import eac_widgets as ew

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "docs" / "api.md").read_text("utf-8")
ENTRY = re.compile(
    r"^\.\. auto\w+:: eac_widgets\.([\w.]+)(\(\))?\n(?: +:members:([\w\s,]+))?", re.M
)
PUBLIC = [
    *(name for name in ew.__all__ if not inspect.ismodule(getattr(ew, name))),
    *(f"plots.{name}" for name in ew.plots.__all__),
    *(f"widgets.{name}" for name in getattr(ew.widgets, "__all__", ())),
]
ENTRIES = [name for name, _, _ in ENTRY.findall(PAGE)]
METHODS = [
    f"{name}.{method}"
    for name, _, methods in ENTRY.findall(PAGE)
    for method in re.findall(r"\w+", methods)
]
# The page shows no signature for a class that users receive and never construct.
RECEIVED = [name for name, no_signature, _ in ENTRY.findall(PAGE) if no_signature]


def find(name):
    return pkgutil.resolve_name(f"eac_widgets.{name}")


def docstring(name):
    """Its own, or for a method the one that it inherits."""
    found = find(name)
    return (
        inspect.cleandoc(found.__doc__ or "") if inspect.isclass(found) else inspect.getdoc(found)
    )


def examples(name):
    return "".join(
        example.source for example in doctest.DocTestParser().get_examples(docstring(name))
    )


def described(text, titles):
    """The names that have a description in the numpydoc sections whose title matches."""
    _, *parts = re.split(r"^(.+)\n-{3,}\n", text, flags=re.M)
    return {
        name
        for title, section in zip(parts[::2], parts[1::2], strict=True)
        if re.fullmatch(titles, title)
        for names in re.findall(r"^([\w*][\w*, ]*)(?::.*)?\n {4}\S", section, re.M)
        for name in re.findall(r"\w+", names)
    }


def test_a_name_counts_as_described_only_with_text_in_the_right_section():
    text = (
        "Parameters\n---\na, b : int\n    Text.\nc : int\n**d\n    Text.\n\nReturns\n---\ne\n    E."
    )
    assert described(text, "Parameters") == {"a", "b", "d"}


def test_the_page_has_an_entry_and_a_link_to_the_source_for_every_public_name():
    links = dict(re.findall(r"\[`([\w.]+)`\]\(\.\./(eac_widgets/[\w/]+)\.py\)", PAGE))
    assert links == {name: find(name).__module__.replace(".", "/") for name in PUBLIC}
    assert set(PUBLIC) <= set(ENTRIES)


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_an_example(name):
    assert name.split(".")[-1] in examples(name) or (name in RECEIVED and examples(name))


@pytest.mark.parametrize("name", METHODS)
def test_a_method_is_used_in_an_example_of_its_class(name):
    owner, method = name.rsplit(".", 1)
    related = [owner, *(other for other in METHODS if other.startswith(f"{owner}."))]
    assert re.search(rf"\b{method}\(", "".join(map(examples, related)))


@pytest.mark.parametrize("name", [*ENTRIES, *METHODS])
def test_the_parameters_described_are_those_of_the_signature(name):
    assert docstring(name)
    if name not in RECEIVED and not name.endswith("Warning"):
        parameters = inspect.signature(find(name)).parameters.keys() - {"self"}
        assert described(docstring(name), "Parameters") == parameters


@pytest.mark.parametrize("name", ["Explorer", "HierarchyExplorer", "Comparison"])
def test_a_dashboard_describes_all_its_settings(name):
    traits = find(name).class_trait_names(role=lambda role: role is not None)
    settings = {trait for trait in traits if not trait.startswith("_")}
    assert described(docstring(name), r"\w+ settings") == settings


@pytest.mark.usefixtures("dashboards")
@pytest.mark.parametrize("name", [name for name in (*ENTRIES, *METHODS) if examples(name)])
def test_the_example_gives_the_output_shown(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    imports = {"ew": ew, "np": np, "pd": pd}
    test = doctest.DocTestParser().get_doctest(docstring(name), imports, name, None, 0)
    assert not any(example.options.get(doctest.SKIP) for example in test.examples)
    report = []
    failed, _ = doctest.DocTestRunner(verbose=False).run(test, out=report.append)
    assert not failed, "".join(report)
