"""What the analyses share: a sample of too many rows, and one progress bar over many steps."""

import numpy as np

from eac_widgets.core.arrays import Ints
from eac_widgets.core.threads import Progress


def sample_rows(n: int, most: int) -> Ints:
    """All of n rows, or the same sample of ``most`` every time, in order."""
    return np.arange(n) if n <= most else np.sort(np.random.default_rng(1).choice(n, most, False))


def step_of(progress: Progress, stage: str, step: int, n_steps: int) -> Progress:
    """Reports one step's many stages as the steps done, so that the bar never runs backwards."""
    return lambda _stage, _done: progress(stage, step / n_steps)
