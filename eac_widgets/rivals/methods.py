"""The methods by name, and running one on an ensemble."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets.core.base_estimators import thread_pools
from eac_widgets.core.coassociation import Coassociation
from eac_widgets.rivals import lwgp
from eac_widgets.rivals.cspa import cspa
from eac_widgets.rivals.hbgf import hbgf
from eac_widgets.rivals.hypergraph import NO_CLUSTER, Hypergraph
from eac_widgets.rivals.mcla import mcla
from eac_widgets.rivals.voting import voting


class Rival(NamedTuple):
    title: str
    combine: Callable[[Hypergraph, int], Ints]
    weighting: str | None = None  # What it always uses.


RIVALS = {
    "cspa": Rival("CSPA", cspa),
    "mcla": Rival("MCLA", mcla),
    "hbgf": Rival("HBGF", hbgf),
    "lwgp": Rival("LWGP", lwgp.lwgp, lwgp.WEIGHTING),
    "voting": Rival("Voting", voting),
}
METHODS = ("eac", *RIVALS)


class Combiner:
    """Runs methods on one ensemble of (n, n_partitions) labels. They share its hypergraph."""

    def __init__(
        self,
        partitions: Ints,
        weights: Floats | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self._partitions, self._weights, self._n_jobs = partitions, weights, n_jobs
        self._evidence: dict[str | None, Coassociation] = {}
        self._graphs: dict[str | None, Hypergraph] = {}

    def evidence(self, weighting: str | None = None) -> Coassociation:
        fresh = Coassociation(self._partitions, self._weights, weighting)
        return self._evidence.setdefault(weighting, fresh)

    def graph(self, weighting: str | None = None, progress: Progress = no_progress) -> Hypergraph:
        if weighting not in self._graphs:
            graph = Hypergraph.of(self.evidence(weighting).listed(self._n_jobs, progress))
            if not len(graph.sizes):
                raise ValueError(
                    "There are no clusters to combine: every label of every partition that has "
                    "any weight is noise or missing."
                )
            self._graphs[weighting] = graph
        return self._graphs[weighting]

    def labels(
        self, method: str, k: int, weighting: str | None = None, progress: Progress = no_progress
    ) -> Ints:
        """At most k clusters, numbered in order of their first rows, as a tree's are."""
        rival = RIVALS[method]
        graph = self.graph(rival.weighting or weighting, progress)
        # The matrices are small, and sums that threads share would round differently.
        with thread_pools().limit(limits=1, user_api="blas"):
            found = rival.combine(graph, k)
        labels, clustered = np.full(len(found), NO_CLUSTER), found != NO_CLUSTER
        _, firsts, codes = np.unique(found[clustered], return_index=True, return_inverse=True)
        labels[clustered] = firsts.argsort().argsort()[codes]
        return labels
