"""What a recipe decides."""

from collections.abc import Callable
from typing import NamedTuple

from eac_widgets._support.work import Work
from eac_widgets.core.options import Options
from eac_widgets.core.partitions import EnsemblePlan
from eac_widgets.core.representatives import Leaves


class Defaults(NamedTuple):
    """The values of the options that the user leaves at None."""

    n_partitions: int
    k_range: tuple[int, int]
    init: str
    max_iter: int
    split_at_gaps: bool


class Recipe(NamedTuple):
    defaults: Callable[[Options, Leaves, Work], Defaults]
    ensemble_plan: Callable[[EnsemblePlan, Leaves, Work], EnsemblePlan]
    """Completes the plan that the options describe."""
    tree_and_rule: Callable[[Options, bool], tuple[str, str | None]]
    """The linkage and the k rule, for data (True) or for given partitions."""
    judged_rules: tuple[str, ...] = ()
    """The lifetime rules that leave k = 1 to the verdict on the data."""
