"""What the user asked for, and how a recipe fills in the rest."""

from dataclasses import dataclass, fields
from math import isqrt
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from eac_widgets._kernels.linkage.trees import LINKAGES as PLAIN_LINKAGES
from eac_widgets._support.checks import MAX_PARTITIONS, check_choice, check_integer, check_number
from eac_widgets.core.base_estimators import bases_of
from eac_widgets.core.lifetime import K_RULES as HEIGHT_RULES
from eac_widgets.core.partitions import INITS, EnsemblePlan
from eac_widgets.core.weighting import WEIGHTINGS

RECIPES = ("auto", "classic")
LINKAGES = ("robust", *PLAIN_LINKAGES)
K_RULES = ("contrast", *HEIGHT_RULES)
ONLY_RULE = {
    "ward": ("gap", "needs heights that end at 1, and those of linkage='ward' have no ceiling"),
    "robust": ("contrast", "counts every branch, and linkage='robust' passes over the small ones"),
}


@dataclass(frozen=True)
class Options:
    """The parameters of ``EAC``, which documents them. None leaves one to the recipe."""

    n_clusters: int | None = None
    distance_threshold: float | None = None
    recipe: str = "auto"
    n_partitions: int | None = None
    k_range: tuple[int, int] | None = None
    init: str | None = None
    max_iter: int | None = None
    linkage: str | None = None
    k_rule: str | None = None
    weighting: str | None = None
    base_estimator: Any = None
    subsample: float = 1.0
    max_features: float = 1.0
    n_jobs: int | None = None
    random_state: Any = None

    @classmethod
    def of(cls, owner: object) -> Self:
        """The options that an estimator or a dashboard holds as attributes."""
        return cls(**{field.name: getattr(owner, field.name) for field in fields(cls)})


@dataclass(frozen=True)
class Plan:
    """Options that are checked and complete, for data of a known size."""

    ensemble: EnsemblePlan
    n_partitions: int
    linkage: str
    k_rule: str
    n_clusters: int | None
    distance_threshold: float | None
    weighting: str | None = None
    may_take_logs: bool = False  # Whether "log-lifetime" replaces "lifetime" if the votes are few.

    @property
    def cut_is_given(self) -> bool:
        """Whether the user chose the cut, and not the k rule."""
        return self.n_clusters is not None or self.distance_threshold is not None

    @property
    def log_heights(self) -> bool:
        """Whether the merges that matter crowd near height 1, and are best read on a log scale."""
        return self.linkage == "robust" or self.k_rule == "log-lifetime"


def make_plan(options: Options, n: int, d: int = 1, exact: bool = True) -> Plan:
    """Fill ``options`` from their recipe for ``n`` leaves of ``d`` features, and check them."""
    why = f"as n_samples={n}" if exact else "the number of representative rows"
    check_choice("recipe", options.recipe, RECIPES)
    given = {name: value for name, value in vars(options).items() if value is not None}
    chosen = (_auto(options, n, d, why) if options.recipe == "auto" else _classic(n)) | given

    check_choice("init", chosen["init"], INITS)
    check_choice("linkage", chosen["linkage"], LINKAGES)
    check_choice("k_rule", chosen["k_rule"], K_RULES)
    check_choice("weighting", options.weighting, WEIGHTINGS)
    if chosen["linkage"] in ONLY_RULE:
        chosen["k_rule"], reason = ONLY_RULE[chosen["linkage"]]
        if options.k_rule not in (None, chosen["k_rule"]):
            raise ValueError(
                f"k_rule={options.k_rule!r} {reason}. Use k_rule={chosen['k_rule']!r}."
            )
    if options.n_clusters is not None:
        if options.distance_threshold is not None:
            raise ValueError("Set n_clusters or distance_threshold, not both.")
        check_integer("n_clusters", options.n_clusters, 1, n, why)
    if options.distance_threshold is not None:
        check_number("distance_threshold", options.distance_threshold, 0)

    bases = None
    if options.base_estimator is not None:
        settings = {name: value for name, value in given.items() if name in ("init", "max_iter")}
        bases = bases_of(options.base_estimator, settings)
    n_rows = count_seen("subsample", options.subsample, n)
    if isinstance(options.max_features, Integral):  # A count, as in scikit-learn's ensembles.
        count = check_integer("max_features", options.max_features, 1, d, f"as n_features={d}")
        n_features = count if count < d else None
    else:
        n_features = count_seen("max_features", options.max_features, d)
    by_recipe = options.recipe == "auto" and options.k_range is None and not n_rows
    # Cuts of one tree say nothing of k. Trees of different rows do.
    in_halves = by_recipe and bool(bases and bases.only_k_varies) and not n_features and n >= 4
    n_rows = n // 2 if in_halves else n_rows
    if n_rows:
        why = f"as subsample={options.subsample} leaves {n_rows} rows"
        if options.k_range is None:
            chosen["k_range"] = tuple(min(k, n_rows) for k in chosen["k_range"])

    ensemble = EnsemblePlan(
        k_range=check_k_range(chosen["k_range"], n_rows or n, why),
        init=chosen["init"],
        max_iter=check_integer("max_iter", chosen["max_iter"], 1),
        seed=seed_of(options.random_state),
        n_rows=n_rows,
        n_features=n_features,
        bases=bases,
        # Pieces would overrun a k_range that was asked for, or alter another algorithm's answer.
        in_pieces=by_recipe and not bases,
        places_unseen=in_halves,
    )
    return Plan(
        ensemble,
        check_integer("n_partitions", chosen["n_partitions"], 1, MAX_PARTITIONS),
        chosen["linkage"],
        chosen["k_rule"],
        options.n_clusters,
        options.distance_threshold,
        options.weighting,
        may_take_logs=options.k_rule is None and chosen["k_rule"] == "lifetime",
    )


