"""Lloyd's iteration, for any way to hold the points and their clusters."""

from typing import Protocol

from eac_widgets._kernels.jit import method, pasted
from eac_widgets._support.arrays import Bools


class Clustering(Protocol):
    def assign(self) -> None:
        """Give each point to its nearest centre."""

    def update(self) -> bool:
        """Move each centre to its cluster's mean, and say whether any moved."""


@method
def assign(self: Clustering) -> None:
    self.assign()


@method
def update(self: Clustering) -> bool:
    return self.update()


@pasted
def lloyd(clustering: Clustering, max_iter: int, stop: Bools) -> None:
    """Iterate until nothing moves, or ``max_iter`` times. Setting ``stop[0]`` abandons the work."""
    for iteration in range(max_iter + 1):
        if stop[0] or (iteration > 0 and not update(clustering)):
            return
        assign(clustering)
