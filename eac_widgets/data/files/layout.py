"""Where the header and the rows of a table stand, among titles, comments and totals."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from eac_widgets._support.arrays import Bools, Ints
from eac_widgets.data.files.cells import is_missing, is_number, mask
from eac_widgets.data.files.grid import Grid, Notes, OptionNeeded

_TOP_ROWS = 100
_TOP_CELLS = 20_000
_UNIT = re.compile(r"\d ?[^\d\s.,)-]+$")
_TOTAL = re.compile(
    r"((grand |sub)?totale?s?|sum(me|a)?|gesamt|somme|totaal|mean|average|median):?", re.IGNORECASE
)


@dataclass(frozen=True)
class Layout:
    names: list[str]
    """One for each column of the grid; "" where it has none."""
    body: Ints
    """The rows of the grid that hold the data."""


def find_layout(grid: Grid, header_line: int | None, notes: Notes) -> Layout:
    """``header_line`` counts from 1; 0 means that there is no header, and None finds it."""
    filled = np.zeros(len(grid.lines), int)
    for column in grid.columns:
        filled += np.asarray(pc.binary_length(column)) > 0
    if not filled.any():
        raise ValueError("The file is empty.")
    first = grid.columns[0]
    ruled = mask(pc.match_substring_regex(first, r"^[-=_+]{3,}$"))
    ruled[ruled] = [not re.search(r"\w", "".join(r)) for r in grid.rows(np.flatnonzero(ruled))]
    comments = mask(pc.match_substring_regex(first, r"^#(\D|$)"))
    comments &= grid.ragged | ((filled == 1) & (filled.max() > 1))
    rows = np.flatnonzero((filled > 0) & ~ruled & ~comments)
    if not len(rows):
        raise ValueError("The file has no rows of data.")

    top = _Top(grid, rows[: max(20, min(_TOP_ROWS, _TOP_CELLS // len(grid.columns)))])
    header, start = top.find_header() if header_line is None else top.given_header(header_line)
    names = [""] * len(grid.columns) if header is None else _names(grid, rows[header])
    _explain(top, header, start, notes)
    body = _without_footer(grid, rows[start:], filled, top.numeric, notes)
    if header is not None:
        body = _without_repeats(grid, body, top.cells[header])
    if not len(body):
        raise ValueError("The file has a header but no rows of data.")
    _check_widths(grid, body)
    return Layout(names, body)


class _Top:
    """The first rows that are not blank. A header is text above a column of numbers."""

    def __init__(self, grid: Grid, rows: Ints) -> None:
        self.cells, self.lines = grid.rows(rows), grid.lines[rows]
        self.numbers = np.array([[is_number(cell) for cell in row] for row in self.cells])
        lower = slice(len(rows) // 2, None)
        if (first := self.numbers[: lower.start].any(axis=1)).any():
            self._unmask_names(int(first.argmax()), lower)
        self.texts = ~self.numbers & [[not is_missing(cell) for cell in row] for row in self.cells]
        self.filled = np.array([[cell != "" for cell in row] for row in self.cells])
        self.numeric: Bools = self.numbers[lower].sum(axis=0) > self.texts[lower].sum(axis=0)
        self.used = max(1, int(self.filled[lower].any(axis=0).sum()))
        self.separator = grid.separator
        self.too_long = grid.widths[rows] > len(grid.columns)
        self.too_short = grid.widths[rows] < len(grid.columns) - 1

    def _unmask_names(self, i: int, lower: slice) -> None:
        """A row of "100m" or "25%" above bare numbers holds names."""
        columns = np.flatnonzero(self.numbers[i])
        if all(_UNIT.search(self.cells[i][j]) for j in columns) and not any(
            _UNIT.search(row[j]) for row in self.cells[lower] for j in columns
        ):
            self.numbers[i] = False

    def given_header(self, line: int) -> tuple[int | None, int]:
        if line == 0:
            return None, int((self.too_long | self.too_short).argmin())
        if line not in self.lines:
            raise OptionNeeded(f"header_line is {line}, but that line holds no header.")
        header = int(np.searchsorted(self.lines, line))
        return header, header + 1

    def find_header(self) -> tuple[int | None, int]:
        """The header's position, if there is one, and that of the first row of data."""
        n = len(self.cells)
        data = next((i for i in range(n) if self._starts_data(i)), n)
        above = [i for i in range(data) if self._could_name(i)]
        if not above:
            if data + 1 < n and self._numbers_the_columns(data):
                return data, data + 1
            if data and self.too_short[data - 1] and self._lists_names(data - 1):
                return data - 1, data  # Too few names: refused later.
            sparse = [i for i in range(data) if self.numbers[i].any() and not self.texts[i].any()]
            return None, min([*sparse, data % n])
        if not self.numeric.any():
            above = [max(above, key=lambda i: self.filled[i].sum())]
        # Names differ more than the units or group titles beside them. A blank line ends a title.
        header = max(
            above,
            key=lambda i: (
                not (self.too_long[i] or self.too_short[i]),
                len(set(self.cells[i]) - {""}),
                self.lines[i] - i,
                sum(cell.count(" ") for cell in self.cells[i]) < 2 * self.used,
                not self.numbers[i].any(),
            ),
        )
        if (self.numbers[:header].any(axis=1) & ~self.texts[:header].any(axis=1)).sum() > 1:
            raise OptionNeeded(
                f"There are rows of numbers above the header on line {self.lines[header]}. Keep "
                "one table in a file, or set header_line."
            )
        start = header + 1
        while start < data and self._is_subheading(start):
            start += 1
        return header, start

    def _starts_data(self, i: int) -> bool:
        count, wanted = self.filled[i].sum(), self.numeric.sum()
        if self._could_name(i) or not wanted or self.too_long[i] or self.too_short[i]:
            return False
        if self.texts[i, self.numeric].any() and self.numbers[i, self.numeric].sum() <= wanted / 2:
            return False
        if not self.numbers[i].any() or count < min(self.used, 2):
            return False
        # "Samples; 150" belongs to the title if a header follows: after a gap, in a narrow table.
        return (
            count > 2
            or not self.texts[i].any()
            or not any(
                self._could_name(j) and (self.used > 2 or self.lines[j] - self.lines[i] > j - i)
                for j in range(i + 1, min(i + 12, len(self.cells) - 1))
            )
        )

    def _could_name(self, i: int) -> bool:
        if 2 * self.filled[i].sum() < self.used or self.filled[i].sum() < min(2, self.used - 1):
            return False
        if self.used > 1 and (self.too_short[i] or not self.filled[i, 1:].any()):
            return False
        if not self.numeric.any():
            return True
        texts, numbers = self.texts[i, self.numeric].sum(), self.numbers[i, self.numeric].sum()
        return bool(texts and (texts >= numbers or (i < 5 and self._numbers_the_columns(i))))

    def _lists_names(self, i: int) -> bool:
        return bool(self.separator != " " and self.texts[i].sum() > 1 and not self.numbers[i].any())

    def _is_subheading(self, i: int) -> bool:
        """A row of units, as opposed to a row of data with a slip in its only number."""
        if set(self.cells[i]) <= {"-", ""}:
            return True
        if any(re.match(r"[<>~≤≥] ?\d", cell) for cell in self.cells[i]):
            return False
        in_numeric = self.texts[i, self.numeric].sum()
        alone = not self.texts[i, ~self.numeric].any()
        return bool(not self.numbers[i].any() and in_numeric and (in_numeric > 1 or alone))

    def _numbers_the_columns(self, i: int) -> bool:
        """Whether the row, unlike the next, counts up as years, wavelengths or 0, 1, 2 do."""
        if self._is_a_scale(i):
            return True
        own, *below = (self._whole_numbers(j) for j in range(i, min(i + 4, len(self.cells))))
        steps = {b - a for a, b in pairwise(own)}
        if not steps or min(steps) <= 0:
            return False
        if own[0] >= 1900 and own[-1] <= 2100:
            return not any(row and min(row) >= 1500 and max(row) <= 2500 for row in below)
        if len(own) < 4:
            return own[0] == 0 and steps == {1} and not any(below)
        return len(steps) == 1 and all(len({b - a for a, b in pairwise(r)}) != 1 for r in below)

    def _is_a_scale(self, i: int) -> bool:
        """Whether the row runs one way, as doses or wavelengths do, far from the values below."""
        columns = np.flatnonzero(self.numbers[i] & self.numeric)
        has_names = not self.numeric.all()
        if len(columns) < (3 if has_names else 5) or len(self.cells) - i < 4:
            return False
        cells = pd.Series([row[j].replace(",", ".") for row in self.cells[i:] for j in columns])
        values = pd.to_numeric(cells, errors="coerce").to_numpy(float).reshape(-1, len(columns))
        own, low, high = values[0], np.fmin.reduce(values[1:]), np.fmax.reduce(values[1:])
        if not np.isfinite([own, low, high]).all():
            return False
        one_way = abs(np.sign(np.diff(own)).sum()) == len(own) - 1
        reach = high.max() - low.min()
        return bool(one_way and ((own < low - reach) | (own > high + reach)).mean() > 0.5)

    def _whole_numbers(self, i: int) -> list[int]:
        cells = [self.cells[i][j] for j in np.flatnonzero(self.numbers[i])]
        return list(map(int, cells)) if all(map(str.isdecimal, cells)) else []


