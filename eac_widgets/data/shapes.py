"""Synthetic shapes before noise. Each makes n points and their classes."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from eac_widgets._support.arrays import Floats, Ints

Shape = tuple[Floats, Ints]
_TRIANGLE = np.array([[-0.5, -0.29], [0.5, -0.29], [0.0, 0.58]])


def _sizes(n: int, shares: Sequence[int]) -> list[int]:
    """Split n in the given proportions."""
    ends = (n * np.cumsum([0, *shares])) // sum(shares)
    return [int(size) for size in np.diff(ends)]


def _join(parts: Sequence[Floats]) -> Shape:
    return np.concatenate(parts), np.repeat(np.arange(len(parts)), [len(part) for part in parts])


def _polar(radius: float | Floats, angles: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])


def _ring(n: int, radius: float) -> Floats:
    return _polar(radius, np.linspace(0, 2 * np.pi, n, endpoint=False))


def circles(n: int, rng: Generator, factor: float) -> Shape:
    outer, inner = _sizes(n, [1, 1])
    return _join([_ring(outer, 1), _ring(inner, factor)])


def three_rings(n: int, rng: Generator, gap: float) -> Shape:
    sizes = _sizes(n, [4, 4, 1])
    return _join([_ring(size, 1 - i * gap) for i, size in enumerate(sizes)])


def _arcs(sizes: Sequence[int], lift: float) -> list[Floats]:
    upper, lower = (_polar(1, np.linspace(0, np.pi, size)) for size in sizes)
    return [upper, np.array([1, lift]) - lower]


def moons(n: int, rng: Generator) -> Shape:
    return _join(_arcs(_sizes(n, [1, 1]), 0.5))


def half_rings(n: int, rng: Generator) -> Shape:
    arcs = _arcs(_sizes(n, [1, 3]), 0.25)
    return _join([arc + rng.uniform(-0.08, 0.08, arc.shape) for arc in arcs])


def spirals(n: int, rng: Generator, turns: float) -> Shape:
    # The root spaces the points evenly along an arm.
    arms = [np.sqrt(np.linspace(0.02, 1, size)) for size in _sizes(n, [1, 1])]
    return _join([_polar(r, 2 * np.pi * turns * r + i * np.pi) for i, r in enumerate(arms)])


def cigars(n: int, rng: Generator, separation: float) -> Shape:
    """Two long clusters side by side, and two small round ones above them."""
    centres = np.array([[0, -separation], [0, 0], [-0.3, 0.6], [0.3, 0.6]])
    spreads = [[0.55, 0.035], [0.55, 0.035], [0.05, 0.05], [0.05, 0.05]]
    parts = zip(_sizes(n, [4, 4, 1, 1]), centres, spreads, strict=True)
    return _join([centre + spread * _bounded_normal(size, rng) for size, centre, spread in parts])


def _bounded_normal(n: int, rng: Generator) -> Floats:
    """2-D standard normal points within 2.5 of the middle: strays are a setting of their own."""
    radii = np.sqrt(-2 * np.log1p(-rng.uniform(0, 1 - np.exp(-(2.5**2) / 2), n)))
    return _polar(radii, rng.uniform(0, 2 * np.pi, n))


def blobs(n: int, rng: Generator, n_blobs: int, spread: float) -> Shape:
    # On a ring whose neighbours are 1.2 apart.
    centres = _ring(n_blobs, 0.6 / np.sin(np.pi / max(n_blobs, 2)))
    parts = zip(_sizes(n, [1] * n_blobs), centres, strict=True)
    return _join([centre + spread * _bounded_normal(size, rng) for size, centre in parts])


def stretched_blobs(n: int, rng: Generator, stretch: float) -> Shape:
    along, across = np.array([0.8, 0.6]), np.array([-0.6, 0.8])
    axes = 0.07 * np.array([stretch * along, across])
    sizes = _sizes(n, [1, 1, 1])
    return _join(
        [0.6 * (i - 1) * across + _bounded_normal(size, rng) @ axes for i, size in enumerate(sizes)]
    )


def unequal_blobs(n: int, rng: Generator) -> Shape:
    parts = zip(_sizes(n, [12, 6, 2]), 1.8 * _TRIANGLE, [0.33, 0.15, 0.07], strict=True)
    return _join([centre + spread * _bounded_normal(size, rng) for size, centre, spread in parts])


def bridge(n: int, rng: Generator, bridge_share: float) -> Shape:
    """Two blobs and a line of points between them, which belong to the nearer blob."""
    line = round(bridge_share * n)
    left, right = _sizes(n - line, [1, 1])
    X = np.concatenate(
        [
            0.18 * _bounded_normal(left, rng) - [0.8, 0],
            np.column_stack([np.linspace(-0.5, 0.5, line), np.zeros(line)]),
            0.18 * _bounded_normal(right, rng) + [0.8, 0],
        ]
    )
    return X, (X[:, 0] > 0).astype(np.intp)


def uniform(n: int, rng: Generator, n_features: int) -> Shape:
    return _join([rng.uniform(-1, 1, (n, n_features))])
