"""Sphinx settings for ``make docs``.

The source folder is the repository's root, so a relative link between Markdown files means the same
in the site as on a git host.
"""

import inspect
import re
import tomllib
from pathlib import Path

from docutils import nodes
from sphinx.util.inspect import stringify_signature
from traitlets import HasTraits

ROOT = Path(__file__).parent.parent

project = "eac_widgets"
release = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

root_doc = "docs/index"
include_patterns = ["README.md", "CHANGELOG.md", "docs", "docs/*.md"]
myst_heading_anchors = 4
smartquotes_action = "D"  # Dashes only: the quotes of {"auto", "classic"} must stay straight.
nitpicky = True

autodoc_typehints = "none"  # The docstrings give types with their shapes.
autodoc_preserve_defaults = True
napoleon_google_docstring = False
napoleon_use_param = False  # Keeps several names with one description as one entry.
napoleon_custom_sections = [
    (title, "params_style")
    for title in ("Attributes", "Method settings", "Data settings", "Display settings")
]
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"{project} {release}"
html_show_copyright = False
html_copy_source = False

_SOURCE_LINK = re.compile(r"\[`([\w.]+)`\]\(\.\./eac_widgets/[\w/]+\.py\)")
_REDIRECT = """<!doctype html>
<meta http-equiv="refresh" content="0; url=docs/index.html">
<a href="docs/index.html">Documentation</a>
"""


def link_names_to_entries(app, page, source):
    """On a git host, a name in api.md links to its source file. Here it has an entry to link to."""
    if page == "docs/api":
        source[0] = _SOURCE_LINK.sub(r"{py:obj}`\1 <eac_widgets.\1>`", source[0])


def keep_type_as_text(app, env, reference, text):
    """A type such as "(n_samples,) int" names no entry, and is no broken link."""
    is_type = reference.get("refdomain") == "py" and not isinstance(text, nodes.literal)
    return text if is_type else None


def sign_dashboard_by_init(app, kind, name, entry, options, signature, returns):
    """Autodoc would show the ``(*args, **kwargs)`` of traitlets' ``__new__``."""
    if kind == "class" and issubclass(entry, HasTraits):
        _, *parameters = inspect.signature(entry.__init__).parameters.values()
        return stringify_signature(inspect.Signature(parameters), show_annotation=False), None
    return None


def write_front_page(app, error):
    if not error and app.builder.name == "html":
        (app.outdir / "index.html").write_text(_REDIRECT, "utf-8")


def setup(app):
    app.connect("source-read", link_names_to_entries)
    app.connect("missing-reference", keep_type_as_text, priority=900)
    app.connect("autodoc-process-signature", sign_dashboard_by_init)
    app.connect("build-finished", write_front_page)
