"""Step 2, the co-association: how often each pair of rows lands in one cluster.

C[i, j] = partitions that put i and j together ÷ partitions that hold both
"""

from typing import Self

import numpy as np

from eac_widgets._kernels.distance_source import gather_similarities
from eac_widgets._kernels.votes.counted import CountedVotes, counted_votes
from eac_widgets._kernels.votes.listed import ListedVotes, only_rows
from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets.core.weighting import list_votes

_ALWAYS_COUNTED = 3000
_SHATTERED = 512
"""With more clusters than this, counting finds few partitions that it can skip."""


class Coassociation:
    """The evidence in ``partitions``, an (n, n_partitions) array of labels.

    A pair that no partition holds has C = 0. ``weights`` and ``weighting`` are those of
    ``list_votes``. The votes are counted when they are first needed.
    """

    def __init__(
        self, partitions: Ints, weights: Floats | None = None, weighting: str | None = None
    ) -> None:
        self.partitions, self.weights, self.weighting = partitions, weights, weighting
        self._listed: ListedVotes | None = None
        self._source: CountedVotes | ListedVotes | None = None

    def __len__(self) -> int:
        return len(self.partitions)

    def listed(self, n_jobs: int | None = None, progress: Progress = no_progress) -> ListedVotes:
        """The votes as lists of each cluster's members."""
        if self._listed is None:
            self._listed = list_votes(
                self.partitions, self.weights, self.weighting, n_jobs, progress
            )
        return self._listed

    def distances(
        self,
        n_jobs: int | None = None,
        progress: Progress = no_progress,
        most_counted: int = _ALWAYS_COUNTED,
    ) -> CountedVotes | ListedVotes:
        """``total · (1 − C)``, a row at a time, as the tree builders read it.

        Whole votes of fine partitions go into an n × n array up to ``most_counted`` rows.
        """
        if self._source is None:
            if self.weights is not None or self.weighting or self._has_few_votes(most_counted):
                self._source = self.listed(n_jobs, progress)
            else:
                self._source = counted_votes(self.partitions, n_jobs, progress)
        return self._source

    def of(self, chosen: Ints | slice) -> Self:
        """The evidence of some of the partitions."""
        weights = None if self.weights is None else self.weights[chosen]
        return type(self)(self.partitions[:, chosen], weights, self.weighting)

    def among(self, rows: Ints) -> Self:
        """The same evidence on some of the rows."""
        part = type(self)(self.partitions[rows], self.weights, self.weighting)
        if self.weighting:  # A cluster's weight depends on all its rows.
            part._listed = only_rows(self.listed(), rows)
        return part

    def _has_few_votes(self, most_counted: int) -> bool:
        """Whether lists are as quick to read as an n × n array of counts."""
        n, n_partitions = self.partitions.shape
        if n > 8000 and n_partitions <= 32:
            return True
        ks = self.partitions.max(axis=0).clip(0) + 1
        most = most_counted if ks.max() <= _SHATTERED else _ALWAYS_COUNTED
        return n > most and float(np.mean(1 / ks)) < 0.015

    def block(self, rows: Ints | None = None, columns: Ints | None = None) -> Floats:
        """``C[np.ix_(rows, columns)]``, where None means all."""
        everyone = np.arange(len(self))
        rows, columns = (everyone if part is None else everyone[part] for part in (rows, columns))
        out = np.empty((len(rows), len(columns)))
        source = self.distances()
        gather_similarities(source, float(source.total), rows, columns, out)
        return out
