"""``App``: the three dashboards on one page, for ``eac-widgets app``."""

from typing import Any

import ipywidgets

from eac_widgets.widgets.comparison import Comparison
from eac_widgets.widgets.dashboard import Dashboard
from eac_widgets.widgets.data_source.settings import OWN_DATA, TABLE_SETTINGS
from eac_widgets.widgets.explorer.explorer import Explorer
from eac_widgets.widgets.hierarchy.explorer import HierarchyExplorer

_DASHBOARDS: dict[str, type[Dashboard]] = {
    "Evidence accumulation": Explorer,
    "Compare methods": Comparison,
    "Hierarchical clustering": HierarchyExplorer,
}


class App(ipywidgets.Tab):  # type: ignore[misc]
    """A tab for each dashboard. The visitor's table goes with them from one to the next.

    A dashboard is made, and handed the table, only when its tab is opened, so that the hidden ones
    start no work.
    """

    def __init__(self) -> None:
        super().__init__([ipywidgets.VBox() for _ in _DASHBOARDS])
        for index, title in enumerate(_DASHBOARDS):
            self.set_title(index, title)
        self.add_class("eac-app")
        self._open: Dashboard | None = None
        self.observe(self._fill_open_tab, "selected_index")
        self._fill_open_tab()

    def _fill_open_tab(self, change: Any = None) -> None:
        if self.selected_index is None:
            return
        tab = self.children[self.selected_index]
        if tab.children:
            (opened,) = tab.children
            opened.guarded(lambda: opened.set(**self._table_for(opened._own_data)))()
        else:
            kind = list(_DASHBOARDS.values())[self.selected_index]
            tab.children = [kind(**self._table_for(None))]
        (self._open,) = tab.children

    def _table_for(self, held: Any) -> dict[str, Any]:
        """The settings that give the last dashboard's table to one whose table is ``held``."""
        last = self._open
        if last is None or last._own_data is None:
            return {}
        table = {name: getattr(last, name) for name in ("_own_data", *TABLE_SETTINGS)}
        # Only a new table takes the place of the data set that the visitor chose there.
        return table if last._own_data is held else table | {"dataset": OWN_DATA}
