"""Traits whose changes a dashboard follows."""

from types import SimpleNamespace
from typing import Any, TypeVar

import traitlets

Trait = TypeVar("Trait")
Settings = SimpleNamespace
"""The values of a dashboard's settings at one moment, which is all that its work may read."""


def setting(trait: Trait) -> Trait:
    """Mark a trait whose change makes the result stale, and stops long work."""
    trait.tag(role="setting")  # type: ignore[attr-defined]
    return trait


def highlight(trait: Trait) -> Trait:
    """Mark a trait that changes only how the result is shown."""
    trait.tag(role="highlight")  # type: ignore[attr-defined]
    return trait


class Whole(traitlets.Int):  # type: ignore[type-arg]  # Colab's traitlets has no generic traits.
    """An integer trait that takes NumPy's integers too."""

    def validate(self, obj: Any, value: Any) -> Any:
        return super().validate(obj, value.__index__() if hasattr(value, "__index__") else value)
