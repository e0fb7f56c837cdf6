"""A first guess at what a table's columns are for."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from eac_widgets._support.arrays import Floats
from eac_widgets.data.columns import as_numbers, as_text, is_constant, named_columns, one_spelling

_TRUTH = r"\b(class(es|e)?|clase|cls|klasse|species|especie|espèce|target|truth|gt|y true)|labels?"
_GROUPING = (
    r"\b(groupe?|grupo|grp|gruppe|cat|category|type?|kind|variety|sorte|cultivar|breed|genotype|"
    r"diagnosis|outcome|segment|cluster|digit)"
)
_CIRCUMSTANCE = r"\b(condition|treatment|status|region|site)"
_CLASS_WORDS = [
    re.compile(rf"({words})( id| no| code| num| true| \d+| of .*)?$")
    for words in (_TRUTH, _GROUPING, _CIRCUMSTANCE)
]
"""From the likeliest name of the true labels to the least."""
_COUNT_WORDS = re.compile(r"^(n|no|num|number) \w")
_AMOUNT_WORDS = re.compile(
    rf"{_COUNT_WORDS.pattern}|\b(count|total|amount|price|cost|paid|bid|value|income|salary|sales|"
    r"revenue|pop|population|area|size|weight|mass|age|score|rating|(bed|bath)?rooms|children)\b"
)
_TIME_WORDS = re.compile(r"\b(timestamp|time|date|datum|epoch)\b")
_KEY_WORDS = re.compile(r"id$|\b(no|nr|num|number|identifier|serial|specimen|sample|tag|index)$")
"""These name an identifier only if no value comes twice."""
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
    frame = pd.DataFrame(frame)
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
    named = [name for name, why in (reasons | doubted).items() if why == "classes"]
    if not any(_names_classes(_words(name)) or name in doubted for name in named):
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
    shared = len(tops) >= 16 and (tops >= 0.95 * tops.max()).mean() >= 0.5 and tops.max() > 0
    # A pixel near the edge spreads little because it is mostly blank, not because of its unit.
    drowned = (features[name] for name in spreads if spreads[name] * _DROWNS < spreads[wide])
    if shared and all((values == values.min()).mean() > 0.5 for values in drowned):
        return "none", "The features share one range, as pixels do."
    return "standard", f"{wide!r} spreads {ratio:,.0f} times as widely as {narrow!r}."


def _words(name: str) -> str:
    """ "CustomerID" and "customer_id" as "customer id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def _names_classes(words: str) -> bool:
    return not _COUNT_WORDS.search(words) and any(kind.search(words) for kind in _CLASS_WORDS)


def _rank_as_classes(name: str) -> list[bool]:
    # A column called "cluster" is more likely an earlier result than the truth.
    words = _words(name)
    return [not words.startswith("cluster"), *(bool(kind.search(words)) for kind in _CLASS_WORDS)]


def _numbers_or_reason(name: str, column: pd.Series) -> Floats | str:
    if column.isna().all():
        return "empty"
    if column.dtype.kind in "mM":
        return "dates or times"
    if column.dtype.kind not in "biuf":
        sample = as_text(column.dropna().iloc[:1000])
        numeric = pd.to_numeric(sample, errors="coerce").notna().mean()
        coded = sample.str.fullmatch(r"0\d+|\d{19,}").any()
        if numeric < 0.8 or coded or isinstance(column.dtype, pd.CategoricalDtype):
            return _kind_of_text(as_text(column.dropna()))
    try:
        values = as_numbers(column)
    except ValueError as error:
        return str(error)
    if len(values) > 1 and is_constant(values):
        return "constant"
    return "more than half missing" if np.isnan(values).mean() > 0.5 else values


def _kind_of_text(cells: Any) -> str:
    distinct = cells.nunique()
    if distinct <= 3 * _MAX_CLASSES:
        distinct = one_spelling(cells).nunique()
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
    if words.startswith("confidence") and "cluster" in map(str.lower, numbers):
        return "an earlier result"
    if _TIME_WORDS.search(words) and np.nanmin(numbers[name]) > 19_000_000:  # 20240131, Unix time
        return "dates or times"
    if (values := _whole(numbers[name])) is None:
        return None
    n, distinct = len(values), len(pd.unique(values))
    lone_y = words == "y" and not {"x", "X"} & numbers.keys() and len(numbers) > 2
    if (lone_y or _names_classes(words)) and distinct <= _MAX_CLASSES and distinct < n:
        return "classes"
    if words in _COORDINATES:
        return None
    first = name == next(iter(numbers))
    steps = np.diff(values)
    if n > 2 and (steps == 1).all() and (n >= 10 or (first and len(numbers) > 2)):
        return "a row counter"
    if _ID_WORDS.search(words):
        return "an identifier"
    if distinct < n or n < 20 or _AMOUNT_WORDS.search(words):
        return None
    if _KEY_WORDS.search(words):
        return "an identifier"
    rising = (steps > 0).all() and (np.median(steps) <= 10 or not np.ptp(steps))
    if np.ptp(values) < 1.5 * n or (first and rising):
        return "a row counter"  # Shuffled, or with rows taken out.
    digits = {len(str(int(end))) for end in (values.min(), values.max())}
    return "an identifier" if len(digits) == 1 and min(digits) >= (6 if first else 9) else None


def _unnamed_classes(numbers: dict[str, Floats]) -> dict[str, str]:
    """A last or first column of a few small codes: in blocks, or beside true measurements."""
    if len(numbers) < 3:
        return {}
    for name in (list(numbers)[-1], next(iter(numbers))):
        codes, words = numbers[name], _words(name)
        if not _are_codes(codes) or _AMOUNT_WORDS.search(words):
            continue
        present = codes[np.isfinite(codes)]
        in_blocks = np.count_nonzero(np.diff(present)) < len(pd.unique(present))
        others = [values for other, values in numbers.items() if other != name]
        if in_blocks or (
            not any(map(_are_codes, others))
            and (_UNNAMED.fullmatch(words) or (present.min() <= 1 and _separates(codes, others)))
        ):
            return {name: "classes"}
    return {}


def _are_codes(column: Floats) -> bool:
    if (values := _whole(column)) is None:
        return False
    distinct = len(pd.unique(values))
    spanned = np.ptp(values) <= distinct
    return bool(distinct <= min(_MAX_CLASSES, len(values) / 5) and spanned)


def _separates(codes: Floats, others: list[Floats]) -> bool:
    """Whether the codes account for over half the variance of one of the first other columns."""
    sample = slice(None, None, len(codes) // 5_000 + 1)
    table = pd.DataFrame(np.column_stack([values[sample] for values in others[:50]]))
    table = table.where(np.isfinite(table))
    return bool((table.groupby(codes[sample]).transform("mean").var() > table.var() / 2).any())
