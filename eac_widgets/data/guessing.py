"""A first guess at what a table's columns are for."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from eac_widgets._support.arrays import Floats
from eac_widgets.data import column_names as called
from eac_widgets.data.column_names import words
from eac_widgets.data.columns import (
    as_categories,
    as_numbers,
    as_text,
    named_columns,
    spelling_matters,
    unique_names,
    varies,
)
from eac_widgets.data.distances import holds_distances
from eac_widgets.data.frames import as_frame
from eac_widgets.data.origin import Role, origin_of
from eac_widgets.data.scaling import guess_scaling

CLASSES, CODE, NAMES, IDENTIFIER, COUNTER = (
    *("classes", "a code", "names"),
    *("an identifier", "a row counter"),
)
_CLASS_NAMES = (called.TRUTH, called.GROUPING, called.CIRCUMSTANCE)
"""From the likeliest name of the true labels to the least."""
_MAX_CLASSES = 50
_WIDE = 30
"""Among more columns of numbers than this, one with few values is a rare pixel or gene."""


@dataclass(frozen=True)
class Guess:
    """What :func:`~eac_widgets.guess_columns` takes a table's columns for.

    Attributes
    ----------
    features : tuple of str
        The columns to cluster on.
    true_labels : str or None
        The column of true classes.
    row_names : str or None
        The column that names the rows.
    scaling : {"none", "standard"}
        For :func:`~eac_widgets.prepare`.
    why_scaling : str
        The reason for that scaling.
    set_aside : dict
        Why each of the other columns is not a feature.
    categories : tuple of str
        The columns of classes or codes, whether they are features or not.
    distances : bool
        Whether the table holds the distances between its rows.
    """

    features: tuple[str, ...]
    true_labels: str | None
    row_names: str | None
    scaling: str
    set_aside: dict[str, str]
    why_scaling: str
    categories: tuple[str, ...] = ()
    distances: bool = False


def guess_columns(frame: Any) -> Guess:
    """Guess which columns to cluster on, how to scale them, and which name or classify the rows.

    The guess rests on the columns' names and values. It sets aside identifiers, dates, free text,
    constants and mostly empty columns, and categories unless the table consists mainly of them.

    Parameters
    ----------
    frame : DataFrame, array or AnnData
        A table with at least one row.

    Returns
    -------
    Guess

    Examples
    --------
    >>> table = ew.read_table(b'''name,length,width,species
    ... Ann,1.4,0.2,setosa
    ... Bea,1.3,0.3,setosa
    ... Cy,5.9,2.1,virginica
    ... Di,5.6,2.4,virginica''')
    >>> guess = ew.guess_columns(table)
    >>> guess.features, guess.true_labels, guess.row_names
    (('length', 'width'), 'species', 'name')
    """
    frame = as_frame(frame)
    if not len(frame):
        raise ValueError("The table has no rows.")
    roles, names = origin_of(frame).roles, unique_names(frame.columns)
    given = tuple(name for name in names if roles.get(name) == "feature")
    grouped = {name for group in origin_of(frame).groups.values() for name in group}
    columns = named_columns(frame, [name for name in names if name not in grouped])
    found = {name: _numbers_or_reason(name, c, roles.get(name)) for name, c in columns.items()}
    reasons = {name: why for name, why in found.items() if isinstance(why, str)}
    numbers = {name: values for name, values in found.items() if not isinstance(values, str)}
    if not given and holds_distances(frame):
        name = next(
            (n for n in names[: len(names) - len(frame)] if reasons.get(n) != CLASSES), None
        )
        label = next((name for name, why in reasons.items() if why == CLASSES), None)
        why = "The table holds the distances between its rows."
        features = tuple(n for n in names if n != name and n not in reasons)
        return Guess(features, label, name, "none", reasons, why, distances=True)

    doubted = _no_measurements(numbers, reasons, roles)
    if len(doubted) < len(numbers) or given or {CLASSES, CODE} & {*reasons.values()}:
        reasons |= doubted  # Else they are all that there is to cluster.
    categories = tuple(name for name in names if reasons.get(name) in (CLASSES, CODE))
    declared = [name for name in names if roles.get(name) in ("class", "annotation")]
    reasons = dict.fromkeys(declared, "an annotation") | reasons
    measured = {name: values for name, values in numbers.items() if name not in reasons}

    classes = [name for name in categories if reasons[name] == CLASSES]
    label = max(reversed(classes), key=_rank_as_classes, default=None)
    label = next((name for name in declared if roles[name] == "class"), label)
    free = [name for name in categories if name not in declared]
    if not given and len(free) >= (max(5, 3 * len(measured)) if measured else 1):
        # The table is mostly categories, so they are what it measures.
        if label in free and not any(_rank_as_classes(label)[1:3]):
            label = _odd_one_out({name: columns[name] for name in free})
        if measured or len(free) > 1:
            reasons = {n: why for n, why in reasons.items() if n not in free or n == label}
        else:
            label, reasons = None, {n: why for n, why in reasons.items() if n not in free}

    reasons = {name: reasons[name] for name in names if name in reasons and name not in given}
    features = given or tuple(name for name in names if name not in reasons)
    scaling, why = "none", "The features are used as they are."
    if measured:
        scaling, why = guess_scaling(np.transpose(list(measured.values())), list(measured))
    return Guess(features, label, _row_names(frame, reasons), scaling, reasons, why, categories)


def _row_names(frame: pd.DataFrame, reasons: dict[str, str]) -> str | None:
    """A column of names, else of keys. An index of the user's own comes before mere counting."""
    keys = [name for name, why in reasons.items() if why == IDENTIFIER]
    if isinstance(frame.index, pd.RangeIndex):
        keys += [n for n, why in reasons.items() if why == COUNTER and _names_a_key(words(n))]
    names = [name for name, why in reasons.items() if why == NAMES]
    first = next(iter(reasons), None)
    ranked = sorted([*names, *keys], key=lambda name: (name != first, "phone" in words(name)))
    return next(iter(ranked), None)


