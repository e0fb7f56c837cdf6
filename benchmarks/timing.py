"""Timing and reporting that the benchmarks share."""

import os
import statistics
import time

from threadpoolctl import threadpool_limits


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(work, repeats=5):
    """The median time of ``work(repeat)``, after a call that warms it up."""
    work(repeats)
    return statistics.median(seconds(lambda r=repeat: work(r)) for repeat in range(repeats))


def at_best_threads(measure):
    """The lowest of ``measure()`` with BLAS and OpenMP on one thread and on all."""
    results = []
    for threads in sorted({1, os.cpu_count()}):
        with threadpool_limits(threads):
            results.append(measure())
    return min(results)


def at_best_spread(measure):
    """The lowest of ``measure(processes)``, in one process at its best threads or in one a core.

    The processes start in a call that does not count.
    """
    measure(os.cpu_count())
    return min(at_best_threads(lambda: measure(1)), measure(os.cpu_count()))


def print_table(header, rows):
    """Print a Markdown table, ready for the docs."""
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
