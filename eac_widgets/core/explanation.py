"""One line that says what a run chose, and why."""

import numpy as np

from eac_widgets._support.arrays import Floats
from eac_widgets._support.words import plural
from eac_widgets.core.cut import Cut
from eac_widgets.core.plan import Plan, Verdict

RIVAL_MARGIN = 0.45
"""Another k within this much of the best contrast is nearly as good. The seed may decide then."""
_STRUCTURES = {"separated": "separated groups", "overlapping": "overlapping groups"}


def explain(
    plan: Plan, scores: Floats, cut: Cut, verdict: Verdict | None, n_reassigned: int
) -> str:
    parts = [_choice(plan, scores, cut.n_clusters, verdict)]
    if cut.splits_tie:
        parts.append("it splits tied merges, so other clusters are as good")
    parts += [_ensemble(plan), f"{plan.linkage} linkage"]
    if n_reassigned:
        parts.append(f"{plural(n_reassigned, 'row')} reassigned")
    return " · ".join(parts)


def _ensemble(plan: Plan) -> str:
    if plan.ensemble is None:
        return plural(plan.n_partitions, "given partition")
    (low, high), split = plan.ensemble.k_range, ", split at gaps" * plan.ensemble.split_at_gaps
    return f"{plural(plan.n_partitions, 'partition')} with k from {low} to {high}{split}"


def _choice(plan: Plan, scores: Floats, k: int, verdict: Verdict | None) -> str:
    one_cloud = verdict is not None and verdict.structure == "none"
    if plan.cut_is_given:
        return "you chose the cut" + ", in data that cannot be told from one cloud" * one_cloud
    if plan.k_rule != "contrast":
        return f"the {plan.k_rule} rule chose k"
    ranked = 2 + np.argsort(-scores[1:-1], kind="stable")[:4]
    ranked = ranked[scores[ranked - 1] > 0]
    if one_cloud:
        split = f"; its best split is k = {ranked[0]}" if len(ranked) else ""
        return f"no cluster structure: the data cannot be told from one cloud{split}"
    words = f"k = {k} has the highest contrast"
    if verdict:
        words = f"{_STRUCTURES[verdict.structure]}: {words}"
    least = scores[k - 1] - RIVAL_MARGIN
    rivals = [str(other) for other in ranked[1:] if scores[other - 1] >= least]
    return f"{words}, but k = {' or '.join(rivals)} is nearly as good" if rivals else words
