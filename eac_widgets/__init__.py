"""Evidence Accumulation Clustering: a fast core and live Jupyter dashboards."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from eac_widgets.core.coefficients import (
    agglomerative_coefficient,
    cophenetic_correlation,
    divisive_coefficient,
)
from eac_widgets.core.hierarchy import agnes, diana
from eac_widgets.core.result import Result
from eac_widgets.core.tree import TiedCutWarning, cut
from eac_widgets.data.datasets import make_dataset
from eac_widgets.estimator import EAC

if TYPE_CHECKING:
    from eac_widgets import plots, widgets
    from eac_widgets.widgets.explorer import Explorer

__all__ = [
    "EAC",
    "Explorer",
    "Result",
    "TiedCutWarning",
    "agglomerative_coefficient",
    "agnes",
    "cophenetic_correlation",
    "cut",
    "diana",
    "divisive_coefficient",
    "make_dataset",
    "plots",
    "widgets",
]

# Loaded on first use, so that a script that only clusters imports no plotting or widget library.
_LAZY_PACKAGES = ("plots", "widgets")
_LAZY_NAMES = {
    "Explorer": "widgets.explorer",
}


def __getattr__(name: str) -> Any:
    if name in _LAZY_PACKAGES:
        return import_module(f"{__name__}.{name}")
    if name in _LAZY_NAMES:
        return getattr(import_module(f"{__name__}.{_LAZY_NAMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
