"""What a table's file says beyond its values, carried along in ``frame.attrs``."""

from collections.abc import Iterable
from typing import Any, Literal, Self

Role = Literal["number", "category", "class", "annotation", "feature"]


class Origin(dict[str, str]):
    """How a file spelled its table, and what its format declares about the columns.

    pandas copies ``attrs`` at every step, compares them, and writes them to Parquet as JSON. To
    it, this is a dict of the separator and the decimal mark.
    """

    def __init__(self) -> None:
        super().__init__(separator=",", decimal=".")
        self.headings: dict[str, str] = {}
        """Each column's name as it was written."""
        self.cells: dict[str, Any] = {}
        """Each column as it was written: Arrow text, or a list of a sheet's own values."""
        self.as_read: dict[str, Any] = {}
        """Each column as it was read, which shows whether the user has changed it since."""
        self.roles: dict[str, Role] = {}
        self.groups: dict[str, tuple[str, ...]] = {}
        """Names for several columns at once, such as AnnData's "X_pca"."""
        self.column_annotations: Any = None
        """A DataFrame with a row for each column, such as the samples of a GEO series."""
        self.row_annotations: Any = None
        """The same, once the table is transposed."""

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def expand(self, names: Iterable[object]) -> list[str]:
        """The names, with each group's columns in its place."""
        return [column for name in map(str, names) for column in self.groups.get(name, [name])]

    def attach(self, frame: Any) -> Any:
        frame.attrs["origin"] = self
        return frame


def origin_of(frame: Any) -> Origin:
    found = frame.attrs.get("origin")
    return found if isinstance(found, Origin) else Origin()
