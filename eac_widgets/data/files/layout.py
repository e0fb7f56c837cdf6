"""Where the header and the rows of a table stand, among titles, comments and totals."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from eac_widgets._support.arrays import Bools, Ints
from eac_widgets.data.files.cells import is_missing, is_number
from eac_widgets.data.files.grid import Grid, Notes, OptionNeeded, mask

_TOP_ROWS = 100
_TOP_COLUMNS = 50
_RULES = pa.array([b"---", b"===", b"___", b"+--", b"+=="])
_UNIT = re.compile(r"\d ?[^\d\s.,)-]+$")
_TOTAL = re.compile(
    r"((grand |sub)?totale?s?|sum(me|a)?|gesamt|somme|totaal|mean|average|median):?", re.IGNORECASE
)


def find_layout(grid: Grid, header_line: int | None, notes: Notes) -> tuple[list[str], Ints]:
    """Each column's heading, "" where it has none, and the rows of the grid that hold records.

    ``header_line`` counts from 1; 0 means that there is no header, and None finds it.
    """
    written = mask(pc.invert(pc.ascii_is_space(grid.cells))).reshape(grid.width, -1)
    filled, ragged = written.sum(axis=0, dtype=np.int32), grid.widths != grid.width
    rows = np.flatnonzero((filled > 0) & ~_comments(grid, filled, ragged))
    if not len(rows):
        raise ValueError("The file has no rows of data." if filled.any() else "The file is empty.")
    top = _Top(grid, rows[:_TOP_ROWS])
    header, start = top.find_header() if header_line is None else top.given_header(header_line)
    _explain(top, header, start, notes)
    body = _without_footer(grid, rows[start:], filled, top, notes)
    headings = [""] * grid.width
    if header is not None:
        headings = _headings(grid, rows[header], ends_in_separator=not written[-1].any())
        body = _without_repeats(grid, body, top, header)
    if not len(body):
        raise ValueError("The file has a header but no rows of data.")
    if len(odd := body[ragged[body]]):
        raise OptionNeeded(
            f"Line {grid.lines[odd[0]]} has {grid.widths[odd[0]]} cells where most have "
            f"{grid.width}, with the separator {grid.separator!r}. Mend that line (put "
            "quotes around a cell that holds the separator, and NA in a gap), or set separator."
        )
    # Where every record has some text, an empty row is a spacer. Among numbers it is a record.
    empty = body[0] + np.flatnonzero(filled[body[0] : body[-1]] == 0)
    if len(empty) and not (top.filled[start:].all(axis=0) & ~top.numeric).any():
        lines = grid.text.splitlines()
        records = [i for i in empty if grid.typed or lines[grid.lines[i] - 1].strip(b" ")]
        body = np.union1d(body, records).astype(int)
    return headings, body


def _comments(grid: Grid, filled: Ints, ragged: Bools) -> Bools:
    """Which rows are rules or comments. Where records start with "#", a lone "#A5" is one too."""
    first, found = grid.column(0), np.zeros(len(filled), bool)
    ruled = np.flatnonzero(mask(pc.is_in(pc.binary_slice(first.view("binary"), 0, 3), _RULES)))
    found[ruled] = [not re.search(r"\w", "".join(row)) for row in grid.rows(ruled)]
    hashed = mask(pc.starts_with(first, "#"))
    lone = (filled == 1) & (filled.max() > 1) & ((hashed & ~ragged & (filled > 1)).sum() < 2)
    suspects = np.flatnonzero(hashed & (ragged | lone))
    found[suspects] = [not cell[1:2].isdigit() for (cell,) in grid.rows(suspects, [0])]
    return found


class _Top:
    """The first rows that are not blank. A header is text above a column of numbers."""

    def __init__(self, grid: Grid, rows: Ints) -> None:
        self.columns = np.unique(np.r_[: min(_TOP_COLUMNS, grid.width), grid.width - 1])
        self.cells, self.lines = grid.rows(rows, self.columns), grid.lines[rows]
        self.numbers = np.array([[is_number(cell) for cell in row] for row in self.cells])
        lower = slice(len(rows) // 2, None)
        if (first := self.numbers[: lower.start].any(axis=1)).any():
            self._unmask_names(int(first.argmax()), lower)
        self.texts = ~self.numbers & [[not is_missing(cell) for cell in row] for row in self.cells]
        self.filled = np.array([[cell != "" for cell in row] for row in self.cells])
        self.numeric: Bools = self.numbers[lower].sum(axis=0) > self.texts[lower].sum(axis=0)
        self.used = max(1, int(self.filled[lower].any(axis=0).sum()))
        self.separator = grid.separator
        self.too_long = grid.widths[rows] > grid.width
        self.too_short = grid.widths[rows] < grid.width - 1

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
            # Among words alone, a header is the first full row, unless its words come again.
            fullest = self.filled[above].sum(axis=1).max()
            first = next(i for i in above if self.filled[i, 1:].sum() + 1 >= fullest)
            below = [row for row in self.cells[first + 1 :] if row != self.cells[first]]
            again = [
                name in column for name, *column in zip(self.cells[first], *below, strict=True)
            ]
            if 2 * sum(again) > len(again):
                return None, first
            above = [first]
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


def _headings(grid: Grid, row: int, ends_in_separator: bool) -> list[str]:
    names = grid.cells.take(row + np.arange(grid.width) * len(grid.lines)).fill_null("").to_pylist()
    names[0] = names[0].removeprefix("# ")
    width, expected = grid.widths[row], grid.width
    if width == expected - 1 and not ends_in_separator and grid.separator in " \t":
        return ["", *names[:-1]]  # R gives its row names no heading.
    if width != expected and not (width == expected - 1 and ends_in_separator):
        raise OptionNeeded(
            f"The header on line {grid.lines[row]} has {width} names, but the rows have "
            f"{expected} cells. Give each column one name, and put quotes around numbers with "
            "commas; or set separator, or header_line (0 for no header)."
        )
    return list(names)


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


def _without_footer(grid: Grid, body: Ints, filled: Ints, top: _Top, notes: Notes) -> Ints:
    """Leave out the totals at the end, and notes: words that could not be a record."""
    end = len(body)
    for i in range(len(body) - 1, max(0, len(body) - 21), -1):
        row = body[i]
        cells = grid.rows([row], top.columns)[0]
        j, text = next(((j, cell) for j, cell in enumerate(cells) if cell), (0, ""))
        wordy = not any(map(is_number, cells)) and not is_missing(text)
        # A sentence, below which and a blank row there is nothing but such lone cells.
        above = next((k for k in range(i, 0, -1) if filled[body[k - 1]] > 1), 0)
        apart = " " in text and row - body[above - 1] > i - above + 1 and above > 0
        column = grid.column(top.columns[j])
        if _TOTAL.fullmatch(text) and pc.sum(pc.equal(column, column[row])).as_py() == 1:
            notes.doubts.append(f"Line {grid.lines[row]} is left out as a summary ({text!r}).")
        elif (
            wordy
            and (top.numeric.any() or apart)
            and (grid.widths[row] != grid.width or (filled[row] == 1 and (apart or top.numeric[j])))
        ):
            notes.remarks.append(f"Line {grid.lines[row]} is left out as a footnote.")
        else:
            break
        end = i
    return body[:end]


def _without_repeats(grid: Grid, body: Ints, top: _Top, header: int) -> Ints:
    """Leave out the header where it comes again, as in files that were joined."""
    names = top.cells[header]
    same = mask(pc.equal(grid.column(top.columns[names.index(max(names))]), max(names)))
    suspects = np.flatnonzero(same[body])
    if not len(suspects) or all(is_number(name) or not name for name in names):
        return body
    repeats = [row == names for row in grid.rows(body[suspects], top.columns)]
    return np.delete(body, suspects[repeats])