def _names(grid: Grid, row: int) -> list[str]:
    names = [" ".join(name.split()) for name in grid.rows(np.array([row]))[0]]
    names[0] = names[0].removeprefix("# ")
    width, expected = grid.widths[row], len(names)
    ends_in_separator = not pc.max(pc.binary_length(grid.columns[-1])).as_py()
    if width == expected - 1 and not ends_in_separator and grid.separator in " \t":
        return ["", *names[:-1]]  # R gives its row names no heading.
    if width != expected and not (width == expected - 1 and ends_in_separator):
        raise OptionNeeded(
            f"The header on line {grid.lines[row]} has {width} names, but the rows have "
            f"{expected} cells. Give each column one name, and put quotes around numbers with "
            "commas; or set separator, or header_line (0 for no header)."
        )
    return names


def _explain(top: _Top, header: int | None, start: int, notes: Notes) -> None:
    lines = top.lines
    if header is None:
        notes.remarks.append(f"No header: the data starts on line {lines[start]}.")
        return
    if top.numeric.any() and top.numbers[header, top.numeric].all():
        notes.remarks.append(f"The numbers on line {lines[header]} are the columns' names.")
    if header:
        notes.remarks.append(f"The header is on line {lines[header]}; what is above is left out.")
    for i in range(header + 1, start):
        # With a name beside them, the words may be a row of data such as "P1, low, low".
        listed = notes.doubts if top.texts[i, ~top.numeric].any() else notes.remarks
        listed.append(f"Line {lines[i]} has no numbers, and is left out as units.")


