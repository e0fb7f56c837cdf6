"""Data on which anyone can see the number of clusters. Each case is a function of the seed."""

from functools import partial

import numpy as np
from sklearn.datasets import make_circles, make_moons


def blobs(seed, n, kind, strays):
    """2 to 6 Gaussians, 10 or more standard deviations apart. Strays have label -1."""
    random = np.random.default_rng(seed)
    k, centres = random.integers(2, min(6, n // 10) + 1), []
    while len(centres) < k:
        centre = random.uniform(0, 14 * k**0.5, 2)
        if all(np.linalg.norm(centre - other) > 10 for other in centres):
            centres.append(centre)
    shares = np.geomspace(1, 3 if kind == "unequal" else 1, k)
    y = np.repeat(np.arange(k), np.round(n * shares / shares.sum()).astype(int))
    X = np.array(centres)[y] + random.normal(size=(len(y), 2))
    if kind == "stretched":
        X = X @ [[1.0, 0.8], [0.2, 0.8]]
    margin, count = 0.2 * np.ptp(X, axis=0), round(strays * n)
    far = random.uniform(X.min(axis=0) - margin, X.max(axis=0) + margin, (count, 2))
    return np.vstack([X, far]), np.append(y, np.full(count, -1))


def shape(seed, n, make, **options):
    return make(n, random_state=seed, **options)


CASES = {
    "noiseless circles": (partial(shape, make=make_circles), (300, 600, 2000)),
    "circles, factor 0.5, noise 0.05": (
        partial(shape, make=make_circles, factor=0.5, noise=0.05),
        (300, 600, 2000),
    ),
    "moons, noise 0.05": (partial(shape, make=make_moons, noise=0.05), (300, 600, 2000)),
    **{
        f"{kind} blobs{', 2% strays' * bool(strays)}": (
            partial(blobs, kind=kind, strays=strays),
            (30, 100, 600),
        )
        for kind in ("round", "stretched", "unequal")
        for strays in (0, 0.02)
    },
}
"""For each name, ``make(seed, n)`` and the sizes to try."""


def _stretched(X, random):
    return X * np.geomspace(10, 1, X.shape[1])


def _with_outliers(X, random):
    return np.vstack([X, 30 * random.normal(size=(2, X.shape[1]))])


def _rounded(X, random):
    return (2 * X / X.std()).round()


def cloud(random, shape, distribution, change):
    X = getattr(random, distribution)(size=shape)
    return change(X, random) if change else X


CLOUDS = {
    f"{distribution}, {name}": partial(cloud, distribution=distribution, change=change)
    for distribution in ("normal", "uniform")
    for name, change in [
        ("round", None),
        ("stretched", _stretched),
        ("with outliers", _with_outliers),
        ("rounded", _rounded),
    ]
}
"""For each name, ``make(random, shape)``."""
