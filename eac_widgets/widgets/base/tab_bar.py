"""The buttons that open a dashboard's tabs."""

from collections.abc import Mapping, Sequence
from typing import Any

import anywidget
import traitlets

from eac_widgets.widgets.base.assets import asset
from eac_widgets.widgets.base.tab import Tab


class TabBar(anywidget.AnyWidget):
    """``groups`` lists tabs by name under a label. Any other tab is a group of its own."""

    _esm = asset("tabs.js")

    value = traitlets.Unicode().tag(sync=True)
    groups: "traitlets.List[Any]" = traitlets.List().tag(sync=True)

    def __init__(self, tabs: Mapping[str, type[Tab]], groups: Mapping[str, Sequence[str]]) -> None:
        def entry(name: str, group: str) -> tuple[str, str, str]:
            tab = tabs[name]
            return name, "Overview" if tab.label == group else tab.label, tab.tooltip

        grouped = {name for names in groups.values() for name in names}
        alone = [(tab.label, [name]) for name, tab in tabs.items() if name not in grouped]
        listed = [*groups.items(), *alone]
        super().__init__(
            groups=[(label, [entry(name, label) for name in names]) for label, names in listed]
        )
