"""Weka's ARFF, dense or sparse. SciPy's reader takes neither text nor sparse rows."""

import re
from typing import NamedTuple

import pandas as pd

from eac_widgets.data.columns import unique_names
from eac_widgets.data.limits import check_shape
from eac_widgets.data.origin import Origin

_START = re.compile(rb"(?:\s|%[^\r\n]*+)*+@relation\s", re.I)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(?:\{{(.*)\}}|(\w+))", re.I)
_CELL = re.compile(rf",\s*+((?:\d+\s+)?(?:{_QUOTED})\s*+(?=,|$)|[^,]*)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


class _Attribute(NamedTuple):
    name: str
    numeric: bool
    levels: dict[str | None, None]  # Of a nominal one, in order.

    def read(self, cell: str) -> float | str | None:
        if (text := _unquoted(cell)) is None:
            return None
        if self.levels and text not in self.levels:
            raise ValueError(f"{text!r} is not among the values of {self.name!r}")
        return float(text) if self.numeric else text


def is_arff(data: bytes) -> bool:
    return bool(_START.match(data))


def read_arff(data: bytes, origin: Origin) -> pd.DataFrame:
    """The class is the nominal attribute of that name or else, as in Weka, the last one."""
    check_shape(data.count(b"\n"), len(re.findall(rb"(?im)^[ \t]*@attribute", data)))
    attributes, rows = _parse(data)
    named = dict(zip(unique_names(a.name for a in attributes), attributes, strict=True))
    nominal = [name for name, attribute in named.items() if attribute.levels]
    numeric = [name for name, attribute in named.items() if attribute.numeric]
    classes = [name for name in nominal if name.lower() == "class"] or list(named)[-1:]
    origin.roles |= dict.fromkeys(numeric, "number")
    origin.roles |= dict.fromkeys(nominal, "category")
    origin.roles |= {name: "class" for name in classes if name in nominal}
    types = dict.fromkeys(numeric, float) | dict.fromkeys(nominal, "category")
    return pd.DataFrame(rows, columns=list(named)).astype(types)


def _parse(data: bytes) -> tuple[list[_Attribute], list[list[object]]]:
    attributes: list[_Attribute] = []
    rows: list[list[object]] = []
    zeros: list[object] | None = None  # What a sparse row leaves out. Known from @data on.
    for number, raw in enumerate(data.splitlines(), 1):
        line = raw.decode().strip()
        try:
            if not line or line[0] == "%":
                continue
            if zeros is not None:
                rows.append(_row(line, attributes, zeros))
            elif line.lower().startswith("@data"):
                zeros = [0.0 if a.numeric else next(iter(a.levels), None) for a in attributes]
            elif not line.lower().startswith("@relation"):
                attributes.append(_attribute(line))
        except ValueError as error:
            raise ValueError(f"This ARFF file cannot be read at line {number}: {error}.") from None
    if not attributes or not rows:
        raise ValueError("This ARFF file needs @attribute lines, and rows after a line @data.")
    return attributes, rows


def _attribute(line: str) -> _Attribute:
    if not (found := _ATTRIBUTE.match(line)):
        raise ValueError("expected @attribute with a name and a type, or @data")
    name, levels, kind = _unquoted(found[1]) or found[1], found[2], (found[3] or "").lower()
    if levels is not None:
        return _Attribute(name, False, dict.fromkeys(map(_unquoted, _cells(levels))))
    if kind not in ("numeric", "real", "integer", "string", "date"):
        raise ValueError(f"a table has no column of type {kind!r}")
    return _Attribute(name, kind not in ("string", "date"), {})


def _row(line: str, attributes: list[_Attribute], zeros: list[object]) -> list[object]:
    if line[0] + line[-1] != "{}":
        if len(cells := _cells(line)) != len(attributes):
            raise ValueError(f"expected {len(attributes)} values, and found {len(cells)}")
        return list(map(_Attribute.read, attributes, cells))
    row = zeros.copy()
    for pair in filter(None, _cells(line[1:-1])):
        index, *cell = pair.split(None, 1)
        if not (cell and index.isdecimal() and int(index) < len(row)):
            raise ValueError(f"{pair!r} is not the number of an attribute and a value")
        row[int(index)] = attributes[int(index)].read(cell[0])
    return row


def _cells(line: str) -> list[str]:
    quoted = "'" in line or '"' in line
    return [cell.strip() for cell in (_CELL.findall(f",{line}") if quoted else line.split(","))]


def _unquoted(cell: str) -> str | None:
    """None for a gap."""
    if cell in ("", "?"):
        return None
    if cell[0] not in "'\"":
        return cell
    if not re.fullmatch(_QUOTED, cell):
        raise ValueError(f"the quotes of {cell[:40]} do not enclose it")
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), cell[1:-1])
