"""Whether features need scaling, and which of them a log scale suits."""

from collections.abc import Sequence

import numpy as np

from eac_widgets._support.arrays import Bools, Floats
from eac_widgets.data.column_names import COMPONENT, COORDINATE, UNNAMED, words
from eac_widgets.data.columns import varies

_DROWNS = 5
"""A column with this many times another's spread has 25 times its say in a distance."""
_DROWNS_COORDINATE = 20
_MANY = 20


def guess_scaling(X: Floats, names: Sequence[str]) -> tuple[str, str]:
    """Standardise only if one column's unit would drown another, and say why. Gaps are NaN."""
    X = np.where(np.isfinite(X), X, np.nan)
    if (kept := np.flatnonzero(varies(X))).size < 2:
        return "none", "There is nothing to balance."
    X, names = X[:, kept], [names[j] for j in kept.tolist()]
    spreads = np.nanstd(X, axis=0)
    wide, narrow = int(spreads.argmax()), int(spreads.argmin())
    ratio = spreads[wide] / max(spreads[narrow], np.finfo(float).tiny)
    placed = len(names) <= 3 and all(
        COORDINATE.match(name) or UNNAMED.match(name) for name in map(words, names)
    )
    if ratio <= (_DROWNS_COORDINATE if placed else _DROWNS):
        return "none", "The features have comparable spreads."
    if _are_components(X, names, spreads):
        return "none", "The features are components, whose spreads say how much each matters."
    if _share_a_unit(X, spreads):
        return "none", "The features share one range, as pixels and genes do."
    return "standard", f"{names[wide]!r} spreads {ratio:,.0f} times as widely as {names[narrow]!r}."


def _are_components(X: Floats, names: Sequence[str], spreads: Floats) -> bool:
    """Named as such, or centred with falling spreads, as principal components are."""
    if all(COMPONENT.match(words(name)) for name in names):
        return True
    centred = np.median(np.abs(np.nanmean(X, axis=0)) / spreads) < 0.25
    falling = np.mean(spreads[1:] <= 1.1 * spreads[:-1]) >= 0.9
    return bool(len(names) >= 5 and centred and falling)


def _share_a_unit(X: Floats, spreads: Floats) -> bool:
    """Whether many columns reach about equally far from 0, as those in different units do not."""
    reach = np.nanmax(np.abs(X), axis=0)
    low, middle, high = np.quantile(reach, [0.02, 0.5, 1])
    if len(reach) >= _MANY and high <= _DROWNS * middle and middle <= _DROWNS * low:
        return True
    # A pixel near the edge, or a rare gene, spreads little because it is mostly blank.
    drowned = X[:, spreads * _DROWNS < spreads.max()]
    blank = (drowned == np.nanmin(drowned, axis=0)).mean(axis=0) > 0.5
    return bool(len(reach) >= 16 and middle >= high / _DROWNS and blank.all())


def skewed(X: Floats) -> Bools:
    """The columns of amounts with a skewness over 1, or all amounts if most of them have that."""
    low, high = np.fmin.reduce(X), np.fmax.reduce(X)
    amounts = (low >= 0) & ((low < X) & (high > X)).any(axis=0)
    centred = X[:, amounts] / high[amounts]
    centred -= np.nanmean(centred, axis=0)
    found = np.zeros(len(amounts), bool)
    found[amounts] = np.nanmean(centred**3, axis=0) > np.nanmean(centred**2, axis=0) ** 1.5
    return np.asarray(amounts if 2 * found.sum() > amounts.sum() else found)
