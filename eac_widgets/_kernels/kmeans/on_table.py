"""k-means on a table D of squared distances, with no coordinates and no centres.

For a cluster S with mean c, |x − c|² = mean of D[x, S] − half the mean of D[S, S].
"""

import math
from typing import NamedTuple

import numpy as np

from eac_widgets._kernels.jit import kernel, subroutine
from eac_widgets._kernels.kmeans.lloyd import lloyd
from eac_widgets._support.arrays import Bools, Floats, Ints


def run_table_kmeans(
    table: Floats, rows: Ints, k: int, seed: int, plus_plus: bool, max_iter: int, stop: Bools
) -> Ints:
    """Labels for ``rows`` of the table. Setting ``stop[0]`` abandons the work."""
    random = np.random.default_rng(seed)
    n = len(table)
    if plus_plus:
        draws, starts = random.random((k, 2 + int(math.log(k)))), np.empty(k, np.intp)
        starts[0] = rows[int(draws[0, 0] * len(rows))]
        cost, lowered = np.zeros((2, n), np.float32)
        cost[rows] = np.inf
        k = _plus_plus(table, draws, starts, cost, lowered, np.empty(n))
        starts = starts[:k]
    else:
        starts = random.choice(rows, k, replace=False)
    labels, nearest = np.full(n, -1), np.zeros(n, np.intp)
    labels[starts] = np.arange(k)
    sums = table[starts].astype(np.float64)
    run = _Run(table, rows, sums, np.ones(k), labels, nearest, np.empty(n), np.empty(k))
    _iterate(run, int(max_iter), stop)
    return nearest[rows]


@kernel
def _plus_plus(
    table: Floats, draws: Floats, chosen: Ints, cost: Floats, lowered: Floats, running: Floats
) -> int:
    """Greedy k-means++, with a row of uniform ``draws`` for each centre's trials.

    It goes on from ``chosen[0]``, and returns how many centres it found.
    """
    for c in range(1, len(draws)):
        latest, potential = table[chosen[c - 1]], 0.0
        for j in range(len(table)):
            cost[j] = min(cost[j], latest[j])
            running[j] = potential = potential + cost[j]
        if potential == 0:
            return c
        least = np.inf
        for draw in draws[c]:
            trial = _first_at_least(running, (1 - draw) * potential)
            distances = table[trial]
            for j in range(len(table)):
                lowered[j] = min(cost[j], distances[j])
            left = _sum(lowered)
            if left < least:
                least, chosen[c] = left, trial
    return len(chosen)


@subroutine
def _first_at_least(rising: Floats, value: float) -> int:
    low, high = 0, len(rising) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if rising[middle] < value else (low, middle)
    return low


@subroutine
def _sum(values: Floats) -> float:
    """In four parts, so that one addition need not wait for the last."""
    a = b = c = d = 0.0
    for j in range(0, len(values) - 3, 4):
        four = values[j : j + 4]
        a, b, c, d = a + four[0], b + four[1], c + four[2], d + four[3]
    for j in range(len(values) & ~3, len(values)):
        a += values[j]
    return a + b + c + d


class _Run(NamedTuple):
    """The state of one k-means run. Arrays over points have an entry for each row of the table."""

    table: Floats
    rows: Ints  # those that are clustered
    sums: Floats  # sums[c, x] is the sum of D[x, S] for cluster c
    sizes: Floats
    labels: Ints  # whose points the sums hold, or -1
    nearest: Ints
    costs: Floats
    within: Floats  # (k,) the sum of D[S, S]

    def assign(self) -> None:
        _, rows, sums, sizes, labels, nearest, costs, within = self
        _find_nearest(sums, sizes, labels, nearest, costs, within)
        for c in range(len(sizes)):
            if sizes[c] == 0:  # As in scikit-learn, it restarts at the worst-served point.
                worst = rows[0]
                for row in rows:
                    worst = row if costs[row] > costs[worst] else worst
                if costs[worst] > 0:
                    nearest[worst], costs[worst] = c, 0

    def update(self) -> bool:
        table, rows, sums, sizes, labels, nearest, _, _ = self
        moved = False
        for row in rows:
            old, new = labels[row], nearest[row]
            if old != new:
                if old >= 0:
                    _add(sums[old], table[row], -1.0)
                    sizes[old] -= 1
                _add(sums[new], table[row], 1.0)
                sizes[new] += 1
                labels[row], moved = new, True
        return moved


@kernel
def _iterate(run: _Run, max_iter: int, stop: Bools) -> None:
    lloyd(run, max_iter, stop)


@subroutine
def _add(total: Floats, distances: Floats, sign: float) -> None:
    for j in range(len(total)):
        total[j] += sign * distances[j]


@subroutine
def _find_nearest(
    sums: Floats, sizes: Floats, labels: Ints, nearest: Ints, costs: Floats, within: Floats
) -> None:
    for c in range(len(sums)):
        within[c] = 0
    for row in range(len(labels)):
        costs[row] = np.inf
        if labels[row] >= 0:
            within[labels[row]] += sums[labels[row], row]
    for c in range(len(sums)):
        if sizes[c]:
            totals, share, spread = sums[c], 1 / sizes[c], within[c] / (2 * sizes[c] * sizes[c])
            for j in range(len(costs)):
                cost = totals[j] * share - spread
                nearest[j] = c if cost < costs[j] else nearest[j]
                costs[j] = min(cost, costs[j])
