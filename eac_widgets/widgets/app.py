"""``App``: the three dashboards on one page, for ``eac-widgets app``."""

from typing import Any

import ipywidgets

from eac_widgets.widgets.comparison import Comparison
from eac_widgets.widgets.explorer.explorer import Explorer
from eac_widgets.widgets.hierarchy.explorer import HierarchyExplorer

_DASHBOARDS = {
    "Evidence accumulation": Explorer,
    "Compare methods": Comparison,
    "Hierarchical clustering": HierarchyExplorer,
}


class App(ipywidgets.Tab):  # type: ignore[misc]
    """A tab for each dashboard, which starts its work when the tab is first opened."""

    def __init__(self) -> None:
        super().__init__([ipywidgets.VBox() for _ in _DASHBOARDS], titles=list(_DASHBOARDS))
        self.add_class("eac-app")
        self.observe(self._fill_open_tab, "selected_index")
        self._fill_open_tab()

    def _fill_open_tab(self, change: Any = None) -> None:
        index = self.selected_index
        if index is not None and not self.children[index].children:
            self.children[index].children = [_DASHBOARDS[self.titles[index]]()]
