"""A cache that holds the latest output of each stage."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

Value = TypeVar("Value")


class Memo:
    """The latest output of each stage, kept for as long as its inputs stay the same."""

    def __init__(self) -> None:
        self._latest: dict[str, tuple[object, Any]] = {}

    def __call__(self, stage: str, inputs: object, compute: Callable[[], Value]) -> Value:
        if stage not in self._latest or self._latest[stage][0] != inputs:
            self._latest.pop(stage, None)  # Free the old output before the new one is made.
            self._latest[stage] = inputs, compute()
        return cast(Value, self._latest[stage][1])
