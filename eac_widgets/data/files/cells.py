"""From columns of text to numbers, however they are spelled."""

import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from eac_widgets._support.arrays import Bools, Ints
from eac_widgets.data.column_names import KEY, words
from eac_widgets.data.columns import FORMULA_START, MISSING_MARKS, spelling_matters
from eac_widgets.data.files.grid import Notes, OptionNeeded, mask

_GROUPING = "[ '’\u00a0\u202f\u2009]"
_UNIT = r"[%‰€$£¥]|°[CF]?|[kcmµ]?[mgls]|\s[\pLµ°][\pL/²³]{0,5}"
_SPELLED = (
    r"^(?P<sign>[-+−–(]?)(?P<before>[€$£¥]?)\s?(?P<inner>[-−]?)"
    rf"(?P<digits>(?:\d{{1,3}}(?:{_GROUPING}\d{{3}})+|[.,]?\d)[\d.,]*(?:[eE][-+]?\d+)?"
    rf"|(?i:inf(?:inity)?))(?P<end>[-)]?)[\s\x{{a0}}]?(?P<after>{_UNIT})?$"
)
_NUMBER = re.compile(_SPELLED.replace(r"\pL", "A-Za-z").replace(r"\x{a0}", ""), re.I)
_PROOF = re.compile(r"-?(?:0|\d{4,}|\d+(?=.(?!\d{3}$)))([.,])\d+(?:[eE][-+]?\d+)?$")
"""A number whose mark cannot be one of thousands."""
_OTHER_MARK = {".": ",", ",": "."}
_SWAP = bytes.maketrans(b".,", b",.")
_MOSTLY = 0.8


def is_number(cell: str) -> bool:
    return bool(_NUMBER.match(cell))


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING_MARKS