def count_seen(name: str, share: Any, size: int) -> int | None:
    """How many of ``size`` a share leaves, at least one. None if that is all of them."""
    if isinstance(share, bool) or not isinstance(share, Real) or not 0 < float(share) <= 1:
        raise ValueError(f"{name} must be a share above 0 and at most 1; got {share!r}.")
    count = max(1, round(float(share) * size))
    return count if count < size else None


def check_n_jobs(n_jobs: Any) -> int | None:
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or not n_jobs):
        raise ValueError(f"n_jobs must be None or a whole number other than 0; got {n_jobs!r}.")
    return None if n_jobs is None else int(n_jobs)


def _classic(n: int) -> dict[str, Any]:
    return {
        "n_partitions": 200,
        "k_range": (min(2, n), min(max(2, 2 * isqrt(n) - 1), n)),
        "init": "k-means++",
        "max_iter": 300,
        "linkage": "single",
        "k_rule": "gap",
    }


def _auto(options: Options, n: int, d: int, why: str) -> dict[str, Any]:
    # As with the bins of a histogram, one feature supports fewer clusters than two or more.
    root = n ** (1 / 3) if d == 1 else n**0.5
    # Clusters of under four rows on average say nothing, unless there are hardly any rows.
    high = min(int(3 * root), max(n // 4, min(n // 2, 4), 1))
    linkage, k_rule = "robust", "contrast"
    if options.k_range is not None and check_k_range(options.k_range, n, why)[0] <= max(
        2, root / 4
    ):
        linkage, k_rule = "average", "lifetime"  # Coarse votes link everything: no contrast.
    elif options.k_rule in HEIGHT_RULES:
        linkage = "average" if options.k_rule == "log-lifetime" else "single"
    return {
        "n_partitions": 200,
        "k_range": (max(1, min(int(root), 2 * high // 3)), high),
        "init": "random",  # Unlike k-means++, it makes clusters small where points are dense.
        "max_iter": 7,
        "linkage": linkage,
        "k_rule": k_rule,
    }


def check_k_range(k_range: Any, n: int, why: str = "") -> tuple[int, int]:
    if not isinstance(k_range, tuple | list | np.ndarray) or len(k_range) != 2:
        raise ValueError(f"k_range must be a pair (smallest k, largest k); got {k_range!r}.")
    why = why or f"as n_samples={n}"
    low = check_integer("The smallest k of k_range", k_range[0], 1, n, why)
    return low, check_integer("The largest k of k_range", k_range[1], low, n, why)


def seed_of(random_state: Any) -> int:
    """An integer seed for any of scikit-learn's kinds of ``random_state``, or a Generator."""
    if random_state is None:
        random_state = np.random  # As in scikit-learn, np.random.seed then governs it.
    if hasattr(random_state, "bytes"):
        return int.from_bytes(random_state.bytes(4))
    return check_integer("random_state", random_state, 0)
