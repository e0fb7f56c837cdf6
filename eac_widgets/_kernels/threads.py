"""Run serial, GIL-free kernels across threads, with progress and a way to stop."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import TypeVar

import joblib
import numba

from eac_widgets._support.progress import Progress

Job = TypeVar("Job")
_POLL_SECONDS = 0.05


@cache
def _available_cores() -> int:
    # joblib knows about container quotas, and lowers numba's setting inside its workers.
    return int(min(joblib.cpu_count(), numba.config.NUMBA_NUM_THREADS))


def thread_count(n_jobs: int | None) -> int:
    """Threads for ``n_jobs``: None and -1 mean every core, -2 all but one, and so on."""
    if n_jobs is not None and n_jobs > 0:
        return n_jobs
    return max(1, _available_cores() + 1 + (n_jobs or -1))


def batches(items: range, n_jobs: int | None, cost_per_item: float) -> list[range]:
    """Split ``items`` among threads, and finer where the work is long enough to report on.

    ``cost_per_item`` is a rough count of arithmetic operations.
    """
    cost = len(items) * cost_per_item
    threads = thread_count(n_jobs) if cost > 2e5 else 1
    count = min(len(items), threads * int(1 + min(cost / 5e7, 25)))
    return [items[i * len(items) // count : (i + 1) * len(items) // count] for i in range(count)]


def run_jobs(
    work: Callable[[Job], object],
    jobs: Sequence[Job],
    n_jobs: int | None,
    stage: str,
    progress: Progress,
    on_stop: Callable[[], None] = lambda: None,
) -> None:
    """Call ``work`` on each job. The calling thread only watches, so Ctrl-C reaches it."""
    pool = ThreadPoolExecutor(thread_count(n_jobs))
    try:
        progress(stage, 0.0)
        pending = {pool.submit(work, job) for job in jobs}
        while pending:
            done, pending = wait(pending, _POLL_SECONDS)
            for future in done:
                future.result()
            progress(stage, 1 - len(pending) / len(jobs))
    except BaseException:
        on_stop()
        raise
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
