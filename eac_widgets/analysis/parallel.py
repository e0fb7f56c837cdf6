"""Independent fits side by side. One alone leaves cores idle, as a tree is built on one thread."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event
from typing import TypeVar

from eac_widgets._kernels.threads import thread_count
from eac_widgets._support.progress import Progress, step_of

Item = TypeVar("Item")
Value = TypeVar("Value")
_MOST_AT_ONCE = 4
"""Each may hold an n × n array."""
_ROWS = range(800, 8001)
"""On fewer, threads mostly wait for the interpreter. On more, those arrays are too large."""
_POLL_SECONDS = 0.02


def fits_at_once(n_rows: int, n_jobs: int | None, own_estimators: bool = False) -> int:
    """A user's estimators are run through joblib, and need not be safe on threads."""
    alone = own_estimators or n_rows not in _ROWS
    return 1 if alone else min(thread_count(n_jobs), _MOST_AT_ONCE)


def map_concurrently(
    work: Callable[[Item, int, Progress], Value],
    items: Sequence[Item],
    at_once: int,
    n_jobs: int | None,
    stage: str,
    progress: Progress,
) -> Generator[Value]:
    """Yield ``work(item, n_jobs, progress)`` for each item, in order, with a share of the threads.

    Closing the generator, or an error from ``progress``, stops the work that is under way.
    """
    threads, at_once = thread_count(n_jobs), min(at_once, len(items))
    if at_once <= 1:
        for done, item in enumerate(items):
            yield work(item, threads, step_of(progress, stage, done, len(items)))
        return
    stopped, pool = Event(), ThreadPoolExecutor(at_once)

    def check(_stage: str, _done: float) -> None:
        if stopped.is_set():
            raise InterruptedError

    try:
        futures = deque(pool.submit(work, item, -(-threads // at_once), check) for item in items)
        for done in range(len(items)):
            progress(stage, done / len(items))
            while wait([futures[0]], _POLL_SECONDS).not_done:
                progress(stage, done / len(items))
            yield futures.popleft().result()
    finally:
        stopped.set()
        pool.shutdown(wait=False, cancel_futures=True)
