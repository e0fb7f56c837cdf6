"""A dashboard as a piece of a page. This runs in the kernel of the lesson that made it."""

import base64
import tempfile
from collections.abc import Iterator
from html import escape
from itertools import product
from pathlib import Path
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython
from IPython.display import display

from eac_widgets.widgets.dashboard import Dashboard
from eac_widgets.widgets.explorer.explorer import Explorer

Vary = dict[str, list[Any]]


def exhibit_dashboards(vary: Vary) -> None:
    """From now on, a dashboard is displayed as its ``exhibit``."""
    shell: Any = get_ipython()
    shell.display_formatter.ipython_display_formatter.for_type(
        Dashboard, lambda dashboard: display({"text/html": exhibit(dashboard, vary)}, raw=True)
    )


def exhibit(dashboard: Dashboard, vary: Vary) -> str:
    """The explorer's live panels, and pictures of any other tab, with a list for each setting."""
    # Metadata is JSON, which has a list where a setting has a tuple.
    vary = {name: [tuple(v) if isinstance(v, list) else v for v in vary[name]] for name in vary}
    if not isinstance(dashboard, Explorer):
        return _pictures(dashboard, vary)
    if dashboard.view == "panels":
        return _panels(dashboard, vary)
    panels = f"<details><summary>The live panels</summary>{_panels(dashboard, vary)}</details>"
    return _pictures(dashboard, vary) + panels


def words_on(widget: Any) -> Iterator[str]:
    """The HTML of the texts that are visible in a widget."""
    if widget.layout.display == "none":
        return
    if isinstance(widget, ipywidgets.HTML):
        yield widget.value
    for child in getattr(widget, "children", ()):
        yield from words_on(child)


def _panels(explorer: Explorer, vary: Vary) -> str:
    with tempfile.TemporaryDirectory() as folder:
        page = explorer.save_html(Path(folder, "panels.html"), vary).read_text("utf-8")
    # Inside the lesson's file, which can then be sent by itself and can measure the frame.
    return f'<iframe title="The explorer\'s panels" srcdoc="{escape(page)}"></iframe>'


def _pictures(dashboard: Dashboard, vary: Vary) -> str:
    # Other data would clear the cut, unless that is given along with it.
    now = {name: getattr(dashboard, name) for name in (*vary, *dashboard.OF_THE_DATA)}
    figures = [
        _figure(dashboard.set(**now | dict(zip(vary, values, strict=True))))
        for values in product(*vary.values())
    ]
    dashboard.set(**now)  # Later cells read its result.
    lists = [_list(name, values, now[name]) for name, values in vary.items()]
    return f'<div class="pictures">{"".join(lists + figures)}</div>'


def _figure(dashboard: Dashboard) -> str:
    board = dashboard.wait().tab(dashboard.view).board
    png, summary = base64.b64encode(board.picture()).decode(), escape(dashboard.status.summary)
    return (
        f'<figure hidden><p>{summary}</p><img alt="{escape(description(dashboard))}" '
        f'src="data:image/png;base64,{png}"><figcaption>{"".join(words_on(board))}</figcaption>'
        "</figure>"
    )


def description(dashboard: Dashboard) -> str:
    """What the panels on the open tab tell a screen reader."""
    board = dashboard.tab(dashboard.view).board
    shown = board.layout.grid_template_areas.replace('"', " ").split()
    return " ".join(c.description for name, c in board.canvases.items() if name in shown)


def _list(name: str, values: list[Any], current: Any) -> str:
    options = (f"<option{' selected' * (v == current)}>{escape(str(v))}</option>" for v in values)
    return f"<label>{escape(name.replace('_', ' '))} <select>{''.join(options)}</select></label>"
