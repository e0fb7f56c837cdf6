"""The explorer's ways out, which its download buttons use too."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from eac_widgets.data import export
from eac_widgets.data.export import Target
from eac_widgets.data.frames import unique_names
from eac_widgets.widgets.aligned import aligned
from eac_widgets.widgets.data_dashboard import DataDashboard


class Exports(DataDashboard):
    """The file's ending chooses its format. No file is replaced without ``overwrite=True``."""

    def labelled_table(self) -> pd.DataFrame:
        """The input table with ``cluster`` and ``confidence``, empty where a row was left out.

        ``selected`` marks the selection, if there is one. Where the tree's leaves are
        representatives, ``leaf`` gives each row's place in the matrices.
        """
        self.wait()  # The selection counts too, although it never makes a result stale.
        scene = self._current()
        data, result = scene.data, scene.result
        table = export.label_table(data.frame(), result.labels, result.confidence, data.kept)
        extras: dict[str, Any] = {}
        if len(selection := scene.settings.selection):
            extras["selected"] = np.isin(np.arange(len(table)), data.table_rows(selection))
        if not result.leaves.exact:
            extras["leaf"] = aligned(result, data).leaf_of_row
        for name, values in extras.items():
            table.insert(table.shape[1], unique_names([*table.columns, name])[-1], values)
        return table

    def save_table(self, path: Target, *, overwrite: bool = False) -> Path:
        """Write ``labelled_table()`` as .csv or .xlsx."""
        return export.save_table(self.labelled_table(), path, overwrite=overwrite)

    def save_coassociation(self, path: Target, *, overwrite: bool = False) -> Path:
        """Write the co-association of the tree's leaves as .csv or .npy."""
        matrix = self._current().result.evidence.block()
        return export.save_matrix(matrix, path, overwrite=overwrite)

    def save_linkage(self, path: Target, *, overwrite: bool = False) -> Path:
        """Write the linkage matrix, in SciPy's format, as .csv or .npy."""
        return export.save_matrix(self._current().result.linkage_matrix, path, overwrite=overwrite)

    def save_figure(self, path: Target, *, overwrite: bool = False) -> Path:
        """Write ``figure()`` as .png, .svg or .pdf."""
        return export.save_figure(self.figure(), path, overwrite=overwrite)
