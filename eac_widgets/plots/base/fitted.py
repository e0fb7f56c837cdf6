"""What the plots of a tree and its cut accept."""

from typing import Any

from eac_widgets.rivals.result import FlatResult


def result_of(given: Any) -> Any:
    """A fitted estimator's result. Anything else stays as it is, such as a linkage matrix."""
    if isinstance(given, FlatResult):
        raise ValueError(
            f"This plot needs a tree, and method={given.method!r} builds none. "
            'Use consensus(..., method="eac").'
        )
    return getattr(given, "result_", given)
