"""The textbook recipe (Fred and Jain, 2005): converged k-means, single linkage, the widest gap."""

from math import isqrt

from eac_widgets._support.work import Work
from eac_widgets.core.options import Options
from eac_widgets.core.partitions import EnsemblePlan
from eac_widgets.core.representatives import Leaves
from eac_widgets.recipes.recipe import Defaults, Recipe


def _defaults(options: Options, leaves: Leaves, work: Work) -> Defaults:
    n = len(leaves.rows)
    k_range = min(2, n), min(max(2, 2 * isqrt(n) - 1), n)
    return Defaults(200, k_range, "k-means++", 300, split_at_gaps=False)


def _as_asked(plan: EnsemblePlan, leaves: Leaves, work: Work) -> EnsemblePlan:
    return plan


def _tree_and_rule(options: Options, has_data: bool) -> tuple[str, str | None]:
    return "single", "gap"


CLASSIC = Recipe(_defaults, _as_asked, _tree_and_rule)
