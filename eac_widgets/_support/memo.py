"""A cache that holds the latest output of each stage."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

Value = TypeVar("Value")


class Memo:
    """The latest output of each stage, kept for as long as its inputs stay the same."""

    def __init__(self) -> None:
        self._latest: dict[str, tuple[object, Any]] = {}

    def __call__(self, stage: str, inputs: object, compute: Callable[[], Value]) -> Value:
        latest = self._latest.get(stage)  # Read once, as another thread may be at the same stage.
        if latest is None or latest[0] != inputs:
            del latest
            self._latest.pop(stage, None)  # Free the old output before the new one is made.
            latest = self._latest[stage] = inputs, compute()
        return cast(Value, latest[1])

    def unfolding(self, stage: str, inputs: object, drafts: Iterator[Value]) -> Iterator[Value]:
        """Ever fuller ``drafts`` of an output or, once those have run to the end, the last only."""
        kept: list[Value] = self(stage, inputs, list)
        if kept:
            yield kept[0]
            return
        for draft in drafts:
            yield draft
        kept.append(draft)

    def copy(self) -> "Memo":
        """One that starts with the same outputs."""
        other = Memo()
        other._latest = self._latest.copy()
        return other
