"""Reporting on long work, and stopping it."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Told the stage and the share of it that is done. It stops the work by raising."""


def no_progress(stage: str, done: float) -> None:
    """The ``Progress`` of a caller who is not watching."""


def step_of(progress: Progress, stage: str, step: int, n_steps: int) -> Progress:
    """Reports one step's many stages as the steps done, so that the bar never runs backwards."""
    return lambda _stage, _done: progress(stage, step / n_steps)
