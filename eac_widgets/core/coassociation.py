"""Co-association: C[i, j] = partitions that put i and j together ÷ partitions that hold both."""

from functools import cached_property

import numpy as np

from eac_widgets._kernels.distance_source import DistanceSource, gather_similarities
from eac_widgets._kernels.votes.counted import CountedVotes, count_votes
from eac_widgets._kernels.votes.labels import LEFT_OUT
from eac_widgets._kernels.votes.listed import ListedVotes
from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets.core.weighting import list_votes


class Coassociation:
    """The evidence in ``partitions``, an (n, n_partitions) array of labels.

    ``source`` gives the distances ``scale · (1 − C)`` to a tree builder. A pair that no
    partition holds has C = 0. ``weights`` and ``weighting`` are those of ``list_votes``.
    ``fine`` promises that clusters are small, of about √n rows.
    """

    def __init__(
        self,
        partitions: Ints,
        n_jobs: int | None = None,
        progress: Progress = no_progress,
        weights: Floats | None = None,
        weighting: str | None = None,
        fine: bool = False,
    ) -> None:
        n, n_partitions = partitions.shape
        self.partitions = partitions
        self.source: DistanceSource
        self.scale: float = n_partitions
        # With few votes to a row, lists are as quick to read as an n × n array of counts.
        few_votes = (n > 8000 and n_partitions <= 32) or (n > 3000 and fine)
        if weights is not None or weighting or few_votes:
            self.source = self.listed = list_votes(partitions, weights, weighting, n_jobs, progress)
            self.scale = self.listed.total
            return
        together = count_votes(partitions, n_jobs, progress)
        held = together[:0]
        if partitions.min() == LEFT_OUT:
            presence = np.where(partitions == LEFT_OUT, LEFT_OUT, 0)
            held = count_votes(presence, n_jobs, progress).astype(together.dtype, copy=False)
        self.source = CountedVotes(n, n_partitions, together, held)

    @cached_property
    def listed(self) -> ListedVotes:
        """The same votes as lists of each cluster's members."""
        return list_votes(self.partitions)

    def __len__(self) -> int:
        return self.source.n

    def block(self, rows: Ints | None = None, columns: Ints | None = None) -> Floats:
        """``C[np.ix_(rows, columns)]``, where None means all."""
        everyone = np.arange(len(self))
        rows, columns = (everyone if part is None else everyone[part] for part in (rows, columns))
        out = np.empty((len(rows), len(columns)))
        gather_similarities(self.source, float(self.scale), rows, columns, out)
        return out