def _odd_one_out(columns: dict[str, Any]) -> str | None:
    """The one column with levels of its own, where all the others are answers on one scale."""
    levels = {name: frozenset(as_categories(column).dropna()) for name, column in columns.items()}
    usual = Counter(levels.values()).most_common(1)[0][0]
    odd = [name for name, own in levels.items() if not own & usual]
    return odd[0] if len(odd) == 1 and len(columns) > 3 else None


def _names_a_key(name: str) -> bool:
    return bool(called.KEY.search(name) or called.WHOLE_KEY.search(name))


def _names_classes(name: str) -> bool:
    return not called.COUNT.search(name) and any(kind.search(name) for kind in _CLASS_NAMES)


def _rank_as_classes(name: str) -> list[bool]:
    # A column called "cluster" is more likely an earlier result than the truth.
    name = words(name)
    kinds = (bool(kind.search(name)) for kind in _CLASS_NAMES)
    return [not name.startswith("cluster"), *kinds, not called.CODE.match(name)]


def _numbers_or_reason(name: str, column: pd.Series, role: Role | None) -> Floats | str:
    if column.dtype.kind in "mM":
        return "dates or times"
    if column.dtype.kind not in "biuf" and column.notna().any():
        sample = as_text(column.dropna().iloc[:1000])
        numeric = pd.to_numeric(sample, errors="coerce").notna().mean()
        if numeric >= 0.8 and spelling_matters(
            sample.tolist(), bool(called.KEY.search(words(name)))
        ):
            return IDENTIFIER
        coded = sample.str.fullmatch(r"0\d+|\d{19,}").any()
        if numeric < 0.8 or coded or isinstance(column.dtype, pd.CategoricalDtype):
            return _kind_of_text(name, column, role)
    try:
        values = as_numbers(column)
    except ValueError as error:
        return str(error)
    if (missing := np.isnan(values).mean()) == 1:
        return "empty"
    if len(values) > 1 and not varies(values):
        return "constant"
    if role == "category" or (role == "class" and len(pd.unique(values)) <= _MAX_CLASSES):
        return CLASSES
    return "more than half missing" if missing > 0.5 else values


def _kind_of_text(name: str, column: pd.Series, role: Role | None) -> str:
    cells = as_text(column.dropna())
    distinct = cells.nunique()
    if distinct <= 3 * _MAX_CLASSES:
        distinct = as_categories(cells).nunique()
    if distinct <= 1:
        return "constant"
    remarks = called.REMARK.search(words(name))
    if role in ("category", "class") or distinct <= min(_MAX_CLASSES, 0.7 * len(cells)):
        return "text" if remarks else CLASSES
    sentences = remarks or cells.iloc[:1000].str.count(" ").mean() > 3
    return NAMES if distinct > 0.7 * len(cells) and not sentences else "text"


def _no_measurements(
    numbers: dict[str, Floats], reasons: dict[str, str], roles: dict[str, Role]
) -> dict[str, str]:
    """The columns of numbers that are keys, dates or codes, each with what it is."""
    doubted = {name: why for name in numbers if (why := _why_no_measurement(name, numbers))}
    rest = {n: values for n, values in numbers.items() if n not in doubted}
    named = [name for name, why in (reasons | doubted).items() if why == CLASSES]
    if not any(_names_classes(words(name)) or name in doubted for name in named):
        doubted |= _unnamed_classes(rest)
    doubted |= _codes({name: values for name, values in rest.items() if name not in doubted})
    declared = {name for name, role in roles.items() if role == "number"}
    if "class" in roles.values():
        return {
            n: why for n, why in doubted.items() if n not in declared or why not in (CLASSES, CODE)
        }
    return {n: why for n, why in doubted.items() if n not in declared or why != CODE}


