"""One line that says what a run chose, and why."""

from eac_widgets._support.arrays import Floats
from eac_widgets._support.words import plural
from eac_widgets.core.cut import Cut
from eac_widgets.core.options import Plan

_WEAK_CONTRAST = 2


def explain(plan: Plan, scores: Floats, cut: Cut, n_reassigned: int, blobs: bool) -> str:
    low, high = plan.ensemble.k_range
    votes = plural(plan.n_partitions, "partition")
    parts = [
        f"{votes} with k from {low} to {high}{', split at gaps' * plan.ensemble.in_pieces}",
        f"{plan.linkage} linkage",
        _why(plan, scores, cut.n_clusters, blobs),
    ]
    if cut.splits_tie:
        parts.append("it splits tied merges, so other clusters are as good")
    if n_reassigned:
        parts.append(f"{plural(n_reassigned, 'row')} reassigned")
    return " · ".join(parts)


def _why(plan: Plan, scores: Floats, k: int, blobs: bool) -> str:
    if plan.cut_is_given:
        return "you chose the cut"
    if plan.k_rule != "contrast":
        return f"the {plan.k_rule} rule chose k"
    if blobs and plan.linkage == "robust":
        return f"k = {k}, as the data is that many Gaussian blobs, far apart"
    if k == 1:
        return "no cluster structure: no split is clearer than chance"
    doubt = ", but only just:" if scores[k - 1] < _WEAK_CONTRAST else ", as"
    return f"k = {k}{doubt} one more split would cost {scores[k - 1]:.1f}× as much"
