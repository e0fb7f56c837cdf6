"""The text formats of Orange, Eurostat and GEO, which say more than a bare table does."""

import csv
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd
import pyarrow.compute as pc

from eac_widgets.data.columns import unique_names
from eac_widgets.data.origin import Origin, Role

_EUROSTAT = re.compile(rb"[\w,]+\\\w+\t")
_ORANGE_TYPES: dict[str, Role] = {
    **dict.fromkeys(["c", "continuous", "numeric"], "number"),
    **dict.fromkeys(["d", "discrete", "categorical"], "category"),
    **dict.fromkeys(["s", "string", "text", "t", "time"], "annotation"),
}
_ORANGE_FLAGS: dict[str, Role] = {
    **dict.fromkeys(["c", "class"], "class"),
    **dict.fromkeys(["m", "meta", "i", "ignore", "w", "weight"], "annotation"),
}


class BareTable(NamedTuple):
    """A file without what its format adds. Each line keeps its number."""

    text: bytes
    separator: str | None = None
    header_line: int | None = None
    roles: tuple[Role | None, ...] = ()
    without_flags: Callable[[Any], Any] | None = None


def bare_table(data: bytes, origin: Origin) -> BareTable:
    if data.startswith(b"!") and b"!series_matrix_table_begin" in data:
        return _geo(data, origin)
    if _EUROSTAT.match(data):
        return BareTable(data, "\t", 1, without_flags=_without_eurostat_flags)
    return _orange(data) or BareTable(data)


def _orange(data: bytes) -> BareTable | None:
    """Under the names stand a row of types, or of a category's values, and a row of flags."""
    if not (top := re.match(rb"([^\r\n]*\t[^\r\n]*)\r?\n([^\r\n]*)\r?\n([^\r\n]*)\r?\n", data)):
        return None
    names, types, flags = (line.decode().split("\t") for line in top.groups())
    types, flags = ([*map(str.strip, row), *[""] * len(names)] for row in (types, flags))
    if (
        not all(kind in _ORANGE_TYPES or " " in kind or not kind for kind in types)
        or not all(flag in _ORANGE_FLAGS or "=" in flag for flag in " ".join(flags).split())
        or not set(types) & set(_ORANGE_TYPES)
    ):
        return None
    roles = tuple(
        next((_ORANGE_FLAGS[flag] for flag in given.split() if flag in _ORANGE_FLAGS), None)
        or (_ORANGE_TYPES.get(kind, "category") if kind else None)
        for _, kind, given in zip(names, types, flags, strict=False)
    )
    return BareTable(top[1] + b"\n\n\n" + data[top.end() :], "\t", 1, roles)


def _without_eurostat_flags(cells: Any) -> Any:
    """Letters after a number say that it is provisional or estimated. A colon is a gap."""
    return pc.replace_substring_regex(cells, r"^ *(?::|([-\d.eE+]+))(?: +[@A-Za-z ]*)?$", r"\1")


def _geo(data: bytes, origin: Origin) -> BareTable:
    """The lines that start with "!Sample_" describe the table's columns."""
    above, _, table = data.partition(b"!series_matrix_table_begin")
    lines = [line for line in above.decode().splitlines() if line.startswith("!Sample_")]
    rows = [(name.removeprefix("!Sample_"), row) for name, *row in csv.reader(lines, "excel-tab")]
    described = []
    for name, row in rows:
        keys, _, values = zip(*(cell.partition(": ") for cell in row or [""]), strict=True)
        keyed = name.startswith("characteristics") and len(set(keys)) == 1 and all(values)
        if len(set(row)) > 1:
            described.append((keys[0], values) if keyed else (name, tuple(row)))
    samples = pd.DataFrame([row for _, row in described], unique_names(n for n, _ in described)).T
    if "geo_accession" in samples:
        origin.column_annotations = samples.set_index("geo_accession")
    skipped = above.count(b"\n")
    body = table.partition(b"!series_matrix_table_end")[0].lstrip(b"\t")
    return BareTable(b"\n" * skipped + body, "\t", skipped + 2)