def _whole(values: Floats) -> Floats | None:
    """The values that are present, if all are whole numbers."""
    if (np.floor(values[:20]) < values[:20]).any():
        return None
    values = values[np.isfinite(values)]
    return values if len(values) and (np.floor(values) == values).all() else None


def _why_no_measurement(column: str, numbers: dict[str, Floats]) -> str | None:
    name = words(column)
    if name.startswith("confidence") and "cluster" in map(str.lower, numbers):
        return "an earlier result"
    if called.TIME.search(name) and np.nanmin(numbers[column]) > 19_000_000:  # 20240131, Unix time
        return "dates or times"
    if (values := _whole(numbers[column])) is None:
        return IDENTIFIER if called.KEY.search(name) and name != "id" else None
    n, distinct = len(values), len(pd.unique(values))
    lone_y = name == "y" and not {"x", "X"} & numbers.keys() and len(numbers) > 2
    if distinct <= _MAX_CLASSES and distinct < n:
        if lone_y or _names_classes(name):
            return CLASSES
        if called.CODE.match(name):
            return CODE
    if called.COORDINATE.match(name):
        return None
    first = column == next(iter(numbers))
    steps = np.diff(values)
    if n > 2 and (steps == 1).all() and (n >= 10 or (first and len(numbers) > 2)):
        return COUNTER
    if _names_a_key(name):
        return IDENTIFIER
    if first and called.UNNAMED.match(name) and distinct > 0.8 * n and _dwarfs_the_rest(numbers):
        return IDENTIFIER  # A key may come twice, as when a patient returns.
    if distinct < n or n < 20 or called.AMOUNT.search(name):
        return None
    if called.UNIQUE_KEY.search(name):
        return IDENTIFIER
    rising = (steps > 0).all() and (np.median(steps) <= 10 or not np.ptp(steps))
    if np.ptp(values) < 1.5 * n or (first and rising):
        return COUNTER  # Shuffled, or with rows taken out.
    digits = {len(str(int(end))) for end in (values.min(), values.max())}
    return IDENTIFIER if len(digits) == 1 and min(digits) >= (6 if first else 9) else None


def _dwarfs_the_rest(numbers: dict[str, Floats]) -> bool:
    first, *rest = (np.nanmedian(np.abs(values)) for values in numbers.values())
    return len(rest) > 1 and bool(first >= max(10_000, 100 * max(rest)))


def _codes(numbers: dict[str, Floats]) -> dict[str, str]:
    """Flags, years and a few small codes beside measurements, whose gaps would decide clusters."""
    levels = {
        name: np.unique(values)
        for name, column in numbers.items()
        if len(numbers) <= _WIDE and (values := _whole(column)) is not None
    }
    n_rows = len(next(iter(numbers.values()), ()))
    few = {name: found for name, found in levels.items() if len(found) <= min(12, n_rows / 4)}
    if not any(name not in few for name in numbers):
        return {}
    ranges = Counter((found[0], found[-1]) for found in few.values())
    codes = {}
    for name, found in few.items():
        years = found[0] >= 1900 and found[-1] <= 2100
        # Several columns on one scale are ratings, and a count starts at 0.
        small = found[-1] <= (4 if found[0] == 1 else 2) and ranges[found[0], found[-1]] < 3
        amount = called.AMOUNT.search(words(name)) or called.COORDINATE.match(words(name))
        if not amount and (len(found) == 2 or years or (small and len(found) <= 4)):
            codes[name] = CODE
    return codes


def _unnamed_classes(numbers: dict[str, Floats]) -> dict[str, str]:
    """A last or first column of a few small codes: in blocks, or unlike the other columns."""
    if len(numbers) < 3:
        return {}
    for column in (list(numbers)[-1], next(iter(numbers))):
        codes, name = numbers[column], words(column)
        if not (count := _count_codes(codes)) or called.AMOUNT.search(name):
            continue
        present = codes[np.isfinite(codes)]
        in_blocks = np.count_nonzero(np.diff(present)) < count
        others = [values for other, values in numbers.items() if other != column]
        alike = any(0 < _count_codes(values) <= 2 * count for values in others)
        if in_blocks or (
            not alike
            and (called.UNNAMED.match(name) or (present.min() <= 1 and _separates(codes, others)))
        ):
            return {column: CLASSES}
    return {}


def _count_codes(column: Floats) -> int:
    """How many different codes the column has; 0 if it is not one of codes."""
    if (values := _whole(column)) is None:
        return 0
    distinct = len(pd.unique(values))
    return distinct * bool(np.ptp(values) <= distinct <= min(_MAX_CLASSES, len(values) / 5))


def _separates(codes: Floats, others: list[Floats]) -> bool:
    """Whether the codes account for over half the variance of one of the first other columns."""
    sample = slice(None, None, len(codes) // 5_000 + 1)
    table = pd.DataFrame(np.column_stack([values[sample] for values in others[:50]]))
    table = table.where(np.isfinite(table))
    return bool((table.groupby(codes[sample]).transform("mean").var() > table.var() / 2).any())
