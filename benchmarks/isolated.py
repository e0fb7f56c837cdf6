"""Peak memory, which only a process of its own can show."""

import multiprocessing
import resource
import sys
from concurrent.futures import ProcessPoolExecutor


def in_fresh_process(work, *arguments):
    """What ``work(*arguments)`` returns, and the whole process's peak memory in MB."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measured, work, arguments).result()


def _measured(work, arguments):
    value = work(*arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return value, peak * (1 if sys.platform == "darwin" else 1024) / 1e6
