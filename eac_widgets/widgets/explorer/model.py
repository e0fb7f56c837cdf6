"""A scene as a model for new rows."""

import os
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.pipeline import Pipeline

from eac_widgets._support.intake import intake, is_anndata
from eac_widgets.data.export import label_table
from eac_widgets.data.frames import as_frame
from eac_widgets.data.loading import accept_input, open_table
from eac_widgets.estimator import EAC
from eac_widgets.widgets.explorer.naming import add_names
from eac_widgets.widgets.explorer.scene import Scene


def fitted_pipeline(scene: Scene) -> Pipeline:
    """It shares nothing with the scene, so fitting it again leaves the explorer alone."""
    model = EAC(metric=scene.metric, **vars(scene.options))
    return Pipeline([*deepcopy(_steps(scene)), ("cluster", model.fit(scene.data.X))])


def placed_rows(scene: Scene, table: Any) -> tuple[Any, pd.DataFrame]:
    """The new rows as a table, and their clusters and confidence on its index."""
    *turns, (_, prepare) = _steps(scene)
    if isinstance(table, str | os.PathLike):
        options = {k: v for k, v in scene.settings.read_options.items() if k != "sheet"}
        table = open_table(accept_input(table), options).frame
    prepared = scene.data.preparation
    table = as_frame(table, prepared.features) if prepared and is_anndata(table) else intake(table)
    for _, turn in turns:
        table = turn.transform(table)
    X = prepare.transform(table)
    if not X.shape[0]:
        raise ValueError("The new table has no rows.")
    rows = np.flatnonzero(prepared.usable_rows(table)) if prepared else np.arange(X.shape[0])
    if not len(rows):
        raise ValueError("No new row has the values that the features need.")
    labels, confidence = scene.result.predict_with_confidence(X[rows], scene.options.n_jobs)
    table = pd.DataFrame(index=range(X.shape[0])) if sparse.issparse(table) else as_frame(table)
    found = label_table(pd.DataFrame(index=table.index), labels, confidence, rows)
    add_names(found, found["cluster"], scene.names)
    return table, found


def _steps(scene: Scene) -> list[tuple[str, Any]]:
    if scene.data.given:
        raise ValueError("A consensus of given partitions has no model to place new rows with.")
    return scene.data.steps()
