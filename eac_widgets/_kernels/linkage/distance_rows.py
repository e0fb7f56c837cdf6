"""What the tree builders share: rows of distances, and a way to watch a long kernel."""

from collections.abc import Callable

import numpy as np

from eac_widgets._kernels import simd
from eac_widgets._kernels.jit import shared, subroutine
from eac_widgets._kernels.simd import WIDTH
from eac_widgets._kernels.threads import run_jobs
from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.progress import Progress

DONE, STOP = range(2)
"""The entries of a kernel's ``status``: the steps it has made, and whether to give up."""
_TOO_FEW_TO_WATCH = 700


def watch(work: Callable[[Ints], object], n: int, progress: Progress) -> None:
    """Run ``work(status)``, which takes about n steps, so that ``progress`` can stop it."""
    status = np.zeros(2, np.intp)
    if n <= _TOO_FEW_TO_WATCH:
        work(status)
        return

    def report(stage: str, done: float) -> None:
        progress(stage, max(done, status[DONE] / n))

    run_jobs(work, [status], 1, "Building the tree", report, lambda: status.put(STOP, 1))


@shared
def padded(n: int) -> int:
    """The length of a row that holds n distances."""
    return (n + 2 * WIDTH - 1) // (2 * WIDTH) * 2 * WIDTH


def new_row(n: int) -> Floats:
    """Room for n distances. NaN marks what is out of play, here the padding."""
    return np.full(padded(n), np.nan)


@subroutine
def nearest(row: Floats, tie: float) -> int:
    """The first position of the smallest value, give or take ``tie``. -1 if all are NaN."""
    even = odd = simd.fill(row, np.inf)
    for j in range(0, len(row), 2 * WIDTH):
        even = simd.lesser(simd.load(row, j), even)
        odd = simd.lesser(simd.load(row, j + WIDTH), odd)
    least = simd.fill(row, simd.smallest(simd.lesser(even, odd)) + tie)
    for j in range(0, len(row), WIDTH):
        bits = simd.bits_at_most(simd.load(row, j), least)
        if bits:
            return int(j + simd.lowest_bit(bits))
    return -1


@subroutine
def keep_lesser(least: Floats, row: Floats, n: int) -> None:
    """Lower the first n of ``least`` to ``row``, where that is less. NaN in ``least`` stays."""
    for j in range(0, n, WIDTH):
        simd.store(least, j, simd.lesser(simd.load(row, j), simd.load(least, j)))
