"""Charts as bytes for the browser, which ``static/panels/unpack.js`` reads.

The bytes are deflated. They hold the length of a JSON header, the header, and its arrays.
"""

import json
import zlib
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from eac_widgets.plots.base import style
from eac_widgets.plots.base.chart import Chart
from eac_widgets.plots.base.cuts import CHOSEN_SIZE, Cursor, Cuts
from eac_widgets.plots.base.marks import Mark

THEME = {
    "palette": style.PALETTE,
    "markers": style.MARKERS,
    "chosen_size": CHOSEN_SIZE,
    **{"ink": style.INK, "muted": style.MUTED, "faint": style.FAINT, "alert": style.ALERT},
}
_ALIGNMENT = 8
_STEADY = ("marks", "levels")
_LEAST_SPREAD = 1e-2
"""Values that span less than this share of their size need more than single precision."""


def pack(value: Any) -> bytes:
    body = bytearray()

    def plain(part: Any) -> Any:
        if isinstance(part, np.ndarray):
            array, offset = _narrowed(part), len(body)
            body.extend(array.tobytes() + bytes(-array.nbytes % _ALIGNMENT))
            kind = array.dtype.name
            return {"dtype": kind, "offset": offset, "size": array.size, "shape": array.shape}
        if is_dataclass(part):
            return vars(part) | ({"kind": type(part).__name__} if isinstance(part, Mark) else {})
        return True if callable(part) else part.item()

    header = json.dumps(value, default=plain, separators=(",", ":")).encode()
    header += b" " * (-len(header) % _ALIGNMENT)
    return zlib.compress(len(header).to_bytes(8, "little") + header + body, 1)


def chart_parts(name: str, chart: Chart) -> dict[str, bytes]:
    """The bulk of a chart apart from the rest, so that new words do not send it again."""
    parts = vars(chart)
    return {
        f"marks {name}": pack({key: parts[key] for key in _STEADY}),
        f"rest {name}": pack({key: part for key, part in parts.items() if key not in _STEADY}),
    }


def cuts_part(cuts: Cuts) -> dict[str, bytes]:
    return {"cuts": pack({key: part for key, part in vars(cuts).items() if key != "tree"})}


def cursor_parts(cursor: Cursor) -> dict[str, bytes]:
    return {
        "cursor": pack({"k": cursor.k, "gesture": cursor.gesture}),
        "selection": pack({"rows": cursor.rows, "leaves": cursor.leaves}),
    }


def _narrowed(array: Any) -> Any:
    """In the smallest type that draws the same."""
    if array.dtype.kind != "f":
        low, high = array.min(initial=0), array.max(initial=0)
        kinds = (np.uint8, np.int16, np.int32)
        return array.astype(
            next(k for k in kinds if np.iinfo(k).min <= low and high <= np.iinfo(k).max)
        )
    columns = (array.reshape(-1, 2).T if array.ndim > 1 else [array]) if array.size else []
    for column in columns:
        low, high = column.min(), column.max()
        size = max(-low, high)
        if size and not (1e-30 < size < 1e30 and high - low > _LEAST_SPREAD * size):
            return array.astype(np.float64)
    return array.astype(np.float32)
