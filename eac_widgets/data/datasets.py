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
    """Make a built-in data set, with its true classes.

    Parameters
    ----------
    name : str
        A shape or a measured set from the table below.
    n_samples : int, optional
        By default, 600 points of a shape. A measured set gives all its rows, or a sample if fewer
        are asked for.
    noise : float, default 0
        The standard deviation of the Gaussian noise that is added. On a measured set it is a share
        of each feature's standard deviation. With one seed, more noise moves the same points
        farther.
    outliers : float, default 0
        The share of the rows that are replaced by uniform points around the data. Their class is
        -1, and no score counts them.
    random_state : int, RandomState, Generator or None, default 0
        Makes the data repeatable.
    **options
        The shape's own options, from the table below.

    Returns
    -------
    X : (n_samples, n_features) float
        The points. Every shape but ``uniform`` has two features.
    y : (n_samples,) int
        Each point's class, from 0.

    Notes
    -----
    ===================  ==================================  =======================================
    name                 data                                own options, with their ranges
    ===================  ==================================  =======================================
    ``circles``          Two concentric circles              ``factor=0.8``, the inner radius (0.05
                                                             to 0.98)
    ``three_rings``      Three circles, sized 4:4:1          ``gap=0.45`` between the rings (0.05 to
                                                             0.49)
    ``moons``            Two interlocked half circles
    ``half_rings``       Two thick half circles, sized 1:3
    ``spirals``          Two spiral arms                     ``turns=1.5`` of each arm (0.5 to 4)
    ``cigars``           Two long clusters, two round ones   ``separation=0.45`` between the long
                                                             ones (0.1 to 1)
    ``blobs``            Round clusters, 1.2 apart           ``n_blobs=3`` (1 to 30), and their
                                                             ``spread=0.15`` (0.01 to 1)
    ``stretched_blobs``  Three parallel ellipses             ``stretch=6``, length ÷ width (1 to 15)
    ``unequal_blobs``    Three round clusters, sized 6:3:1
    ``bridge``           Two blobs joined by a line          ``bridge_share=0.1`` of the points lie
                                                             on the line (0 to 0.4)
    ``uniform``          One class, without structure        ``n_features=2`` (1 to 100)
    ``iris``             150 rows, 4 features, 3 classes
    ``wine``             178 rows, 13 features, 3 classes
    ``breast_cancer``    569 rows, 30 features, 2 classes
    ``digits``           1,797 rows, 64 pixels, 10 classes
    ===================  ==================================  =======================================

    Sizes count points. ``circles`` and ``moons`` are scikit-learn's shapes. The last four are the
    measured sets: scikit-learn's copies of UCI data, unscaled.

    Examples
    --------
    >>> X, y = ew.make_dataset("circles", 200, noise=0.05, outliers=0.02, factor=0.5)
    >>> X.shape, int((y == -1).sum())
    ((200, 2), 4)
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
