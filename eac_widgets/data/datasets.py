"""The built-in data sets, with noise and outliers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.checks import check_choice, check_integer, check_number
from eac_widgets.core.options import seed_of
from eac_widgets.data import shapes

MAX_SAMPLES = 10_000_000
DEFAULT_SAMPLES = 600


@dataclass(frozen=True)
class ShapeOption:
    """A setting that belongs to one shape. An int default makes it a whole number."""

    label: str
    default: float
    low: float
    high: float


@dataclass(frozen=True)
class Synthetic:
    make: Callable[..., shapes.Shape]
    options: dict[str, ShapeOption] = field(default_factory=dict)


SYNTHETIC = {
    "circles": Synthetic(shapes.circles, {"factor": ShapeOption("Inner radius", 0.8, 0.05, 0.98)}),
    "three_rings": Synthetic(shapes.three_rings, {"gap": ShapeOption("Gap", 0.45, 0.05, 0.49)}),
    "half_rings": Synthetic(shapes.half_rings),
    "moons": Synthetic(shapes.moons),
    "spirals": Synthetic(shapes.spirals, {"turns": ShapeOption("Turns", 1.5, 0.5, 4)}),
    "cigars": Synthetic(shapes.cigars, {"separation": ShapeOption("Gap", 0.45, 0.1, 1)}),
    "blobs": Synthetic(
        shapes.blobs,
        {"n_blobs": ShapeOption("Blobs", 3, 1, 30), "spread": ShapeOption("Spread", 0.15, 0.01, 1)},
    ),
    "stretched_blobs": Synthetic(
        shapes.stretched_blobs, {"stretch": ShapeOption("Stretch", 6.0, 1, 15)}
    ),
    "unequal_blobs": Synthetic(shapes.unequal_blobs),
    "bridge": Synthetic(shapes.bridge, {"bridge_share": ShapeOption("On bridge", 0.1, 0, 0.4)}),
    "uniform": Synthetic(shapes.uniform, {"n_features": ShapeOption("Features", 2, 1, 100)}),
}
MEASURED = ("iris", "wine", "breast_cancer", "digits")
DATASETS = (*SYNTHETIC, *MEASURED)


def dataset_name(name: str) -> str:
    """The name as ``DATASETS`` spells it: "Three rings" and "three-rings" are "three_rings"."""
    key = name.lower().replace(" ", "_").replace("-", "_") if isinstance(name, str) else name
    check_choice("dataset", key, DATASETS)
    return key


def shape_options(name: str) -> dict[str, ShapeOption]:
    return SYNTHETIC[name].options if name in SYNTHETIC else {}


@cache
def load_measured(name: str) -> Any:
    """scikit-learn's record of a measured set, with its feature and class names."""
    import sklearn.datasets

    return getattr(sklearn.datasets, f"load_{name}")()


def make_dataset(
    name: str,
    n_samples: int | None = None,
    *,
    noise: float = 0.0,
    outliers: float = 0.0,
    random_state: Any = 0,
    **options: float,
) -> tuple[Floats, Ints]:
    """A built-in data set as ``X`` (n_samples, n_features) and classes ``y`` (n_samples,).

    Parameters
    ----------
    name : str
        One of ``DATASETS``.
    n_samples : int, optional
        600 for a shape. A measured set gives all its rows, or a sample if fewer are asked for.
    noise : float
        The standard deviation of the noise on a shape; on measured data, a share of each
        feature's standard deviation. With one seed, more noise moves the same points farther.
    outliers : float
        The share of rows that are replaced by uniform points around the data, with class -1.
    **options
        The shape's own settings, such as ``factor`` for the circles.
    """
    name = dataset_name(name)
    noise, outliers = check_number("noise", noise, 0), check_number("outliers", outliers, 0, 1)
    if n_samples is not None:
        n_samples = check_integer("n_samples", n_samples, 1, MAX_SAMPLES)
    settings = _check_options(name, options)
    # Separate streams, so that no setting disturbs what another one drew.
    for_shape, for_noise, for_outliers = np.random.default_rng(seed_of(random_state)).spawn(3)

    if name in SYNTHETIC:
        X, y = SYNTHETIC[name].make(n_samples or DEFAULT_SAMPLES, for_shape, **settings)
        rows, unit = for_shape.permutation(len(X)), 1.0
    else:
        X, y = load_measured(name).data, load_measured(name).target
        rows, unit = np.sort(for_shape.permutation(len(X))[:n_samples]), X.std(axis=0)
    X, y = X[rows], y[rows]
    low, high = X.min(axis=0), X.max(axis=0)
    if noise:
        X += noise * unit * for_noise.standard_normal(X.shape)
    if count := round(outliers * len(X)):
        strays, margin = for_outliers.permutation(len(X))[:count], (high - low) / 4
        X[strays] = for_outliers.uniform(low - margin, high + margin, (count, X.shape[1]))
        y[strays] = -1
    return X, y


def _check_options(name: str, given: dict[str, float]) -> dict[str, float]:
    known = shape_options(name)
    if unknown := given.keys() - known.keys():
        has = f"its options are {', '.join(known)}" if known else "it has no options of its own"
        raise ValueError(f"{name} has no option {min(unknown)!r}: {has}.")
    settings = {}
    for key, option in known.items():
        check: Any = check_integer if isinstance(option.default, int) else check_number
        settings[key] = check(key, given.get(key, option.default), option.low, option.high)
    return settings
