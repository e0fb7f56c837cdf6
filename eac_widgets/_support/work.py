"""What a stage needs in order to run, besides its input."""

from typing import NamedTuple

from eac_widgets._support.memo import Memo
from eac_widgets._support.progress import Progress, no_progress


class Work(NamedTuple):
    """How a stage runs. None of it changes the result."""

    memo: Memo
    n_jobs: int | None = None
    progress: Progress = no_progress
