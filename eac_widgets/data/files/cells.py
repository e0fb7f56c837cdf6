"""From columns of text to numbers, however they are spelled."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from eac_widgets._support.arrays import Bools, Ints
from eac_widgets.data.export import FORMULA_START
from eac_widgets.data.files.grid import Notes, OptionNeeded

_MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "-nan", "<na>", "null", "none", "missing", "n.d.", "\\n"}
    | {"?", ".", "-", "--", "–", "—", "#n/a", "#nv", "#div/0!", "#value!", "#num!", "#ref!"}
    | {"#name?", "#null!", "unknown"}
)
_GROUPING = "[ '’\u00a0\u202f\u2009]"
_UNIT = r"[%‰€$£¥]|°[CF]?|[kcmµ]?[mgls]|\s[\pLµ°][\pL/²³]{0,5}"
_SPELLED = (
    r"^(?P<sign>[-+−–(]?)(?P<before>[€$£¥]?)\s?(?P<inner>[-−]?)"
    rf"(?P<digits>(?:\d{{1,3}}(?:{_GROUPING}\d{{3}})+|[.,]?\d)[\d.,]*(?:[eE][-+]?\d+)?)"
    rf"(?P<end>[-)]?)[\s\x{{a0}}]?(?P<after>{_UNIT})?$"
)
_NUMBER = re.compile(
    _SPELLED.replace(r"\pL", "A-Za-z").replace(r"\x{a0}", "") + r"|^[-+]?inf(inity)?$", re.I
)
_DECIMAL = re.compile(r"-?\d+([.,])(?:\d\d?|\d{4,})(?:[eE].*)?")
_OTHER_MARK = {".": ",", ",": "."}
_MOSTLY = 0.8


def is_number(cell: str) -> bool:
    return bool(_NUMBER.match(cell))


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def mask(truths: Any) -> Bools:
    """An Arrow array of truth values as a writable NumPy one, with False for nulls."""
    return np.array(truths.fill_null(False).to_numpy(zero_copy_only=False), bool)


@dataclass(frozen=True)
class _Numbers:
    """A column that holds numbers, before its decimal mark is settled."""

    digits: Any  # Arrow text: a sign, digits and marks
    readings: dict[str, Any]  # the values under each decimal mark that suits every cell


class Converter:
    """Types the columns of one file, which tell each other what its decimal mark is."""

    def __init__(self, lines: Ints, separator: str, decimal: str | None, notes: Notes) -> None:
        self._lines, self._separator, self._decimal, self._notes = lines, separator, decimal, notes

    def convert(self, columns: dict[str, Any]) -> dict[str, Any]:
        numbers = {name: self._find_numbers(name, cells) for name, cells in columns.items()}
        found = [column.readings for column in numbers.values() if column]
        proven = {mark for readings in found if len(readings) == 1 for mark in readings}
        if proven == {","}:
            self._notes.remarks.append("Commas are decimal marks.")
        return {
            name: _to_numpy(self._settle(name, column, proven)) if column else _text(columns[name])
            for name, column in numbers.items()
        }

    def _find_numbers(self, name: str, cells: Any) -> _Numbers | None:
        sample = cells.take(np.arange(0, len(cells), len(cells) // 30 + 1)).to_pylist()
        if plain := _read_plain(cells, sample):
            return _Numbers(cells, plain)
        sample = [cell for cell in sample if not is_missing(cell)]
        if len(sample) > 10 and sum(map(is_number, sample)) < len(sample) / 2:
            return None
        digits = pc.if_else(pc.is_in(pc.utf8_lower(cells), pa.array(_MISSING)), None, cells)
        readings = _read_plain(digits, sample) or _read(digits)
        if not readings:
            if (digits := self._undress(name, digits)) is None:
                return None
            readings = _read(digits) or self._refuse_marks(name, cells, digits)
        if not readings or _is_code(digits, next(iter(readings.values()))):
            return None
        return _Numbers(digits, readings)

    def _undress(self, name: str, cells: Any) -> Any:
        """The cells without units, spaces and unusual signs; None if some are not numbers."""
        cells = pc.utf8_normalize(cells, "NFKC")
        parts = pc.extract_regex(cells, _SPELLED)
        sign, before, inner, digits, end, after = (pc.struct_field(parts, i) for i in range(6))
        infinite = pc.match_substring_regex(cells, r"(?i)^[-+]?inf(inity)?$")
        odd = mask(cells.is_valid()) & mask(parts.is_null()) & ~mask(infinite)
        odd |= mask(pc.not_equal(pc.equal(sign, "("), pc.equal(end, ")")))
        unit = pc.utf8_trim_whitespace(pc.binary_join_element_wise(before, after, ""))
        units = [text for text in unit.unique().to_pylist() if text]
        if len(units) > 1:
            odd |= ~mask(pc.is_in(unit, pa.array(["", units[0], None])))
        elif units and 2 * mask(pc.equal(unit, units[0])).sum() < len(unit) - unit.null_count:
            odd |= mask(pc.equal(unit, units[0]))
        if odd.any():
            if odd.sum() <= max(1, (1 - _MOSTLY) * len(cells)) and parts.null_count < len(cells):
                self._notes.doubts.append(
                    f"Column {name!r} is kept as text: {self._cell(cells, odd)} is not a number "
                    "like the others. Correct or empty that cell to use the column."
                )
            return None
        if units:
            self._notes.remarks.append(f"Column {name!r} is read without its unit {units[0]!r}.")
        signs = pc.binary_join_element_wise(sign, inner, end, "")
        minus = pc.if_else(pc.match_substring_regex(signs, "[-−–(]"), "-", "")
        digits = pc.replace_substring_regex(digits, _GROUPING, "")
        return pc.if_else(infinite, cells, pc.binary_join_element_wise(minus, digits, ""))

    def _refuse_marks(self, name: str, cells: Any, digits: Any) -> dict[str, Any]:
        """Refuse numbers with both decimal marks. Dates and version numbers are just text."""
        point, comma = (mask(_suits(digits, mark)) | mask(digits.is_null()) for mark in ".,")
        if (point | comma).all():
            raise ValueError(
                f"Column {name!r} mixes decimal marks: {self._cell(cells, ~comma)} and "
                f"{self._cell(cells, ~point)}. Use one of them throughout."
            )
        if (point | comma).mean() >= _MOSTLY:
            odd = self._cell(cells, ~point & ~comma)
            self._notes.doubts.append(f"Column {name!r} is kept as text: {odd} is not a number.")
        return {}

    def _settle(self, name: str, column: _Numbers, proven: set[str]) -> Any:
        readings = column.readings
        if self._decimal and self._decimal not in readings:
            odd = self._cell(column.digits, mask(pc.invert(_suits(column.digits, self._decimal))))
            raise OptionNeeded(f"decimal is {self._decimal!r}, but column {name!r} has {odd}.")
        first, *other = readings.values()
        if not other or first is other[0]:
            return first
        if self._decimal or len(proven) == 1:
            return readings[self._decimal or min(proven)]
        # Every mark is followed by three digits, as in 1.234.
        mark = "." if mask(pc.match_substring(column.digits, ".")).any() else ","
        marked = mask(pc.match_substring(column.digits, mark))
        hundreds = mask(pc.match_substring_regex(column.digits, r"^-?\d{3}$")).any()
        usual = "," if self._separator == ";" else "."
        if mark == usual and (self._separator == "," or not hundreds):
            if mark == ",":
                self._notes.remarks.append(f"Commas in {name!r} are taken for decimal marks.")
            return readings[mark]
        raise OptionNeeded(
            f"Column {name!r} is ambiguous: in {self._cell(column.digits, marked)}, {mark!r} may "
            f'mark decimals or thousands. Set decimal="{mark}" or decimal="{_OTHER_MARK[mark]}".'
        )

    def _cell(self, cells: Any, where: Bools) -> str:
        row = int(where.argmax())
        return f"{cells[row].as_py()[:40]!r} on line {self._lines[row]}"


def _suits(digits: Any, mark: str) -> Any:
    """Which cells are numbers if ``mark`` is decimal and the other mark groups thousands."""
    group = _OTHER_MARK[mark]
    whole = rf"(\d*|[1-9]\d{{0,2}}([{group}]\d{{2,3}})*[{group}]\d{{3}})"
    return pc.match_substring_regex(digits, rf"(?i)^-?({whole}([{mark}]\d*)?(e[-+]?\d+)?|inf\w*)$")


def _read_plain(cells: Any, sample: list[str]) -> dict[str, Any]:
    """The quick way, for bare numbers whose ``sample`` shows the decimal mark beyond doubt."""
    proof = next(filter(None, map(_DECIMAL.fullmatch, sample)), None)
    if proof is None or (proof[1] == "," and _contains(cells, ".")):
        return {}
    if not pc.min(pc.binary_length(cells)).as_py():
        cells = pc.if_else(pc.equal(cells, ""), None, cells)
    values = _cast(pc.replace_substring(cells, ",", ".") if proof[1] == "," else cells)
    return {} if values is None else {proof[1]: values}


def _read(digits: Any) -> dict[str, Any]:
    """The values under each decimal mark that suits all cells."""
    present = {mark for mark in ".," if _contains(digits, mark)}
    if not present:
        values = _cast_whole(digits)
        return {} if values is None else {".": values, ",": values}
    readings = {}
    for mark, group in _OTHER_MARK.items():
        if group in present and not pc.all(_suits(digits, mark)).as_py():
            continue
        plain = pc.replace_substring(pc.replace_substring(digits, group, ""), ",", ".")
        if (values := _cast(plain) if mark in present else _cast_whole(plain)) is not None:
            readings[mark] = values
    return readings


def _contains(cells: Any, text: str) -> bool:
    return bool(pc.any(pc.match_substring(cells, text)).as_py())


def _cast_whole(digits: Any) -> Any:
    """As integers if they all are. Floats go first, as Arrow takes 0x1F for an integer."""
    values = _cast(digits)
    whole = None if values is None else _cast(digits, "int64")
    return values if whole is None else whole


def _cast(digits: Any, kind: Any = "float64") -> Any:
    try:
        return digits.cast(kind)
    except pa.ArrowInvalid:
        return None


def _is_code(digits: Any, values: Any) -> bool:
    """Whether the cells are digits that a number would not keep: 007, or too many of them."""
    if pa.types.is_integer(values.type):
        return bool(pc.any(pc.match_substring_regex(digits, r"^0\d")).as_py())
    return bool(pc.all(pc.ascii_is_decimal(digits)).as_py())


def _to_numpy(values: Any) -> Any:
    gappy = pa.types.is_integer(values.type) and values.null_count
    if gappy and (pc.max(pc.abs(values)).as_py() or 0) > 2**53:  # Floats would lose digits.
        return values.to_pandas(types_mapper=lambda _: pd.Int64Dtype())
    return values.to_numpy(zero_copy_only=False)


def _text(cells: Any) -> Any:
    cells = pc.if_else(pc.equal(cells, ""), None, cells)
    lower = pc.ascii_lower(cells)
    if pc.all(pc.is_in(lower, pa.array(["true", "false", None]))).as_py():
        truths = pc.equal(lower, "true").to_pandas()
        return truths.astype("boolean") if cells.null_count else truths
    if not pc.all(pc.string_is_ascii(cells)).as_py():  # macOS stores accents apart.
        cells = pa.array(cells.to_pandas().str.normalize("NFC"), pa.string())
    if pc.any(pc.starts_with(cells, "'")).as_py():
        cells = pc.replace_substring_regex(cells, rf"^'({FORMULA_START})", r"\1")
    return cells.to_pandas()