def _without_footer(grid: Grid, body: Ints, filled: Ints, numeric: Bools, notes: Notes) -> Ints:
    """Leave out the notes and totals at the end."""
    tail = body[-min(20, len(body) - 1) :] if len(body) > 1 else body[:0]
    for row, cells in zip(tail[::-1], grid.rows(tail[::-1]), strict=True):
        column, text = next((j, cell) for j, cell in enumerate(cells) if cell)
        apart = grid.ragged[row] or row - tail[0] >= np.searchsorted(tail, row) + 1
        wordy = not any(map(is_number, cells)) and not is_missing(text) and numeric.any()
        if _TOTAL.fullmatch(text) and pc.sum(pc.equal(grid.columns[column], text)).as_py() == 1:
            notes.doubts.append(f"Line {grid.lines[row]} is left out as a summary ({text!r}).")
        elif wordy and (apart or (filled[row] == 1 and numeric[column])):
            notes.remarks.append(f"Line {grid.lines[row]} is left out as a footnote.")
        else:
            break
        body = body[:-1]
    return body


def _without_repeats(grid: Grid, body: Ints, header: list[str]) -> Ints:
    """Leave out the header where it comes again, as in files that were joined."""
    column = header.index(max(header))
    suspects = np.intersect1d(
        np.flatnonzero(mask(pc.equal(grid.columns[column], header[column]))), body, True
    )
    if not len(suspects) or all(is_number(name) or not name for name in header):
        return body
    return np.setdiff1d(body, suspects[[row == header for row in grid.rows(suspects)]], True)


def _check_widths(grid: Grid, body: Ints) -> None:
    if len(ragged := body[grid.ragged[body]]):
        raise OptionNeeded(
            f"Line {grid.lines[ragged[0]]} has {grid.widths[ragged[0]]} cells where most have "
            f"{len(grid.columns)}, with the separator {grid.separator!r}. Mend that line (put "
            "quotes around a cell that holds the separator, and NA in a gap), or set separator."
        )
