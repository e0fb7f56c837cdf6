"""One background thread for a dashboard, on which the latest request wins."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from eac_widgets._support.progress import Progress
from eac_widgets.widgets.base import compiling

Update = Callable[[], None]
"""A change to widgets. It is made on the kernel's thread, as widgets are not thread-safe."""
Job = Callable[[Progress], Iterable[Update]]

# Quick work is finished even when superseded, or nothing would show while a slider moves.
_PATIENCE = 0.3
_DRAFTS_FROM, _DRAFT_DELAY = 0.15, 0.03
"""A draft is shown once its job is this old, if the work has gone on for that long after it."""
_REPORT_EVERY = 0.12
_IDLE_SECONDS = 20


def together(*updates: Update) -> Update:
    def update() -> None:
        for part in updates:
            part()

    return update


@dataclass(frozen=True)
class Draft:
    """An update that the job's next one replaces. Quick work skips it, and so does not flicker."""

    update: Update

    def __call__(self) -> None:
        self.update()


class Superseded(BaseException):
    """Raised from ``progress`` to stop work that nobody wants. No ``except Exception`` hides it."""


class Worker:
    """Runs jobs and hands their updates over, in order. ``on_change`` follows each handover."""

    def __init__(self, on_change: Callable[[], None], synchronous: bool) -> None:
        self._on_change, self._synchronous = on_change, synchronous
        self._signal = threading.Condition()
        self._handover, self._running = threading.RLock(), threading.RLock()
        self._outbox: deque[Update] = deque()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._next: Job | None = None
        self._has_thread = self._closed = False
        # Requests are numbered. Each of these is the number of the latest that got so far.
        self._requested = self._changed = self._answered = self._finished = self._shown = 0
        self.error: Exception | None = None
        self.activity: tuple[str, float] | None = None
        self.handovers = 0

    @property
    def stale(self) -> bool:
        """Whether what is shown belongs to older settings."""
        return self._shown < self._changed

    def submit(self, job: Job, supersedes: bool, from_browser: bool = False) -> None:
        """Run ``job`` next. If it ``supersedes``, what is shown is stale and long work stops."""
        loop = None
        with self._signal:
            if self._closed:
                return
            with suppress(RuntimeError):  # A script has no loop.
                self._loop = loop = asyncio.get_running_loop()
            self._next = job
            self._requested += 1
            if supersedes:
                self._changed = self._requested
        if supersedes and from_browser and loop and not self._synchronous:
            # Quick work is done by then, and spared two messages. A cell might block the loop.
            loop.call_later(_REPORT_EVERY, self._announce)
        elif supersedes:
            self._announce()
        if self._synchronous:
            with self._running:
                self._run_next()
            return
        with self._signal:
            self._signal.notify_all()
            if not self._has_thread:
                self._has_thread = True
                threading.Thread(target=self._serve, name="eac-worker", daemon=True).start()

    def wait(self, timeout: float | None = None, to_the_end: bool = False) -> bool:
        """Wait for the latest job's first update, or for its end, and make the updates here."""

        def ready() -> bool:
            reached = self._finished if to_the_end else self._answered
            return self._closed or reached == self._requested

        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        while True:
            with self._signal:
                self._signal.wait_for(ready, min(_REPORT_EVERY, timeout or _REPORT_EVERY))
                arrived = ready()
            self._hand_over()  # The loop is blocked meanwhile, so progress is shown from here.
            if (arrived and ready()) or time.monotonic() > deadline:
                return ready()

    def close(self) -> None:
        with self._signal:
            self._closed, self._next = True, None
            self._signal.notify_all()

    def _announce(self) -> None:
        with self._handover:
            if self.stale and not self._closed:
                self._on_change()

    def _serve(self) -> None:
        while True:
            with self._signal:
                self._signal.wait_for(lambda: self._next or self._closed, _IDLE_SECONDS)
                if self._next is None:
                    self._has_thread = False
                    return
            self._run_next()

    def _run_next(self) -> None:
        with self._signal:
            job, number, self._next = self._next, self._requested, None
        if job is None:
            return
        started = reported = time.monotonic()
        draft: Draft | None = None
        due = 0.0

        def show(update: Update) -> None:
            nonlocal draft
            draft = None
            self._post(partial(self._show, update, number), answers=number)

        def progress(stage: str, done: float) -> None:
            nonlocal reported
            now = time.monotonic()
            if self._closed or (self._changed > number and now > started + _PATIENCE):
                raise Superseded
            if draft and now >= due:
                show(draft)
            if now > reported + _REPORT_EVERY:
                reported = now
                self._report(compiling.NOTICE if compiling.watcher.depth else stage, done)

        def announce_compiling() -> None:
            self._report(compiling.NOTICE, 0.0)

        error = None
        compiling.watcher.callbacks.add(announce_compiling)
        try:
            for update in job(progress):
                if not isinstance(update, Draft):
                    show(update)
                    continue
                if not draft:
                    due = max(started + _DRAFTS_FROM, time.monotonic() + _DRAFT_DELAY)
                draft = update
            if draft:
                show(draft)
        except Superseded:
            pass
        except Exception as failure:
            error = failure
        except KeyboardInterrupt:  # It reaches only synchronous work.
            error = ValueError("Interrupted. Change a setting to run again.")
            raise
        finally:
            compiling.watcher.callbacks.discard(announce_compiling)
            self._post(partial(self._end, error), answers=number, finishes=number)

    def _report(self, stage: str, done: float) -> None:
        self._post(partial(setattr, self, "activity", (stage, done)))

    def _show(self, update: Update, number: int) -> None:
        self._shown, self.error = number, None
        self.handovers += 1
        update()

    def _end(self, error: Exception | None) -> None:
        self.activity, self.error = None, error or self.error

    def _post(self, update: Update, answers: int = 0, finishes: int = 0) -> None:
        with self._signal:
            self._outbox.append(update)
            self._answered = max(self._answered, answers)
            self._finished = max(self._finished, finishes)
            self._signal.notify_all()
        if self._loop is None or self._synchronous or self._loop.is_closed():
            self._hand_over()
        else:
            self._loop.call_soon_threadsafe(self._hand_over)

    def _hand_over(self) -> None:
        with self._handover:
            if not self._outbox or self._closed:
                return
            while self._outbox:
                try:
                    self._outbox.popleft()()
                except Exception as failure:
                    self.error = failure
            self._on_change()
