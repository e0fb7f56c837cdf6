"""From options to a plan: a recipe fills in what is left open, and every value is checked."""

from functools import partial
from numbers import Integral

import numpy as np

from eac_widgets._kernels.linkage.trees import LINKAGES as PLAIN_LINKAGES
from eac_widgets._support.arrays import Matrix
from eac_widgets._support.checks import MAX_PARTITIONS, check_choice, check_integer, check_number
from eac_widgets._support.work import Work
from eac_widgets.core.base_estimators import bases_of
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.core.consensus import GivenPartitions
from eac_widgets.core.lifetime import K_RULES as HEIGHT_RULES
from eac_widgets.core.lifetime import score_by_lifetime
from eac_widgets.core.linkage import link_votes
from eac_widgets.core.options import Options, check_k_range, count_seen, seed_of
from eac_widgets.core.partitions import INITS, EnsemblePlan
from eac_widgets.core.pipeline import PartitionedData, Pipeline
from eac_widgets.core.plan import Plan, Stages
from eac_widgets.core.representatives import Leaves
from eac_widgets.core.weighting import WEIGHTINGS
from eac_widgets.recipes.auto.contrast import score_by_contrast
from eac_widgets.recipes.auto.recipe import AUTO
from eac_widgets.recipes.auto.robust import robust_tree
from eac_widgets.recipes.auto.strength import fine_votes
from eac_widgets.recipes.auto.verdict import judge
from eac_widgets.recipes.classic import CLASSIC
from eac_widgets.recipes.recipe import Defaults

RECIPES = {"auto": AUTO, "classic": CLASSIC}
LINKAGES = ("robust", *PLAIN_LINKAGES)
K_RULES = ("contrast", *HEIGHT_RULES)
ONLY_RULE = {
    "ward": ("gap", "needs heights that end at 1, and those of linkage='ward' have no ceiling"),
    "robust": ("contrast", "reads heights of 1 − C, and those of linkage='robust' are not"),
}


def pipeline_for_data(X: Matrix, metric: str = "euclidean") -> Pipeline:
    return Pipeline(PartitionedData(X, metric), make_plan)


def pipeline_for_partitions(source: GivenPartitions) -> Pipeline:
    """The options that say how to make partitions have no effect on it."""
    return Pipeline(source, partial(make_plan, n_given=source.n_partitions))


def make_plan(options: Options, leaves: Leaves, work: Work, n_given: int | None = None) -> Plan:
    """``n_given`` counts the user's own partitions, where there is no data."""
    check_choice("recipe", options.recipe, RECIPES)
    check_choice("weighting", options.weighting, WEIGHTINGS)
    recipe, ensemble, size = RECIPES[options.recipe], None, options.n_partitions
    if n_given is None:
        defaults = recipe.defaults(options, leaves, work)
        asked = _ensemble_plan(options, defaults, leaves)
        ensemble = recipe.ensemble_plan(asked, leaves, work)
        size = defaults.n_partitions if size is None else size
        check_integer("n_partitions", size, 1, MAX_PARTITIONS)
    else:
        size = n_given if size is None else size
        check_integer("n_partitions", size, 1, n_given, "the number given")
    if options.n_clusters is not None:
        if options.distance_threshold is not None:
            raise ValueError("Set n_clusters or distance_threshold, not both.")
        check_integer("n_clusters", options.n_clusters, 1, len(leaves.rows), _why(leaves))
    if options.distance_threshold is not None:
        check_number("distance_threshold", options.distance_threshold, 0)

    linkage, k_rule = _tree_and_rule(options, *recipe.tree_and_rule(options, n_given is None))
    judged = n_given is None and k_rule in recipe.judged_rules
    by_lifetime = partial(score_by_lifetime, k_rule=k_rule, judged=judged)
    stages = Stages(
        robust_tree if linkage == "robust" else partial(link_votes, linkage=linkage),
        score_by_contrast if k_rule == "contrast" else by_lifetime,
        judge,
        fine_votes if linkage == "robust" else _all_votes,
    )
    cut = options.n_clusters, options.distance_threshold
    return Plan(ensemble, int(size), linkage, k_rule or "", *cut, options.weighting, stages)


def _all_votes(evidence: Coassociation) -> Coassociation:
    return evidence


def _tree_and_rule(options: Options, linkage: str, k_rule: str | None) -> tuple[str, str | None]:
    if options.linkage is not None:
        check_choice("linkage", linkage := options.linkage, LINKAGES)
    if options.k_rule is not None:
        check_choice("k_rule", k_rule := options.k_rule, K_RULES)
    if linkage in ONLY_RULE:
        k_rule, reason = ONLY_RULE[linkage]
        if options.k_rule not in (None, k_rule):
            raise ValueError(f"k_rule={options.k_rule!r} {reason}. Use k_rule={k_rule!r}.")
    return linkage, k_rule


def _ensemble_plan(options: Options, defaults: Defaults, leaves: Leaves) -> EnsemblePlan:
    (n, d), why = leaves.points.shape, _why(leaves)
    given = {name: value for name, value in vars(options).items() if value is not None}
    chosen = defaults._asdict() | given
    check_choice("init", chosen["init"], INITS)
    if not isinstance(chosen["split_at_gaps"], bool | np.bool_):
        raise ValueError(
            f"split_at_gaps must be True, False or None; got {options.split_at_gaps!r}."
        )
    bases = None
    if options.base_estimator is not None:
        settings = {name: value for name, value in given.items() if name in ("init", "max_iter")}
        bases = bases_of(options.base_estimator, settings)
    if isinstance(options.max_features, Integral):  # A count, as in scikit-learn's ensembles.
        count = check_integer("max_features", options.max_features, 1, d, f"as n_features={d}")
        n_features = count if count < d else None
    else:
        n_features = count_seen("max_features", options.max_features, d)
    if n_rows := count_seen("subsample", options.subsample, n):
        why = f"as subsample={options.subsample} leaves {n_rows} rows"
        if options.k_range is None:
            chosen["k_range"] = tuple(min(k, n_rows) for k in chosen["k_range"])
    return EnsemblePlan(
        k_range=check_k_range(chosen["k_range"], n_rows or n, why),
        init=chosen["init"],
        max_iter=check_integer("max_iter", chosen["max_iter"], 1),
        seed=seed_of(options.random_state),
        n_rows=n_rows,
        n_features=n_features,
        bases=bases,
        split_at_gaps=bool(chosen["split_at_gaps"]),
    )


def _why(leaves: Leaves) -> str:
    """What limits a number of clusters."""
    if leaves.exact:
        return f"as n_samples={len(leaves.rows)}"
    return "the number of representative rows"
