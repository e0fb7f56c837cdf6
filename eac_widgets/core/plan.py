"""A plan: the options made complete, and the stages that a recipe chose for them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from eac_widgets._support.arrays import Matrix
from eac_widgets._support.work import Work
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.core.lifetime import KScores
from eac_widgets.core.partitions import EnsemblePlan
from eac_widgets.core.tree import Tree


class Verdict(NamedTuple):
    """Whether the data has clusters at all."""

    structure: str  # "separated", "overlapping" or "none"
    evidence: float  # Against one cloud. From 1 on, it is more than chance gives.


class Stages(NamedTuple):
    build_tree: Callable[[Coassociation, Work], Tree]
    score_k: Callable[[Tree, Coassociation, Work], KScores]
    judge: Callable[[Matrix, Work], Verdict]
    """It is the only stage after the partitions that sees the points."""
    walked_votes: Callable[[Coassociation], Coassociation]
    """The evidence that confidence is measured on."""


@dataclass(frozen=True)
class Plan:
    """Options that are checked and complete, for data of a known size."""

    ensemble: EnsemblePlan | None  # None if the partitions were given.
    n_partitions: int
    linkage: str
    k_rule: str  # Empty until the votes have decided between the lifetime rules.
    n_clusters: int | None
    distance_threshold: float | None
    weighting: str | None
    stages: Stages = field(compare=False, repr=False)

    @property
    def cut_is_given(self) -> bool:
        """Whether the user chose the cut, and not the k rule."""
        return self.n_clusters is not None or self.distance_threshold is not None

    @property
    def log_heights(self) -> bool:
        """Whether the merges that matter crowd near height 1, and are best read on a log scale."""
        return self.linkage == "robust" or self.k_rule == "log-lifetime"
