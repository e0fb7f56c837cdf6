"""Waiting for what happens in another process."""

import time


def until(condition, seconds=90):
    """The first true value of ``condition()``."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "Waited in vain."
        time.sleep(0.03)
    return value
