"""A first guess at what a table's columns are for."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from eac_widgets.core.arrays import Floats
from eac_widgets.data.frames import as_numbers, is_constant, named_columns

_CLASS_WORDS = re.compile(
    r"\b(class(es|e)?|klasse|labels?|species|target|group|gruppe|category|type|kind|variety|"
    r"cultivar|diagnosis|outcome|truth|segment|cluster|digit)( id| no| code| \d+)?$"
)
_ID_WORDS = re.compile(
    r"^id\b|\b(id|uid|key|code|zip|postcode|phone)$|"
    r"^(no|nr|number|index|idx|row|obs|case|sample|subject|patient|unnamed \d+|)$|"
    r"^(row|case|sample|subject|patient|customer|serial|order|account|record) (no|nr|number)$"
)
_UNNAMED = re.compile(r"(column |v|x)?\d+")
_COORDINATES = {"x", "y", "z", "lat", "latitude", "lon", "lng", "long", "longitude"}
_MAX_CLASSES = 50
_DROWNS = 5
"""A column with this many times another's spread has 25 times its say in a distance."""
_DROWNS_COORDINATE = 20


@dataclass(frozen=True)
class Guess:
    features: tuple[str, ...]
    true_labels: str | None
    row_names: str | None
    scaling: str
    set_aside: dict[str, str]
    """Why each of the other columns is not a feature."""
    why_scaling: str


def guess_columns(frame: pd.DataFrame) -> Guess:
    """Which columns to cluster on and how to scale them, and which name or classify the rows."""
    if not len(frame):
        raise ValueError("The table has no rows.")
    columns = named_columns(frame)
    numbers: dict[str, Floats] = {}
    reasons: dict[str, str] = {}
    for name, column in columns.items():
        found = _numbers_or_reason(name, column)
        if isinstance(found, str):
            reasons[name] = found
        else:
            numbers[name] = found

    doubted = {name: why for name in numbers if (why := _why_no_measurement(name, numbers))}
    if "classes" not in [*reasons.values(), *doubted.values()]:
        doubted |= _unnamed_classes({n: v for n, v in numbers.items() if n not in doubted})
    if len(doubted) < len(numbers):  # Else they are all that there is to cluster.
        reasons |= doubted
    reasons = {name: reasons[name] for name in columns if name in reasons}
    features = {name: values for name, values in numbers.items() if name not in reasons}

    classes = [name for name, why in reasons.items() if why == "classes"]
    true_labels = max(reversed(classes), key=_rank_as_classes, default=None)
    row_names = next(
        (name for kind in ("names", "an identifier") for name in reasons if reasons[name] == kind),
        None,
    )
    scaling, why = guess_scaling(features)
    return Guess(tuple(features), true_labels, row_names, scaling, reasons, why)


def guess_scaling(features: dict[str, Floats]) -> tuple[str, str]:
    """Standardise only if one column would drown another, and say why."""
    features = {name: v[np.isfinite(v)] for name, v in features.items() if not is_constant(v)}
    spreads = {name: float(values.std()) for name, values in features.items() if len(values)}
    if len(spreads) < 2:
        return "none", "There is nothing to balance."
    wide, narrow = max(spreads, key=spreads.__getitem__), min(spreads, key=spreads.__getitem__)
    ratio = spreads[wide] / max(spreads[narrow], np.finfo(float).tiny)
    placed = len(spreads) <= 3 and all(
        word in _COORDINATES or _UNNAMED.fullmatch(word) for word in map(_words, spreads)
    )
    if ratio <= (_DROWNS_COORDINATE if placed else _DROWNS):
        return "none", "The features have comparable spreads."
    tops = np.array([features[name].max() for name in spreads])
    if len(tops) >= 16 and (tops >= 0.95 * tops.max()).mean() >= 0.5 and tops.max() > 0:
        return "none", "The features share one range, as pixels do."
    return "standard", f"{wide!r} spreads {ratio:,.0f} times as widely as {narrow!r}."


def _words(name: str) -> str:
    """ "CustomerID" and "customer_id" as "customer id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def _rank_as_classes(name: str) -> tuple[bool, bool]:
    # A column called "cluster" is more likely an earlier result than the truth.
    return not _words(name).startswith("cluster"), bool(_CLASS_WORDS.search(_words(name)))


def _numbers_or_reason(name: str, column: pd.Series) -> Floats | str:
    if column.isna().all():
        return "empty"
    if column.dtype.kind in "mM":
        return "dates or times"
    if column.dtype.kind not in "biuf":
        sample = column.dropna().iloc[:1000].astype(str)
        numeric = pd.to_numeric(sample, errors="coerce").notna().mean()
        coded = sample.str.fullmatch(r"0\d+|\d{19,}").any()
        if numeric < 0.8 or coded or isinstance(column.dtype, pd.CategoricalDtype):
            return _kind_of_text(column.dropna().astype(str))
    try:
        values = as_numbers(column)
    except ValueError as error:
        return str(error)
    if len(values) > 1 and is_constant(values):
        return "constant"
    return "more than half missing" if np.isnan(values).mean() > 0.5 else values


def _kind_of_text(cells: Any) -> str:
    distinct = cells.nunique()
    if distinct == 1:
        return "constant"
    if distinct <= min(_MAX_CLASSES, 0.7 * len(cells)):
        return "classes"
    return "names" if distinct > 0.7 * len(cells) else "text"


def _whole(values: Floats) -> Floats | None:
    """The values that are present, if all are whole numbers."""
    if (np.floor(values[:20]) < values[:20]).any():
        return None
    values = values[np.isfinite(values)]
    return values if len(values) and (np.floor(values) == values).all() else None


def _why_no_measurement(name: str, numbers: dict[str, Floats]) -> str | None:
    words = _words(name)
    if words.startswith("confidence") and "cluster" in numbers:
        return "an earlier result"
    if (values := _whole(numbers[name])) is None:
        return None
    n, distinct = len(values), len(pd.unique(values))
    lone_y = words == "y" and not {"x", "X"} & numbers.keys() and len(numbers) > 2
    if (lone_y or _CLASS_WORDS.search(words)) and distinct <= _MAX_CLASSES and distinct < n:
        return "classes"
    if words in _COORDINATES:
        return None
    first = name == next(iter(numbers))
    steps = np.diff(values)
    if n > 2 and (steps == 1).all() and (first or n >= 10):
        return "a row counter"
    if _ID_WORDS.search(words):
        return "an identifier"
    if distinct < n or n < 20:
        return None
    if np.ptp(values) < 1.5 * n or (first and (steps > 0).all() and np.median(steps) <= 10):
        return "a row counter"  # Shuffled, or with rows taken out.
    digits = {len(str(int(end))) for end in (values.min(), values.max())}
    return "an identifier" if len(digits) == 1 and min(digits) >= (6 if first else 9) else None


def _unnamed_classes(numbers: dict[str, Floats]) -> dict[str, str]:
    """A last or first column of a few small codes: in blocks, or beside true measurements."""
    if len(numbers) < 3:
        return {}
    for name in (list(numbers)[-1], next(iter(numbers))):
        if (values := _whole(numbers[name])) is None:
            continue
        distinct = len(pd.unique(values))
        if distinct > min(_MAX_CLASSES, len(values) / 5) or np.ptp(values) > distinct:
            continue
        in_blocks = np.count_nonzero(np.diff(values)) < distinct
        unlike_the_rest = all(_whole(v) is None for other, v in numbers.items() if other != name)
        if in_blocks or (unlike_the_rest and _UNNAMED.fullmatch(_words(name))):
            return {name: "classes"}
    return {}
