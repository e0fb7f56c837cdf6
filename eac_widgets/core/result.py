"""Everything that one run of evidence accumulation found."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from eac_widgets.core.arrays import Floats, Ints
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.core.ensemble import Ensemble
from eac_widgets.core.options import Plan
from eac_widgets.core.tree import Cut, Tree


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The outcome of each stage. Its properties are ``EAC``'s fitted attributes without "_"."""

    plan: Plan
    ensemble: Ensemble
    tree: Tree
    lifetimes: Floats
    """(n_leaves,) the lifetimes of k = 1, 2, …, as the k rule measures them."""
    cut: Cut
    counted: Coassociation | None = None

    @property
    def labels(self) -> Ints:
        return self.cut.labels

    @property
    def n_clusters(self) -> int:
        return self.cut.n_clusters

    @property
    def partitions(self) -> Ints:
        return self.ensemble.partitions

    @property
    def linkage_matrix(self) -> Floats:
        return self.tree.linkage_matrix

    @property
    def leaf_of_row(self) -> Ints:
        return np.arange(self.tree.n_leaves)

    @cached_property
    def evidence(self) -> Coassociation:
        """The co-association in its compact form, from which parts can be read."""
        return Coassociation(self.partitions) if self.counted is None else self.counted

    @cached_property
    def coassociation(self) -> Floats:
        """(n_leaves, n_leaves), built on first use."""
        return self.evidence.block()

    def light(self) -> Self:
        """The same result without any n × n array. They are counted again if asked for."""
        return replace(self, counted=None)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self.light())

    def __repr__(self) -> str:
        return (
            f"<Result: {self.n_clusters} clusters of {len(self.labels)} rows, by "
            f"{self.plan.linkage} linkage on {self.partitions.shape[1]} partitions>"
        )
