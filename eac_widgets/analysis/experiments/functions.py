"""Plain functions from X to labels, in the place of clusterers."""

import inspect
from collections.abc import Callable
from typing import Any

_ALSO_CALLED = {"random_state": ("seed",), "n_clusters": ("k",)}
_SUPPLIED = ("random_state", "seed", "n_clusters", "k")


def is_function(method: Any) -> bool:
    return callable(method) and not isinstance(method, type) and not hasattr(method, "fit_predict")


def check(name: str, function: Callable[..., Any]) -> None:
    """Refuse a function that no setting could make callable on X."""
    try:
        inspect.signature(function).bind_partial(None)
    except TypeError:
        raise ValueError(f"The function {name!r} must take X as its first argument.") from None
    except ValueError:  # Some compiled functions have no signature.
        pass


def parameters_named(function: Callable[..., Any], name: str) -> list[str]:
    return [key for key in _options(function) if key in (name, *_ALSO_CALLED.get(name, ()))]


def given_k(function: Callable[..., Any], n_classes: int) -> Any:
    """The k that ``labels_from`` runs it with, or None if it takes none."""
    for key in parameters_named(function, "n_clusters"):
        option = _options(function)[key]
        return n_classes if option.default is option.empty else option.default
    return None


def labels_from(function: Callable[..., Any], X: Any, n_classes: int) -> Any:
    """It gets a copy of X, which it may change. It may also return a result or a fitted model."""
    unset = [key for key, option in _options(function).items() if option.default is option.empty]
    if unknown := [key for key in unset if key not in _SUPPLIED]:
        raise ValueError(
            f"The function needs {unknown[0]!r}, and is given only X, n_clusters (or k) and "
            "random_state (or seed). Give it a default, or fix it with functools.partial."
        )
    rows = X.copy() if hasattr(X, "copy") else X
    found = function(rows, **dict.fromkeys(unset, n_classes))
    return getattr(found, "labels_", getattr(found, "labels", found))


def _options(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    """The parameters after X that can be given by name."""
    try:
        parameters = list(inspect.signature(function).parameters.values())[1:]
    except ValueError:
        return {}
    return {p.name: p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
