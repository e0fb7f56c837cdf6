"""What the user asked for."""

from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from eac_widgets._support.checks import check_integer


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
    split_at_gaps: bool | None = None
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