class Converter:
    """Types the columns of one file, which tell each other what its decimal mark is."""

    def __init__(self, lines: Ints, separator: str, decimal: str | None, notes: Notes) -> None:
        self._lines, self._separator, self._decimal, self._notes = lines, separator, decimal, notes
        self.marks: set[str] = set()
        """The decimal marks that some column has beyond doubt."""

    def convert(self, columns: dict[str, Any], samples: dict[str, Any]) -> dict[str, Any]:
        """``samples`` has a few trimmed cells of each column."""
        keys = {
            name
            for j, name in enumerate(list(columns)[:100])
            if _is_key(name, columns[name], first=j == 0)
        }
        found = self._read_bare({n: c for n, c in columns.items() if n not in keys}, samples)
        spelled = {
            name: self._readings(name, pc.utf8_trim_whitespace(cells))
            for name, cells in columns.items()
            if name not in found and name not in keys and _may_be_numbers(cells)
        }
        self.marks |= {
            m for _, readings in spelled.values() if len(readings) == 1 for m in readings
        }
        if self.marks == {","}:
            self._notes.remarks.append("Commas are decimal marks.")
        for name, (digits, readings) in spelled.items():
            if readings:
                found[name] = _to_numpy(self._settle(name, digits, readings))
        return {name: found[name] if name in found else _text(c) for name, c in columns.items()}

    def _read_bare(self, columns: dict[str, Any], samples: dict[str, Any]) -> dict[str, Any]:
        """The quick way, for all the columns of bare numbers at once."""
        whole, decimal = {}, {}
        for name, cells in columns.items():
            present = [cell for cell in samples[name] if not is_missing(cell)]
            if all(cell.removeprefix("-").isdecimal() for cell in present):
                whole[name] = cells
            elif all(map(is_number, present)):
                decimal[name] = cells
        proofs = {
            name: next(filter(None, map(_PROOF.match, samples[name])), "") for name in decimal
        }
        marks = {proof[1] for proof in proofs.values() if proof}
        mark = self._decimal or "".join(marks) or "." * (self._separator == ",")
        found = _read_block(decimal, mark) if len(mark) == 1 else {}
        self.marks = {mark for name in found if proofs[name]}
        return found | _read_block(whole, "")

    def _readings(self, name: str, cells: Any) -> tuple[Any, dict[str, Any]]:
        """The bare digits, and their values under each decimal mark that suits them all."""
        digits = _without_gaps(cells)
        if not (readings := _read(digits)):
            if (digits := self._without_units(name, digits)) is None:
                return None, {}
            readings = _read(digits) or self._refuse_marks(name, cells, digits)
        is_code = readings and _is_code(digits, next(iter(readings.values())))
        return digits, {} if is_code else readings

    def _without_units(self, name: str, cells: Any) -> Any:
        """The cells without units, spaces and unusual signs; None if some are not numbers."""
        parts = pc.extract_regex(cells := pc.utf8_normalize(cells, "NFKC"), _SPELLED)
        sign, before, inner, digits, end, after = (pc.struct_field(parts, i) for i in range(6))
        odd = mask(cells.is_valid()) & mask(parts.is_null())
        odd |= mask(pc.not_equal(pc.equal(sign, "("), pc.equal(end, ")")))
        unit = pc.utf8_trim_whitespace(pc.binary_join_element_wise(before, after, ""))
        units = [text for text in unit.unique().to_pylist() if text]
        if len(units) > 1:
            odd |= ~mask(pc.is_in(unit, pa.array(["", units[0], None])))
        elif units and 2 * mask(pc.equal(unit, units[0])).sum() < len(unit) - unit.null_count:
            odd |= mask(pc.equal(unit, units[0]))
        if odd.any():
            slips = odd.sum() <= max(1, (1 - _MOSTLY) * len(cells)) and parts.null_count < len(
                cells
            )
            if slips and not _has(cells, r"^0\d+$"):
                self._doubt(name, cells, odd)
            return None
        if units:
            self._notes.remarks.append(f"Column {name!r} is read without its unit {units[0]!r}.")
        signs = pc.binary_join_element_wise(sign, inner, end, "")
        minus = pc.if_else(pc.match_substring_regex(signs, "[-−–(]"), "-", "")
        digits = pc.replace_substring_regex(digits, _GROUPING, "")
        return pc.binary_join_element_wise(minus, digits, "")

    def _refuse_marks(self, name: str, cells: Any, digits: Any) -> dict[str, Any]:
        """Refuse numbers with both decimal marks. Dates and version numbers are just text."""
        point, comma = (mask(_suits(digits, mark)) | mask(digits.is_null()) for mark in ".,")
        if (point | comma).all():
            raise ValueError(
                f"Column {name!r} mixes decimal marks: {self._cell(cells, ~comma)} and "
                f"{self._cell(cells, ~point)}. Use one of them throughout."
            )
        if (point | comma).mean() >= _MOSTLY:
            self._doubt(name, cells, ~point & ~comma)
        return {}

    def _settle(self, name: str, digits: Any, readings: dict[str, Any]) -> Any:
        if self._decimal and self._decimal not in readings:
            odd = self._cell(digits, mask(pc.invert(_suits(digits, self._decimal))))
            raise OptionNeeded(f"decimal is {self._decimal!r}, but column {name!r} has {odd}.")
        first, *other = readings.values()
        if not other or first is other[0]:
            return first
        if self._decimal or len(self.marks) == 1:
            return readings[self._decimal or min(self.marks)]
        # Every mark is followed by three digits, as in 1.234.
        mark = "." if _has(digits, r"\.") else ","
        usual = "," if self._separator == ";" else "."
        if mark == usual and (self._separator == "," or not _has(digits, r"^-?\d{3}$")):
            if mark == ",":
                self._notes.remarks.append(f"Commas in {name!r} are taken for decimal marks.")
            return readings[mark]
        marked = self._cell(digits, mask(pc.match_substring(digits, mark)))
        raise OptionNeeded(
            f"Column {name!r} is ambiguous: in {marked}, {mark!r} may mark decimals or thousands. "
            f'Set decimal="{mark}" or decimal="{_OTHER_MARK[mark]}".'
        )

    def _doubt(self, name: str, cells: Any, odd: Bools) -> None:
        self._notes.doubts.append(
            f"Column {name!r} is kept as text: {self._cell(cells, odd)} is not a number like the "
            "others. Correct or empty that cell to use the column."
        )

    def _cell(self, cells: Any, where: Bools) -> str:
        row = int(where.argmax())
        return f"{cells[row].as_py()[:40]!r} on line {self._lines[row]}"


def _is_key(name: str, cells: Any, first: bool) -> bool:
    """Whether the cells name their rows in a way that numbers would spoil, as 1.1 and 1.10 do."""
    named = bool(KEY.search(words(name)))
    if not (named or first or (cells[0].as_py() or "").startswith("+")):
        return False
    return spelling_matters([cell.strip() for cell in cells[:1000].to_pylist() if cell], named)


