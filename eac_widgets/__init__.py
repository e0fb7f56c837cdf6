"""Evidence Accumulation Clustering: a fast core and live Jupyter dashboards."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from eac_widgets.analysis.confusion import confusion
from eac_widgets.combining import consensus
from eac_widgets.core.cut import TiedCutWarning, cut
from eac_widgets.core.result import Result
from eac_widgets.data.datasets import make_dataset
from eac_widgets.estimator import EAC
from eac_widgets.hierarchy.algorithms import agnes, diana
from eac_widgets.hierarchy.coefficients import (
    agglomerative_coefficient,
    cophenetic_correlation,
    divisive_coefficient,
)
from eac_widgets.rivals.result import FlatResult

if TYPE_CHECKING:
    from eac_widgets import plots, widgets
    from eac_widgets.analysis.diagnosis.findings import diagnose
    from eac_widgets.analysis.experiments.repeats import classic_methods, compare
    from eac_widgets.analysis.experiments.sweeps import sweep
    from eac_widgets.analysis.profiles import profile_clusters
    from eac_widgets.analysis.stability.convergence import settling
    from eac_widgets.analysis.stability.k_evidence import evidence_for_k
    from eac_widgets.analysis.stability.stable_k import stability
    from eac_widgets.data.distances import distance_matrix
    from eac_widgets.data.export import label_table, save_figure, save_matrix, save_table
    from eac_widgets.data.files.reading import read_table
    from eac_widgets.data.frames import transpose_table
    from eac_widgets.data.guessing import guess_columns
    from eac_widgets.data.preparing import Preparation, prepare
    from eac_widgets.widgets.base.tab import Tab
    from eac_widgets.widgets.comparison import Comparison
    from eac_widgets.widgets.explorer.explorer import Explorer
    from eac_widgets.widgets.hierarchy.explorer import HierarchyExplorer

__all__ = [
    "EAC",
    "Comparison",
    "Explorer",
    "FlatResult",
    "HierarchyExplorer",
    "Preparation",
    "Result",
    "Tab",
    "TiedCutWarning",
    "agglomerative_coefficient",
    "agnes",
    "classic_methods",
    "compare",
    "confusion",
    "consensus",
    "cophenetic_correlation",
    "cut",
    "diagnose",
    "diana",
    "distance_matrix",
    "divisive_coefficient",
    "evidence_for_k",
    "guess_columns",
    "label_table",
    "make_dataset",
    "plots",
    "prepare",
    "profile_clusters",
    "read_table",
    "save_figure",
    "save_matrix",
    "save_table",
    "settling",
    "stability",
    "sweep",
    "transpose_table",
    "widgets",
]

# Loaded on first use, so that a script that only clusters imports no plotting or widget library.
_LAZY_PACKAGES = ("plots", "widgets")
_LAZY_NAMES = {
    "Comparison": "widgets.comparison",
    "classic_methods": "analysis.experiments.repeats",
    "compare": "analysis.experiments.repeats",
    "diagnose": "analysis.diagnosis.findings",
    "sweep": "analysis.experiments.sweeps",
    "HierarchyExplorer": "widgets.hierarchy.explorer",
    "evidence_for_k": "analysis.stability.k_evidence",
    "settling": "analysis.stability.convergence",
    "stability": "analysis.stability.stable_k",
    "guess_columns": "data.guessing",
    "label_table": "data.export",
    "prepare": "data.preparing",
    "Preparation": "data.preparing",
    "distance_matrix": "data.distances",
    "transpose_table": "data.frames",
    "profile_clusters": "analysis.profiles",
    "read_table": "data.files.reading",
    "save_figure": "data.export",
    "save_matrix": "data.export",
    "save_table": "data.export",
    "Tab": "widgets.base.tab",
    "Explorer": "widgets.explorer.explorer",
}


def __getattr__(name: str) -> Any:
    if name in _LAZY_PACKAGES:
        return import_module(f"{__name__}.{name}")
    if name in _LAZY_NAMES:
        return getattr(import_module(f"{__name__}.{_LAZY_NAMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
