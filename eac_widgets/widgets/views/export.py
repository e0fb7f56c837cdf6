"""Download buttons, and the script that gives the same labels."""

from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from pathlib import Path

import ipywidgets

from eac_widgets.core.threads import Progress
from eac_widgets.data import export
from eac_widgets.plots.style import shorten
from eac_widgets.widgets import controls
from eac_widgets.widgets.board import Board
from eac_widgets.widgets.code import script
from eac_widgets.widgets.scene import Scene
from eac_widgets.widgets.transfer import Download
from eac_widgets.widgets.views.base import View
from eac_widgets.widgets.worker import Update

_MOST_LEAVES = 5_000
"""Of a co-association that goes through the browser: 200 MB."""


class ExportView(View):
    label = "Export"
    tooltip = "Download the labelled table, the matrices, the figure or a script"

    def build(self) -> None:
        ex = self.explorer
        offers = [
            self._offer(
                "Labelled table",
                "Your rows, with cluster and confidence, and the selection if there is one.",
                "clusters",
                export.TABLE_FORMATS,
                lambda kind: export.table_bytes(ex.labelled_table(), kind),
            ),
            self._offer(
                "Figure",
                "The five panels.",
                "figure",
                export.FIGURE_FORMATS,
                lambda kind: export.figure_bytes(ex.figure(), kind),
            ),
            self._offer(
                "Co-association",
                "A row and a column for each leaf of the tree, in the table's order.",
                "coassociation",
                export.MATRIX_FORMATS,
                self._coassociation,
            ),
            self._offer(
                "Linkage matrix",
                "The tree, in SciPy's format.",
                "linkage",
                export.MATRIX_FORMATS,
                lambda kind: export.matrix_bytes(ex.result.linkage_matrix, kind),
            ),
            self._offer(
                "Script",
                "Gives the same labels without the explorer.",
                "eac",
                ("py",),
                lambda _: ex.to_code().encode(),
            ),
        ]
        self._code = controls.text_area()
        extras = {"offers": ipywidgets.VBox(offers), "code": self._code}
        self.board = Board(
            ["offers offers offers code code code code"], [], extras=extras
        ).add_class("eac-export")

    def work(self, scene: Scene, progress: Progress) -> Iterator[Update]:
        text = "\n".join(shorten(line, 400) for line in script(scene).splitlines())
        yield partial(setattr, self._code, "value", f"<pre>{escape(text)}</pre>")

    def _offer(
        self, title: str, what: str, noun: str, kinds: tuple[str, ...], make: Callable[[str], bytes]
    ) -> ipywidgets.HBox:
        def file(kind: str) -> tuple[str, bytes]:
            content = make(kind)
            return f"{self._stem()}_{noun}.{kind}", content

        words = controls.text_area()
        words.value = f"<b>{title}</b>{controls.paragraphs(what)}"
        buttons = [
            Download(self.explorer, f".{kind}", f"{title} as .{kind}", partial(file, kind))
            for kind in kinds
        ]
        return ipywidgets.HBox([words, *buttons]).add_class("eac-offer")

    def _stem(self) -> str:
        ex = self.explorer
        table = ex.shown.data.table if ex.shown else None
        return Path(table.own.name if table else ex.dataset).stem.replace(" ", "_")

    def _coassociation(self, kind: str) -> bytes:
        result = self.explorer.result
        if (n := result.tree.n_leaves) > _MOST_LEAVES:
            raise ValueError(
                f"The co-association has {n:,} × {n:,} entries, too many for a download. "
                'Write it from Python: ex.save_coassociation("coassociation.npy").'
            )
        return export.matrix_bytes(result.evidence.block(), kind)
