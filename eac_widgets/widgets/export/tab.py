"""Download buttons, and the script that gives the same result."""

from collections.abc import Iterator
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets

from eac_widgets._support.progress import Progress
from eac_widgets._support.words import shorten
from eac_widgets.widgets.base import controls
from eac_widgets.widgets.base.board import Board
from eac_widgets.widgets.base.tab import Tab
from eac_widgets.widgets.base.transfer import Download
from eac_widgets.widgets.base.worker import Update
from eac_widgets.widgets.export.offers import Export


class ExportTab(Tab):
    label = "Export"
    tooltip = "Download the results, the figure or a script"

    def build(self) -> None:
        offers = list(map(self._offer, self.dashboard.exports()))
        self._code = controls.text_area()
        extras = {"offers": ipywidgets.VBox(offers), "code": self._code}
        self.board = Board(
            ["offers offers offers offers code code code"], [], extras=extras
        ).add_class("eac-export")

    def work(self, scene: Any, progress: Progress) -> Iterator[Update]:
        text = "\n".join(shorten(line, 400) for line in self.dashboard.script(scene).splitlines())
        yield partial(setattr, self._code, "value", f"<pre>{escape(text)}</pre>")

    def _offer(self, offer: Export) -> ipywidgets.HBox:
        def file(kind: str) -> tuple[str, bytes]:
            content = offer.make(kind)
            return f"{self._stem()}_{offer.noun}.{kind}", content

        words = controls.text_area()
        words.value = f"<b>{offer.title}</b>{controls.paragraphs(offer.what)}"
        buttons = [
            Download(self.dashboard, f".{kind}", f"{offer.title} as .{kind}", partial(file, kind))
            for kind in offer.formats
        ]
        return ipywidgets.HBox([words, *buttons]).add_class("eac-offer")

    def _stem(self) -> str:
        ex = self.dashboard
        table = ex.shown.data.table if ex.shown else None
        return Path(table.input.name if table else ex.dataset).stem.replace(" ", "_")
