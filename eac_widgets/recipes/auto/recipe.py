"""The default recipe's choice of options and stages."""

from dataclasses import replace

from eac_widgets._support.work import Work
from eac_widgets.core.lifetime import K_RULES
from eac_widgets.core.options import Options
from eac_widgets.core.partitions import EnsemblePlan
from eac_widgets.core.representatives import Leaves
from eac_widgets.recipes.auto.coordinates import fine_coordinates_of
from eac_widgets.recipes.auto.two_scales import TwoScales, coarse_share, fine_k_range
from eac_widgets.recipes.recipe import Defaults, Recipe

_FEWEST, _MOST, _VALUES_READ = 64, 200, 20_000_000
"""Large, wide data gets fewer partitions. Each costs more there, and a split rests on more rows."""


def _defaults(options: Options, leaves: Leaves, work: Work) -> Defaults:
    high = fine_k_range(leaves, work)[1]
    n_values = fine_coordinates_of(leaves.points, work).size
    return Defaults(
        n_partitions=max(_FEWEST, min(_MOST, _VALUES_READ // n_values)),
        k_range=(min(2, high), high),
        init="random",  # Unlike k-means++, it makes clusters small where points are dense.
        max_iter=7,
        split_at_gaps=options.base_estimator is None,  # Another algorithm's answer stays its own.
    )


def _two_scales(plan: EnsemblePlan, leaves: Leaves, work: Work) -> EnsemblePlan:
    half = len(leaves.rows) // 2
    # Cuts of one tree say nothing of k. Trees of different rows do.
    if (
        plan.bases
        and plan.bases.only_k_varies
        and plan.sees_all
        and half >= max(plan.k_range[1], 2)
    ):
        plan = replace(plan, n_rows=half, places_unseen=True)
    return TwoScales(
        **vars(plan),
        least_fine_k=fine_k_range(leaves, work)[0],
        coarse_share=coarse_share(leaves, work),
    )


def _tree_and_rule(options: Options, has_data: bool) -> tuple[str, str | None]:
    if not has_data:
        return "average", None
    if options.k_rule in K_RULES:  # These read heights of 1 − C.
        return "average" if options.k_rule == "log-lifetime" else "single", options.k_rule
    return "robust", "contrast"


# Coarse votes link every row, so on a log scale one cluster would always live longest.
AUTO = Recipe(_defaults, _two_scales, _tree_and_rule, judged_rules=("log-lifetime",))