def _may_be_numbers(cells: Any) -> bool:
    sample = cells.take(np.arange(0, len(cells), len(cells) // 30 + 1)).fill_null("").to_pylist()
    sample = [cell for cell in map(str.strip, sample) if not is_missing(cell)]
    return len(sample) <= 10 or sum(map(is_number, sample)) >= len(sample) / 2


def _read_block(columns: dict[str, Any], mark: str) -> dict[str, Any]:
    """Those columns that hold only gaps and bare numbers: with ``mark``, or whole without one."""
    if not columns:
        return {}
    cells, kind = pa.chunked_array(columns.values()), "float64" if mark else "int64"
    if mark == ",":
        cells = pa.chunked_array(map(_with_marks_swapped, cells.chunks))
    if (values := _cast(cells, kind)) is None:
        cells = pa.chunked_array([_without_gaps(pc.ascii_trim_whitespace(cells.combine_chunks()))])
        values = _cast(cells, kind)
    if values is not None and not mark:  # Not 007 or 0x1F, and no more digits than floats hold.
        lengths = pc.binary_length(cells)
        padded = pc.any(pc.and_(pc.starts_with(cells, "0"), pc.greater(lengths, 1))).as_py()
        values = None if padded or (pc.max(lengths).as_py() or 0) > 15 else values
    if values is not None:
        values, n = values.combine_chunks(), len(values) // len(columns)
        return {name: values.slice(j * n, n).to_numpy(False) for j, name in enumerate(columns)}
    items, half = list(columns.items()), len(columns) // 2
    halves = (dict(items[:half]), dict(items[half:])) if half else ()
    return {name: row for part in halves for name, row in _read_block(part, mark).items()}


def _with_marks_swapped(cells: Any) -> Any:
    """Points for commas and commas for points, so that a point among them fails the cast."""
    cells = pa.concat_arrays([cells])  # A slice shares its letters with the whole file.
    *layout, letters = cells.buffers()
    swapped = pa.py_buffer(letters.to_pybytes().translate(_SWAP))
    return pa.Array.from_buffers(cells.type, len(cells), [*layout, swapped])


def _without_gaps(cells: Any) -> Any:
    """``cells`` must not be a slice, whose letters ``if_else`` garbles before pyarrow 24."""
    return pc.if_else(pc.is_in(pc.ascii_lower(cells), pa.array(MISSING_MARKS)), None, cells)


def _suits(digits: Any, mark: str) -> Any:
    """Which cells are numbers if ``mark`` is decimal and the other mark groups thousands."""
    group = _OTHER_MARK[mark]
    whole = rf"(\d*|[1-9]\d{{0,2}}([{group}]\d{{2,3}})*[{group}]\d{{3}})"
    return pc.match_substring_regex(digits, rf"(?i)^-?({whole}([{mark}]\d*)?(e[-+]?\d+)?|inf\w*)$")


def _read(digits: Any) -> dict[str, Any]:
    """The values under each decimal mark that suits all cells."""
    present = {mark for mark in ".," if _has(digits, f"[{mark}]")}
    if not present:
        values = _cast_whole(digits)
        return {} if values is None else {".": values, ",": values}
    readings = {}
    for mark, group in _OTHER_MARK.items():
        if group not in present or pc.all(_suits(digits, mark)).as_py():
            plain = pc.replace_substring(pc.replace_substring(digits, group, ""), ",", ".")
            readings[mark] = _cast(plain) if mark in present else _cast_whole(plain)
    return {mark: values for mark, values in readings.items() if values is not None}


def _has(cells: Any, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, pattern)).as_py())


def _cast_whole(digits: Any) -> Any:
    """As integers if they all are. Floats go first, as Arrow takes 0x1F for an integer."""
    values = _cast(digits)
    whole = None if values is None else _cast(digits, "int64")
    return values if whole is None else whole


def _cast(digits: Any, kind: str = "float64") -> Any:
    try:
        return digits.cast(kind)
    except pa.ArrowInvalid:
        return None


def _is_code(digits: Any, values: Any) -> bool:
    """Whether the cells are digits that a number would not keep: 007, or too many of them."""
    if pa.types.is_integer(values.type):
        return _has(digits, r"^0\d")
    return bool(pc.all(pc.ascii_is_decimal(digits)).as_py())


def _to_numpy(values: Any) -> Any:
    gappy = pa.types.is_integer(values.type) and values.null_count
    if gappy and (pc.max(pc.abs(values)).as_py() or 0) > 2**53:  # Floats would lose digits.
        return values.to_pandas(types_mapper=lambda _: pd.Int64Dtype())
    return values.to_numpy(zero_copy_only=False)


def _text(cells: Any) -> Any:
    coded = cells.dictionary_encode()  # Each spelling is then tidied once.
    spellings = pc.replace_substring(pc.utf8_trim_whitespace(coded.dictionary), "\r\n", "\n")
    spellings = pc.if_else(pc.equal(spellings, ""), None, spellings)
    lower = pc.ascii_lower(spellings)
    if len(lower) < 20 and set(lower.to_pylist()) <= {"true", "false", None}:
        truths = pc.equal(lower, "true").take(coded.indices)
        return truths.to_pandas().astype("boolean" if truths.null_count else bool)
    if not pc.all(pc.string_is_ascii(spellings)).as_py():  # macOS stores accents apart.
        spellings = pa.array(spellings.to_pandas().str.normalize("NFC"), pa.string())
    if pc.any(pc.starts_with(spellings, "'")).as_py():
        spellings = pc.replace_substring_regex(spellings, rf"^'({FORMULA_START})", r"\1")
    return spellings.take(coded.indices).to_pandas()
